package explorer_test

import (
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/lookup"
	"schematree/explorer/search"
)

func TestARareKindGivesWayUnlessItIsAskedFor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Kinds = append(w.Kinds, catalog.Collation)
		onPath, ofDatabase := table("audits").Relation().As(catalog.Collation), catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "audits"}
		w.Put(fake.Object(onPath), fake.Object(audits.Relation().As(catalog.Collation)), fake.Object(ofDatabase))
		for kind, ref := range map[catalog.Kind]catalog.Ref{"": audits, catalog.Collation: onPath, catalog.Extension: ofDatabase} {
			reports, basis, err := lookup.Describe(t.Context(), w.open(), "audits", kind, lookup.ToRead)
			if err != nil || len(reports) != 1 || reports[0].Object.Ref != ref {
				t.Fatalf("as %q: %v, %v", kind, reports, err)
			}
			if kind == "" {
				want(t, "other kinds", basis.OtherKinds, []catalog.Kind{catalog.Collation, catalog.Extension})
			}
		}
		_, _, err := lookup.Describe(t.Context(), w.open(), "audits", catalog.View, lookup.ToRead)
		want(t, "error", err.Error(), "no view named 'audits' is known; the name is that of the table ops.audits")
	})
}

func TestMembersOfExtensionsAreFoundLast(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		member, commented := fake.Object(table("digest")), fake.Object(table("mail"), "daily_digest")
		member.Object.Extension, commented.Object.Comment = "crypto", "Holds a digest."
		w.Put(member, commented)
		var found []string
		for _, match := range must(must(search.Build(t.Context(), w.refresh().Snapshot, nil)).Search(t.Context(), "digest", 0)).Matches {
			found = append(found, match.Name+"."+match.Column)
		}
		want(t, "matches", found, []string{"mail.daily_digest", "mail.", "digest."})
	})
}
