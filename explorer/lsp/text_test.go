package lsp

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer/sqlscope"
)

func TestAnEditedTextEqualsOneReadAfresh(t *testing.T) {
	policy := catalog.Policy{Quotes: `"`, Reserved: catalog.NewWords("select from")}
	fragments := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\r", "\n", "\n\n", ";", "'", "--", "/*", "*/", "$$", "\\", "(", " ", "é", "😀", "x", "select", "select a from ", "copy t from stdin;", "\n\\.",
	}), 0, 8)
	seeded.Check(t, func(t *rapid.T) {
		current, finder := newText(""), sqlscope.Finder{}
		place := func(from int) int {
			offset := rapid.IntRange(from, len(current.content)).Draw(t, "offset")
			return current.offset(current.between(offset, offset).Start)
		}
		for range 30 {
			start := place(0)
			end := start
			if rapid.IntRange(0, 3).Draw(t, "keeps") == 0 {
				end = max(start, place(start))
			}
			current = current.replace(start, end, strings.Join(fragments.Draw(t, "inserted"), ""))
			finder.Forget(start)
			if fresh := newText(current.content); !slices.Equal(current.lineStarts, fresh.lineStarts) {
				t.Fatalf("the lines of %q start at %v", current.content, current.lineStarts)
			}
			at := place(0)
			got, found := finder.TypingAt(policy, current.content, at)
			want, exists := new(sqlscope.Finder).TypingAt(policy, current.content, at)
			if found != exists || got.Role != want.Role || !slices.Equal(got.Parts, want.Parts) {
				t.Fatalf("at %d of %q: got %+v, want %+v", at, current.content, got, want)
			}
		}
	})
}
