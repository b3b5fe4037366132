package search_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/search"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

// object takes columns as "name", "name|type" or "name|type|comment".
func object(kind catalog.Kind, schema, name string, columns ...string) catalog.Description {
	o := fake.Object(catalog.Ref{Database: "shop", Schema: schema, Kind: kind, Name: name})
	for _, column := range columns {
		parts := strings.Split(column+"||", "|")
		o.Details.Columns = append(o.Details.Columns, catalog.Column{Name: parts[0], Type: parts[1], Comment: parts[2]})
	}
	return o
}

func table(schema, name string, columns ...string) catalog.Description {
	return object(catalog.Table, schema, name, columns...)
}

func commented(o catalog.Description, comment string) catalog.Description {
	o.Object.Comment = comment
	return o
}

func indexOf(tb testing.TB, objects ...catalog.Description) *search.Index {
	return build(tb, snapshottest.Of(tb, "shop", objects...), nil)
}

func build(tb testing.TB, snapshot *metacache.Snapshot, previous *search.Index) *search.Index {
	return snapshottest.Must(search.Build(tb.Context(), snapshot, previous))
}

// bracketed writes the matched letters in brackets.
func bracketed(h search.Highlighted) (text string) {
	for _, span := range h {
		if span.Matched {
			span.Text = "[" + span.Text + "]"
		}
		text += span.Text
	}
	return text
}

func wantResults(t *testing.T, index *search.Index, cases map[string][]string) {
	t.Helper()
	for query, want := range cases {
		var got []string
		for _, match := range snapshottest.Must(index.Search(t.Context(), query, 0)).Matches {
			line := bracketed(match.Label)
			if match.InComment {
				line += " -- " + bracketed(match.Excerpt)
			}
			got = append(got, line)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", query, diff)
		}
	}
}

func shop() []catalog.Description {
	return []catalog.Description{
		table("public", "customers", "id|bigint", "name|character varying(80)", "prefs|jsonb"),
		commented(table("public", "orders", "id|bigint", "customer_id|bigint", "placed|timestamp(3) with time zone"), "One row per checkout."),
		table("public", "order_items", "qty|integer|How many were bought", "at|point", "seen|timestamp without time zone"),
		table("archive", "orders", "customer_id|bigint"),
		object(catalog.View, "public", "daily", "orders|bigint", "doc|jsonb"),
		object(catalog.MaterializedView, "archive2", "weekly"),
		object(catalog.Sequence, "public", "orders_customer_id_seq"),
	}
}

func TestBetterKindsOfMatchComeFirst(t *testing.T) {
	index := indexOf(t,
		table("public", "ape_rain_note"), commented(table("public", "z"), "A parent."), table("public", "transparent"),
		table("public", "foster_parent"), table("public", "parents_evening"), table("public", "parents"),
		table("public", "kin", "parent"), table("public", "pay_rent"), table("public", "spare_room_count"),
	)
	wantResults(t, index, map[string][]string{"parent": {
		"public.[parent]s", "public.[parent]s_evening", "public.kin.[parent]", "public.foster_[parent]", "public.trans[parent]",
		"public.[pa]y_[rent]", "public.z -- A [parent].", "public.s[pare]_room_cou[nt]",
	}})
}

func TestTiesGoToTablesAndTheSearchPath(t *testing.T) {
	partition := table("public", "a_part", "customer_id")
	partition.Object.Parent = &catalog.Relation{Database: "shop", Schema: "public", Name: "orders"}
	wantResults(t, indexOf(t, append(shop(), partition)...), map[string][]string{
		"orders": {"public.[orders]", "archive.[orders]", "public.daily.[orders]", "public.[orders]_customer_id_seq", "public.[order]_item[s]"},
		"customer_id": {
			"public.orders.[customer_id]", "archive.orders.[customer_id]", "public.a_part.[customer_id]", "public.orders_[customer_id]_seq",
		},
	})
}

func TestWildcardsRoundANameAreNotLookedFor(t *testing.T) {
	wantResults(t, indexOf(t, table("public", "rates", "tax_%", "tax_id")), map[string][]string{
		"rat*":    {"public.[rat]es"},
		"%_id%":   {"public.rates.tax[_id]"},
		"rates.*": {"public.[rates].tax_%", "public.[rates].tax_id"},
		"%":       {"public.rates.tax_[%]"},
		`"x_%"`:   {"public.rates.ta[x_%]"},
	})
}

func TestDotsQualifyNames(t *testing.T) {
	wantResults(t, indexOf(t, shop()...), map[string][]string{
		"archive.ord":         {"[archive].[ord]ers"},
		"customers.id":        {"public.[customers].[id]"},
		"customers.":          {"public.[customers].id", "public.[customers].name", "public.[customers].prefs"},
		"arc.orders.cust":     {"[arc]hive.[orders].[cust]omer_id"},
		"shop.archive.orders": {"[shop].[archive].[orders]"},
		"shop..weekly":        {"[shop].archive2.[weekly]"},
		"s.pub.daily.doc":     {"[s]hop.[pub]lic.[daily].[doc]"},
		"nowhere.orders":      nil,
		"a.b.c.d.e.f.g.h.i.j": nil,
	})
}

func TestAwkwardNamesAreFound(t *testing.T) {
	routine := object(catalog.Function, "x", "label")
	routine.Object.Ref.Signature = "integer"
	wantResults(t, indexOf(t,
		table("a.b", "c"), table("a", "b.c"), table("x", "Order Items", `Key, "x" (1)`), table("x", "order_items"),
		table("x", "SALES"), table("x", "sales"), table("x", "在庫一覧", "ÜBER"), table("x", "esc\x1b[1m\xff"),
		table("x", `"q"`), table("x", "kind:z"), table("x", "InvoiceLine"), routine,
	), map[string][]string{
		"a.b.c":            {"[a].[b.c]", "[a.b].[c]"},
		`"a.b".c`:          {"[a.b].[c]"},
		"a.`b.c`":          {"[a].[b.c]"},
		"order items":      {"x.[Order Items]", "x.[order]_[items]"},
		`"order it`:        {"x.[Order It]ems"},
		`Key, "x" (1)`:     {`x.Order Items.[Key, "x" (1)]`},
		`"Key, ""x"" (1)"`: {`x.Order Items.[Key, "x" (1)]`},
		"sales":            {"x.[sales]", "x.[SALES]"},
		"SALES":            {"x.[SALES]", "x.[sales]"},
		"在覧":               {"x.[在]庫一[覧]"},
		"über":             {"x.在庫一覧.[ÜBER]"},
		"1m":               {`x.esc\x1b[[1m]\xff`},
		`"q"`:              {`x.["q"]`},
		`"kind:z"`:         {"x.[kind:z]"},
		"invli":            {"x.[Inv]oice[Li]ne"},
		"label":            {"x.[label](integer)"},
	})
}

func TestCommentsMatchByWords(t *testing.T) {
	long := commented(table("public", "z"), "This text goes on for quite a long while,\nand only then names the\tneedle.")
	wantResults(t, indexOf(t, append(shop(), long)...), map[string][]string{
		"CHECKOUT":     {"public.orders -- One row per [checkout]."},
		"bought many":  {"public.order_items.qty -- How [many] were [bought]"},
		`"many were"`:  {"public.order_items.qty -- How [many were] bought"},
		"needle.":      {"public.z -- …and only then names the [needle.]"},
		"chckt":        nil,
		"bought never": nil,
	})
}

func TestFiltersNarrowTheResults(t *testing.T) {
	wantResults(t, indexOf(t, append(shop(), object(catalog.Synonym, "public", "alias"))...), map[string][]string{
		"":                              nil,
		" kind: ":                       nil,
		"kind:view":                     {"public.daily"},
		"KIND:Views,mat":                {"public.daily", "archive2.weekly"},
		"kind:synonym":                  {"public.alias"},
		"orders kind:column":            {"public.daily.[orders]"},
		"type:json":                     {"public.customers.prefs", "public.daily.doc"},
		"kind:view type:jsonb":          {"public.daily.doc"},
		"type:int":                      {"public.order_items.qty"},
		"type:varchar type:timestamptz": {"public.customers.name", "public.orders.placed"},
		`type:"character varying" n`:    {"public.customers.[n]ame"},
		"schema:archive":                {"archive.orders", "archive.orders.customer_id"},
		"schema:arch kind:mat":          {"archive2.weekly"},
		"order kind:table items":        {"public.[order]_[items]"},
	})
}

func TestAWrongQueryIsExplained(t *testing.T) {
	index := indexOf(t, shop()...)
	for query, want := range map[string]string{
		"kind:veiw":               `there is no kind "veiw"; use one of table, view, column,`,
		strings.Repeat("x", 2000): "longer than 1000 bytes",
	} {
		if _, err := index.Search(t.Context(), query, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherDatabasesAreNamedAndComeLater(t *testing.T) {
	inCRM, flat := table("public", "orders"), table("", "orders", "id")
	inCRM.Object.Ref.Database, flat.Object.Ref.Database = "crm", "flat"
	snapshot := snapshottest.Of(t, "", table("zone", "orders"), inCRM, flat)
	snapshot = snapshot.SetDatabases([]catalog.Database{{Name: "crm"}, {Name: "flat"}, {Name: "shop", Current: true}})
	wantResults(t, build(t, snapshot, nil), map[string][]string{
		"orders":         {"zone.[orders]", "crm.public.[orders]", "flat.[orders]"},
		"flat.orders.id": {"[flat].[orders].[id]"},
		"crm..orders":    {"[crm].public.[orders]"},
	})
}

func TestTheIndexSaysWhatItLacks(t *testing.T) {
	whole := snapshottest.Of(t, "shop", shop()...)
	others := whole.SetDatabases([]catalog.Database{{Name: "shop", Current: true}, {Name: "crm"}, {Name: "sys", System: true}})
	partial := snapshottest.Must(snapshottest.Undescribed(whole, shop()[0].Object.Ref).InvalidateSchema("shop", "archive"))
	for want, c := range map[string]struct {
		snapshot *metacache.Snapshot
		partial  bool
	}{
		"":                              {whole, false},
		"nothing is indexed yet":        {metacache.New(false), true},
		"not indexed yet: database crm": {others, false},
		"not indexed yet: 1 schema, all but the names of 1 object": {partial, true},
	} {
		if got := build(t, c.snapshot, nil).Unindexed(); got.String() != want || got.Partial != c.partial {
			t.Errorf("got %q (%+v), want %q", got, got.Partial, want)
		}
	}
}

func TestARebuiltIndexFollowsTheSnapshotAndReusesTheRest(t *testing.T) {
	whole := snapshottest.Of(t, "shop", shop()...)
	decodes := whole.DetailDecodes()
	first := build(t, whole, nil)
	if whole.DetailDecodes() != decodes {
		t.Error("building decoded details")
	}
	if allocations := testing.AllocsPerRun(5, func() { build(t, whole, first) }); allocations > 12 {
		t.Errorf("an unchanged snapshot cost %v allocations", allocations)
	}
	altered := shop()
	altered[0].Details.Columns[2].Name = "wishes"
	second := build(t, snapshottest.Of(t, "shop", altered...), first)
	wantResults(t, second, map[string][]string{"prefs": nil, "wishes": {"public.customers.[wishes]"}})
	third := build(t, snapshottest.Of(t, "shop", append(altered, table("a", "a"))...), second)
	wantResults(t, third, map[string][]string{"wishes": {"public.customers.[wishes]"}})
	wantResults(t, first, map[string][]string{"prefs": {"public.customers.[prefs]"}})
}

func TestCancellingEndsBuildsAndSearches(t *testing.T) {
	snapshot := snapshottest.Of(t, "shop", shop()...)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, errBuild := search.Build(ctx, snapshot, nil)
	_, errSearch := build(t, snapshot, nil).Search(ctx, "orders", 1)
	if !errors.Is(errBuild, context.Canceled) || !errors.Is(errSearch, context.Canceled) {
		t.Errorf("got %v and %v", errBuild, errSearch)
	}
}

func TestSearchesRunSideBySide(t *testing.T) {
	index := indexOf(t, shop()...)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { wantResults(t, index, map[string][]string{"customers.id": {"public.[customers].[id]"}}) })
	}
	group.Wait()
}

func TestAnObjectOfNoSchemaIsFoundAndLabelledAsItIsTyped(t *testing.T) {
	wantResults(t, indexOf(t, object(catalog.Extension, "", "geo"), table("", "geo")), map[string][]string{
		"geo":                {"shop.[geo]", "[geo]"},
		"kind:extensions":    {"geo"},
		"schema:shop":        {"shop.geo"},
		"shop..geo kind:ext": {"[shop]..[geo]"},
	})
}
