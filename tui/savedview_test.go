package tui

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
	"schematree/explorer/tree"
)

func TestASavedViewKeepsNamesThatAreNotUTF8(t *testing.T) {
	node := tree.Node{
		Level: tree.AtObject, Column: "\xe9",
		Ref: catalog.Ref{Database: "d\xff", Schema: "s\xfe", Kind: catalog.Table, Name: "caf\xe9", Signature: "\x80"},
	}
	want := savedView{Unfolded: []tree.Node{node}, Folded: []tree.Node{node}, Cursor: node, Line: 3}
	if diff := cmp.Diff(want, decodeSavedView(want.encode())); diff != "" {
		t.Error(diff)
	}
}

func TestASavedViewOfAnEarlierReleaseLoads(t *testing.T) {
	const saved = `{"Unfolded":[{"Level":2,"Ref":{"database":"a\u003cé","schema":"","kind":"","name":""}}],"Folded":null,"Cursor":{"Level":1},"Line":3,"Tab":"Indexes"}`
	want := savedView{
		Unfolded: []tree.Node{{Level: tree.AtDatabase, Ref: catalog.Ref{Database: "a<é"}}},
		Cursor:   tree.Node{Level: tree.AtConnection}, Line: 3, Tab: "Indexes",
	}
	if diff := cmp.Diff(want, decodeSavedView([]byte(saved))); diff != "" {
		t.Error(diff)
	}
}
