package assist_test

import (
	"slices"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

func TestARareKindNeitherHidesATableNorPassesForOne(t *testing.T) {
	server := newServer()
	server.Kinds = append(server.Kinds, catalog.Collation)
	server.Put(fake.Object(ref(catalog.Collation, "public", "names")), fake.Object(ref(catalog.Table, "public", "names"), "id"),
		fake.Object(ref(catalog.Collation, "public", "german")), fake.Object(ref(catalog.Extension, "", "geo")))
	schema := read(t, server)
	if got := flagged(t, schema, "SELECT n.id COLLATE german, n.nope FROM names n; SELECT 1 FROM german, geo"); got != "nope german geo" {
		t.Errorf("flagged %q", got)
	}
	if got, _ := complete(schema, "SELECT 1 FROM |"); !slices.Equal(got, []string{"names", "public"}) {
		t.Errorf("offered %q", got)
	}
}

func TestMembersOfExtensionsAreOfferedLast(t *testing.T) {
	server, member := newServer(), fake.Object(ref(catalog.Table, "public", "ta"))
	member.Object.Extension = "geo"
	server.Put(member, fake.Object(ref(catalog.Table, "public", "tb")))
	if got, _ := complete(read(t, server), "SELECT 1 FROM t|"); !slices.Equal(got, []string{"tb", "ta"}) {
		t.Errorf("offered %q", got)
	}
}
