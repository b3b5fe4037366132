package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
)

// BenchmarkCompletion times a key press and its completion, as an editor sees
// them, at the end of a file of 10,000 lines.
func BenchmarkCompletion(b *testing.B) {
	for _, tables := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(tables), func(b *testing.B) {
			e := startEditor(b, largeFixture(b, tables).process(true), "prod")
			const filler = "select t.id, t.c1\nfrom s1.item_501 t\njoin item_7 u on u.id = t.parent_id\nwhere t.c2 > 'é';\n"
			for _, test := range [][2]string{
				{"any table", "select * from "},
				{"rare table", "select * from m_9999"},
				{"column", "select * from item_7 t where t."},
				{"join", "select * from item_7 t join "},
			} {
				b.Run(test[0], func(b *testing.B) {
					file := e.open(query, strings.Repeat(filler, 2500)+test[1])
					end := protocol.TextDocumentPositionParams{TextDocument: file.id, Position: file.position(len(file.text))}
					file.complete(end)
					for b.Loop() {
						file.change(protocol.Range{Start: end.Position, End: end.Position}, " ")
						if len(file.complete(end).Items) == 0 {
							b.Fatal("no completion")
						}
					}
				})
			}
		})
	}
}

// largeFixture caches schemas of 500 tables, each with 20 columns and a foreign key.
func largeFixture(b *testing.B, tables int) *fixture {
	s := newFixture(b)
	s.prod.Batch = 0
	columns := []string{"id", "parent_id"}
	for n := range 18 {
		columns = append(columns, fmt.Sprint("c", n))
	}
	ref := func(n int) catalog.Ref {
		schema := "public"
		if n >= 500 {
			schema = fmt.Sprint("s", n/500)
		}
		return catalog.Ref{Database: "shop", Schema: schema, Kind: catalog.Table, Name: fmt.Sprint("item_", n)}
	}
	template := fake.Object(catalog.Ref{}, columns...)
	for n := range tables {
		template.Object.Ref = ref(n)
		s.prod.Put(fake.Referring(template, "parent_id", ref(n/4)))
	}
	connection := must(s.process(false).Open("prod"))(b)
	defer connection.Close()
	must(connection.Refresh(b.Context(), explorer.Request{}))(b)
	return s
}
