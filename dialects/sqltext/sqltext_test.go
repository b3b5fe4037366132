package sqltext_test

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

var (
	postgres = catalog.Policy{Quotes: `"`, Reserved: catalog.NewWords("lateral only")}
	mysql    = catalog.Policy{
		Quotes: "`", Folding: catalog.IgnoreCase, Qualifier: catalog.ByDatabase,
		Syntax: catalog.BackslashEscapes | catalog.HashComments | catalog.FlatComments | catalog.PlainStrings,
	}
	sqlite = catalog.Policy{
		Quotes: "\"`[", Folding: catalog.IgnoreCase,
		Syntax: catalog.FlatComments | catalog.PlainStrings | catalog.LooseTables | catalog.AlwaysRecursive,
	}
)

func TestScanFollowsEachEnginesSyntax(t *testing.T) {
	const letters = " WQSNPC."
	for _, test := range []struct {
		policy     catalog.Policy
		text, want string
	}{
		{postgres, `a$1."b""c"::é`, `W<a$1> .<.> Q<"b""c"> .<::> W<é>`},
		{postgres, `'a\' E'b\'''c' $f$ $$ $f$ $1`, `S<'a\'> S<E'b\'''c'> S<$f$ $$ $f$> P<$1>`},
		{postgres, "/* a /* b */ c */ 1.5e-3-.5--x\r\n#", `C</* a /* b */ c */> N<1.5e-3> .<-> N<.5> C<--x> .<#>`},
		{postgres, `a['x`, `W<a> .<[> S<'x…>`},
		{postgres, "\ufeffselect", `W<select>`},
		{postgres, `/*/`, `C</*/…>`},
		{mysql, "`a``b` \"c\\\"\" 1--1 # d\n-- e", "Q<`a``b`> S<\"c\\\"\"> N<1> .<-> .<-> N<1> C<# d> C<-- e>"},
		{sqlite, `[a"] /* /* */ e'\' ?2 $a$`, `Q<[a"]> C</* /* */> W<e> S<'\'> P<?2> P<$a> P<$>`},
	} {
		var got []string
		for token := range sqltext.Scan(test.policy, test.text) {
			if token.Unclosed {
				token.Text += "…"
			}
			got = append(got, fmt.Sprintf("%c<%s>", letters[token.Kind], token.Text))
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestItemsSplitOutsideParenthesesOnly(t *testing.T) {
	const text = "t (a /* , */ int, b num(1, 2), ',') strict"
	inside, rest := sqltext.Tokenize(postgres, text).Group()
	var items []string
	for item := range inside.Items() {
		items = append(items, item.Source(text))
	}
	if got := strings.Join(items, "|") + "|" + rest.Source(text); got != "a /* , */ int|b num(1, 2)|','|strict" {
		t.Errorf("got %s", got)
	}
}

func TestRelationsAreTablesAndViewsAlone(t *testing.T) {
	for _, test := range []struct {
		policy      catalog.Policy
		query, want string
	}{
		{postgres, `select a, b from x, s.y z join d.s."W w" on f(a, b) = [1, c], v where a in (1, e) order by a, b`, `x s.y d.s.W w v`},
		{postgres, `select (select 1 from a), extract(year from b), trim(from c), d is distinct from e from (f join (g) using (h, i))`, `a f g`},
		{postgres, `select * from range(3), lateral (select 1 from a) b, only c, (values (1), (d)) e, 'f.csv'`, `a c`},
		{postgres, `with a as (select * from a), b(x, y) as (select * from A, c), c as (table d) select * from a, b, c, s.a`, `a c d s.a`},
		{postgres, `with recursive a as (select * from a, b) select * from a`, `b`},
		{postgres, `select * from (with a as (select 1) select * from a) x, a`, `a`},
		{postgres, `from a select b, c union all from d`, `a d`},
		{postgres, `select t.from, x from a window w as (), v as ()`, `a`},
		{postgres, `select cast(a as timestamp with time zone), b from unnest(c) with ordinality, d`, `d`},
		{mysql, "select 1 from ((`d`.`a` force index for order by (i), b) straight_join c)", `d.a b c`},
		{sqlite, `with a as (select * from B), b as (select * from a) select * from 'c', only where x in d and y in (z)`, `c only d`},
	} {
		var got []string
		for _, name := range sqltext.Relations(test.policy, sqltext.Tokenize(test.policy, test.query)) {
			text := name.Object.Text
			for _, part := range []*catalog.Ident{name.Schema, name.Database} {
				if part != nil {
					text = part.Text + "." + text
				}
			}
			got = append(got, text)
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.query, got, test.want)
		}
	}
}

func FuzzScanCoversTheTextInOrder(f *testing.F) {
	f.Add("with a as (select E'\\'', $x$ $x$, \"b\" from [c].`d` /* /* */ */) -- e\nselect .5e+1, ?1 # f")
	f.Add("with ) , from ( a. 'b")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.TrimLeft(text, "\ufeff")
		for _, policy := range []catalog.Policy{postgres, mysql, sqlite} {
			end := 0
			for token := range sqltext.Scan(policy, text) {
				if token.Text == "" || text[token.Start:token.End()] != token.Text || strings.TrimSpace(text[end:token.Start]) != "" {
					t.Fatalf("%+v does not follow offset %d", token, end)
				}
				end = token.End()
				token.Ident()
			}
			if strings.TrimSpace(text[end:]) != "" {
				t.Fatalf("%q is left over", text[end:])
			}
			sqltext.Relations(policy, sqltext.Tokenize(policy, text))
		}
	})
}
