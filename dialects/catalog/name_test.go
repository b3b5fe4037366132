package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
)

var (
	lower    = catalog.Policy{Folding: catalog.FoldLower, Quotes: `"`, Reserved: catalog.NewWords("order")}
	upper    = catalog.Policy{Folding: catalog.FoldUpper, Quotes: `"`}
	caseless = catalog.Policy{Folding: catalog.IgnoreCase, Quotes: "\"`["}
	backtick = catalog.Policy{Folding: catalog.IgnoreCase, Quotes: "`", Qualifier: catalog.ByDatabase}
)

func TestTypedNamesFollowThePolicy(t *testing.T) {
	spellings := []string{"SALES", "sales", "Sales", "sales "}
	for _, test := range []struct {
		policy catalog.Policy
		typed  string
		want   []string
	}{
		{lower, `Sales`, []string{"sales"}},
		{lower, `"Sales"`, []string{"Sales"}},
		{lower, `"sales "`, []string{"sales "}},
		{upper, `Sales`, []string{"SALES"}},
		{upper, `"sales"`, []string{"sales"}},
		{caseless, `sALES`, []string{"SALES", "sales", "Sales"}},
		{caseless, `[sALES]`, []string{"SALES", "sales", "Sales"}},
	} {
		name, err := test.policy.ParseName(test.typed)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(slices.Clone(spellings), func(s string) bool { return !test.policy.Matches(name.Object, s) })
		if !slices.Equal(got, test.want) {
			t.Errorf("%s matches %q, want %q", test.typed, got, test.want)
		}
	}
}

func TestNamesSplitOnlyAtUnquotedDots(t *testing.T) {
	plain := func(text string) *catalog.Ident { return &catalog.Ident{Text: text} }
	quoted := func(text string) *catalog.Ident { return &catalog.Ident{Text: text, Quoted: true} }
	for _, test := range []struct {
		policy catalog.Policy
		typed  string
		want   catalog.Name
	}{
		{lower, ` a . b `, catalog.Name{Schema: plain("a"), Object: *plain("b")}},
		{lower, `"a.b".c`, catalog.Name{Schema: quoted("a.b"), Object: *plain("c")}},
		{lower, `db..t`, catalog.Name{Database: plain("db"), Object: *plain("t")}},
		{lower, `db."".t`, catalog.Name{Database: plain("db"), Schema: quoted(""), Object: *plain("t")}},
		{lower, `"x ""y"" (1)"`, catalog.Name{Object: *quoted(`x "y" (1)`)}},
		{lower, `f(numeric(7,2), a.b)`, catalog.Name{Object: *plain("f"), Signature: new("numeric(7,2), a.b")}},
		{backtick, "`shop-v1.2`.t", catalog.Name{Database: quoted("shop-v1.2"), Object: *plain("t")}},
	} {
		got, err := test.policy.ParseName(test.typed)
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", test.typed, err, diff)
		}
	}
}

func TestMalformedNamesSayWhatIsWrong(t *testing.T) {
	for typed, want := range map[string]string{
		``: "missing", `a.`: "missing", `.a`: "missing", `"a`: "not closed", `a.b.c.d`: "three parts", `"a"b`: "unexpected", `f(`: "unexpected",
	} {
		if _, err := lower.ParseName(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", typed, err, want)
		}
	}
}

func TestNamesAreQuotedOnlyWhenTheyNeedIt(t *testing.T) {
	for _, test := range []struct {
		policy     catalog.Policy
		name, want string
	}{
		{lower, "order_2", "order_2"}, {lower, "order", `"order"`}, {lower, "Sales", `"Sales"`}, {lower, "2x", `"2x"`},
		{lower, "", `""`}, {lower, `a"b`, `"a""b"`}, {upper, "SALES", "SALES"}, {upper, "sales", `"sales"`},
		{caseless, "Sales", "Sales"}, {backtick, "a`b", "`a``b`"},
	} {
		if got := test.policy.Quote(test.name); got != test.want {
			t.Errorf("Quote(%q) = %s, want %s", test.name, got, test.want)
		}
	}
}

func FuzzAQuotedNameParsesBackToItself(f *testing.F) {
	f.Add("a.b", `Key, "x" (1)`)
	f.Add("", "x]y`z\"w\xff")
	f.Fuzz(func(t *testing.T, schema, object string) {
		for _, policy := range []catalog.Policy{lower, upper, caseless} {
			_, _ = policy.ParseName(schema + object)
			text := policy.Qualify(catalog.Relation{Schema: schema, Name: object})
			name, err := policy.ParseName(text)
			if err != nil || policy.Spelling(*name.Schema) != schema || policy.Spelling(name.Object) != object {
				t.Fatalf("%s gave %+v, %v", text, name, err)
			}
		}
	})
}
