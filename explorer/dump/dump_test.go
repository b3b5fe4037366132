package dump_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/dump"
	"schematree/explorer/snapshottest"
)

func dumpOf(t *testing.T, refs ...catalog.Ref) string {
	var objects []catalog.Description
	for _, ref := range refs {
		ref.Database = "shop"
		objects = append(objects, fake.Object(ref))
	}
	var out bytes.Buffer
	snapshottest.Must(dump.Write(t.Context(), &out, "fake", snapshottest.Of(t, "shop", objects...), nil))
	return out.String()
}

func TestObjectsOfNoSchemaAreTheDatabasesOwn(t *testing.T) {
	type node struct {
		Name                        string
		Databases, Schemas, Objects []node
	}
	var got node
	text := dumpOf(t, catalog.Ref{Kind: catalog.Extension, Name: "geo"}, catalog.Ref{Kind: catalog.Table, Name: "t"})
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	dialecttest.Equal(t, "the dump", fmt.Sprint(got), fmt.Sprint(node{Databases: []node{{
		Name: "shop", Schemas: []node{{Objects: []node{{Name: "t"}}}, {Name: "public"}}, Objects: []node{{Name: "geo"}},
	}}}))
	dialecttest.Equal(t, "lists of objects, with one schema alone", strings.Count(dumpOf(t), `"objects"`), 1)
}
