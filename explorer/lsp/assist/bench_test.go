package assist_test

import (
	"fmt"
	"strings"
	"testing"

	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

// Each file has 10,000 lines, and all but the first are one statement.
func BenchmarkLongFile(b *testing.B) {
	lines := func(format string) string {
		var text strings.Builder
		for n := range 10_000 {
			fmt.Fprintf(&text, format+"\n", n, n+1)
		}
		return text.String()
	}
	schema := shop(b)
	for _, test := range [][2]string{
		{"statements", lines("select o.id, %d from orders o where o.total > %d;") + "select o.| from orders o"},
		{"rows", "insert into orders values " + lines("(%d, %d, 0),") + "(0) returning orders.|"},
		{"unions", lines("select o.id, %d from orders o where o.total > %d union") + "select o.| from orders o"},
		{"ctes", "with w0 as (table orders)" + lines(", w%[2]d as (select w.* from w%[1]d w where w.id > 0)") + "select w.| from w10000 w"},
		{"columns", "select " + lines("o.total + %d as c%d,") + "o.| from orders o"},
	} {
		text, offset := cursor(test[1])
		b.Run("check/"+test[0], func(b *testing.B) {
			for b.Loop() {
				flagged(b, schema, text)
			}
		})
		b.Run("complete/"+test[0], func(b *testing.B) {
			var finder sqlscope.Finder
			var names assist.Names
			for b.Loop() {
				typing, _ := finder.TypingAt(schema.Policy, text, offset)
				if candidates, _ := schema.Complete(typing, &names); len(candidates) != 3 {
					b.Fatalf("got %v", candidates)
				}
			}
		})
	}
}
