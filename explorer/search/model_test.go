package search_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer/search"
	"schematree/explorer/snapshottest"
)

// naiveMatch tries every way to spread the query over the last names of a path.
func naiveMatch(query string, path []string) bool {
	last := path[len(path)-1]
	holds := func(letters string) bool {
		return regexp.MustCompile(`(?i)\Q` + strings.Join(strings.Split(letters, ""), `\E.*\Q`)).MatchString(last)
	}
	for i, letter := range query {
		if letter == '.' && len(path) > 1 && holds(query[i+1:]) && naiveMatch(query[:i], path[:len(path)-1]) {
			return true
		}
	}
	return holds(query)
}

func TestResultsAreThoseOfANaiveScanWhateverTheLimit(t *testing.T) {
	name := rapid.StringOfN(rapid.SampledFrom([]rune("abAéÉ_.")), 1, 4, -1)
	seeded.Check(t, func(rt *rapid.T) {
		objects := rapid.SliceOfNDistinct(rapid.Custom(func(rt *rapid.T) catalog.Description {
			columns := rapid.SliceOfNDistinct(name, 0, 5, rapid.ID).Draw(rt, "columns")
			schema := rapid.SampledFrom([]string{"a", "a.b", "public"}).Draw(rt, "schema")
			return commented(table(schema, name.Draw(rt, "table"), columns...), name.Draw(rt, "comment"))
		}), 0, 30, func(o catalog.Description) catalog.Ref { return o.Object.Ref }).Draw(rt, "objects")
		query := name.Draw(rt, "query")

		index := indexOf(t, objects...)
		all := snapshottest.Must(index.Search(t.Context(), query, 0))
		if all.Corrected != "" {
			rt.Skip()
		}
		var want, got []string
		for _, o := range objects {
			path := []string{"shop", o.Object.Ref.Schema, o.Object.Ref.Name}
			if naiveMatch(query, path) || strings.Contains(strings.ToLower(o.Object.Comment), strings.ToLower(query)) {
				want = append(want, strings.Join(path, "/")+"/")
			}
			for _, column := range o.Details.Columns {
				if naiveMatch(query, append(path, column.Name)) {
					want = append(want, strings.Join(path, "/")+"/"+column.Name)
				}
			}
		}
		for _, m := range all.Matches {
			got = append(got, strings.Join([]string{m.Database, m.Schema, m.Name, m.Column}, "/"))
			if lit := litLetters(m); !strings.EqualFold(lit, strings.ReplaceAll(query, ".", "")) {
				rt.Errorf("%s highlights %q", bracketed(m.Label), lit)
			}
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" || all.Total != len(want) {
			rt.Fatalf("total %d (-want +got):\n%s", all.Total, diff)
		}
		limit := rapid.IntRange(1, 6).Draw(rt, "limit")
		all.Matches = all.Matches[:min(limit, len(all.Matches))]
		if diff := cmp.Diff(all, snapshottest.Must(index.Search(t.Context(), query, limit))); diff != "" {
			rt.Errorf("with a limit (-want +got):\n%s", diff)
		}
	})
}

func litLetters(m search.Match) (letters string) {
	for _, span := range slices.Concat(m.Label, m.Excerpt) {
		if span.Matched {
			letters += strings.ReplaceAll(span.Text, ".", "")
		}
	}
	return letters
}

func FuzzAnyQueryGivesSafeLines(f *testing.F) {
	index := indexOf(f, append(shop(), commented(table("İ.\"", "K 在\xff", "ẞ\n|\xe5|\xe5\x9c x"), strings.Repeat("é", 40)+"\x1b z"))...).WithDDL(fake.New("").DDL)
	for _, seed := range []string{`"a".[b`, "type:\"", "\xe5", "..", "z", "in:ddl \xe5", "ordres", "kind:, schema:İ", `" "`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		results, _ := index.Search(t.Context(), query, 5)
		for _, m := range results.Matches {
			if line := m.Label.String() + m.Excerpt.String(); !utf8.ValidString(line) || strings.ContainsAny(line, "\n\x1b") {
				t.Errorf("%q is unsafe", line)
			}
		}
	})
}
