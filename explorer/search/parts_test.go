package search_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/search"
	"schematree/explorer/snapshottest"
)

func withParts() []catalog.Description {
	orders := table("public", "orders", "id", "paid_at", "size|enum('S','XL')", `ship|STRUCT(city VARCHAR, "a.b" STRUCT(zip INTEGER)[])`)
	d := &orders.Details
	d.Constraints = []catalog.Constraint{{Name: "orders_pkey", Kind: catalog.PrimaryKey}, {Name: "positive", Kind: catalog.Check}, {Kind: catalog.Unique}}
	d.Indexes = []catalog.Index{{Name: "orders_pkey"}, {Name: "open_orders"}}
	d.Triggers, d.Policies, d.Rules = []catalog.Trigger{{Name: "audit"}}, []catalog.RowPolicy{{Name: "own_rows"}}, []catalog.Rule{{Name: "no_delete"}}
	orders.Links.ForeignKeys = []catalog.ForeignKey{{Name: "orders_buyer_fkey", Target: catalog.Relation{Database: "shop", Schema: "public", Name: "votes"}}}
	status := object(catalog.Type, "public", "status")
	status.Details.Labels = []string{"paid"}
	return []catalog.Description{orders, status, object(catalog.Type, "public", "place", "city|text"), table("public", "votes", "positive_count", "old_orders")}
}

func TestEveryNamedPartIsFound(t *testing.T) {
	const pkey = "public.orders.[orders_pkey]"
	wantResults(t, indexOf(t, withParts()...), map[string][]string{
		"orders":                    {"public.[orders]", "public.votes.old_[orders]", "public.orders.open_[orders]"},
		"orders_pkey":               {pkey},
		`"orders_pkey"`:             {pkey},
		"`orders_pkey`":             {pkey},
		"« orders_pkey »":           {pkey},
		"'orders.orders_pkey'":      {"public.[orders].[orders_pkey]"},
		"rs_bu":                     {"public.orders.orde[rs_bu]yer_fkey"},
		"fkey":                      {"public.orders.orders_buyer_[fkey]"},
		"positive":                  {"public.orders.[positive]", "public.votes.[positive]_count"},
		"paid":                      {"public.orders.[paid]_at", "public.status.[paid]"},
		"XL":                        {"public.orders.size.[XL]"},
		"kind:indexes":              {"public.orders.orders_pkey", "public.orders.open_orders"},
		"kind:constraint":           {"public.orders.orders_pkey", "public.orders.positive", "public.orders.orders_buyer_fkey"},
		"kind:foreign-key obf":      {"public.orders.[o]rders_[b]uyer_[f]key"},
		"kind:trigger,policy,rule":  {"public.orders.audit", "public.orders.own_rows", "public.orders.no_delete"},
		"kind:index schema:nowhere": nil,
		"kind:field city":           {"public.place.[city]", "public.orders.ship.[city]"},
		"ship.":                     {"public.orders.[ship].city", "public.orders.[ship].a.b"},
		"type:integer":              {"public.orders.ship", "public.orders.ship.a.b.zip"},
		`violates check constraint "positive" on "votes"`: {"public.orders.[positive]", "public.votes.[positive]_count"},
	})
}

func TestAMatchLeadsToItsPlace(t *testing.T) {
	index := indexOf(t, withParts()...)
	for query, want := range map[string][2]string{
		"orders_pkey": {"primary key", "orders_pkey"}, "kind:index pkey": {"index", "orders_pkey"}, "public.orders_buyer_fkey": {"foreign key", "orders_buyer_fkey"},
		"zip": {"field", `ship."a.b".zip`}, "XL": {"column", "size"}, "status.paid": {"label", "paid"}, "votes": {},
	} {
		place := snapshottest.Must(index.Search(t.Context(), query, 1)).Matches[0].Place()
		if got := [2]string{string(place.PartKind), place.Part}; got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestMuchReferencedTablesComeFirstAndBeforeColumns(t *testing.T) {
	objects := []catalog.Description{table("public", "artist"), table("public", "artist_tag"), table("public", "artist_credit"), table("public", "by_artist")}
	for _, name := range []string{"a", "b"} {
		objects = append(objects, fake.Referring(table("public", name), "credit", objects[2].Object.Ref))
	}
	wantResults(t, indexOf(t, append(objects, table("public", "c", "artist", "artist_name"))...), map[string][]string{
		"artist kind:table,column": {
			"public.[artist]", "public.[artist]_credit", "public.[artist]_tag", "public.c.[artist]", "public.by_[artist]", "public.c.[artist]_name",
		},
	})
}

func TestOneTypoIsForgivenWhenNothingElseMatches(t *testing.T) {
	index := indexOf(t, append(shop(), table("public", "café_menu"), table("public", "daring_fly_list"))...)
	for query, want := range map[string]string{
		"cusotmer": "customer", "ordres": "orders", "orderz": "orders", "ordeers": "orders", "itmes": "items", "caéf_": "café_", "naem": "name", "caéf": "",
		"orders.plcaed": "orders.placed", "ordres.placed": "orders.placed", "kind:view dialy": "daily", "darly": "daily",
		"orders": "", "cstomer": "", "cusotmre": "", "qyt": "", `"ordres"`: "", "kind:view cusotmer": "",
	} {
		if got := snapshottest.Must(index.Search(t.Context(), query, 1)).Corrected; got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestInDDLFindsLines(t *testing.T) {
	view, locked := object(catalog.View, "public", "totals"), table("public", "locked")
	view.Details.Definition, locked.Details.Error = "CREATE VIEW totals AS\n\tSELECT Sum(n), sum(m)\r\nFROM t WHERE s = 'a%'", "broken"
	index := indexOf(t, table("public", "a", "n|sum(x)"), view, locked).WithDDL(fake.New("").DDL)
	for query, want := range map[string][]string{
		"in:ddl sum(":            {"totals SELECT [Sum(]n), sum(m)", "a n [sum(]x)"},
		"sum( kind:table in:ddl": {"a n [sum(]x)"},
		"in:ddl s = 'a%'":        {"totals FROM t WHERE [s = 'a%']"},
		`in:ddl "t where"`:       {"totals FROM [t WHERE] s = 'a%'"},
		"in:ddl":                 nil,
		"in:ddl totasl":          nil,
	} {
		var got []string
		for _, match := range snapshottest.Must(index.Search(t.Context(), query, 0)).Matches {
			got = append(got, match.Name+" "+bracketed(match.Excerpt))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", query, diff)
		}
	}
	results := snapshottest.Must(index.Search(t.Context(), "in:ddl from", 0))
	if m := results.Matches[0]; m.LineNumber != 3 || m.Place().After != m.Line || len(results.Partial) != 1 {
		t.Errorf("got %+v", results)
	}
}

func TestObjectsLeavesOutThoseThatAreGone(t *testing.T) {
	objects := shop()
	matches := indexOf(t, objects[1:]...).Objects([]catalog.Ref{objects[4].Object.Ref, objects[0].Object.Ref, objects[3].Object.Ref})
	if !slices.EqualFunc(matches, []string{"public.daily", "archive.orders"}, func(m search.Match, want string) bool { return m.Label.String() == want }) {
		t.Errorf("got %v", matches)
	}
}
