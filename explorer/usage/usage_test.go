package usage_test

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/explorer/lookup"
	"schematree/explorer/snapshottest"
	"schematree/explorer/usage"
)

func ref(kind catalog.Kind, schema, name string) catalog.Ref {
	return catalog.Ref{Database: "shop", Schema: schema, Kind: kind, Name: name}
}

var orders = ref(catalog.Table, "public", "orders")

// shop has PostgreSQL's rules, two tables with a column total, and the given objects.
func shop(tb testing.TB, objects ...catalog.Description) lookup.Catalog {
	traits := postgres.Dialect{}.Traits()
	objects = append(objects, fake.Object(orders, "id", "total"), fake.Object(ref(catalog.Table, "public", "bills"), "id", "total"))
	return lookup.Catalog{Snapshot: snapshottest.Of(tb, "shop", objects...), Policy: traits.Policy, Drops: traits.Drops}
}

func defined(of catalog.Ref, definition string) catalog.Description {
	object := fake.Object(of)
	object.Details.Definition = definition
	return object
}

func routine(schema, language, body string) catalog.Description {
	return defined(ref(catalog.Function, schema, "f"), "CREATE FUNCTION f()\n RETURNS void\n LANGUAGE "+language+"\nAS $f$"+body+"$f$")
}

func usesOfTotal(tb testing.TB, c lookup.Catalog) []usage.Use {
	return must(c.Uses(tb.Context(), usage.Subject{Objects: []catalog.Ref{orders}, Column: "total"})).Uses
}

func TestABodyBreaksOnlyWhereTheNameMustBeTheColumn(t *testing.T) {
	for want, bodies := range map[string][]string{
		"breaks f": {
			"BEGIN IF sum(total) > 0 FROM orders THEN NULL; END IF; END",
			"BEGIN CASE (SELECT total FROM orders) WHEN 1 THEN NULL; END CASE; END",
			"BEGIN NULL; EXCEPTION WHEN others THEN DELETE FROM ONLY public.orders o WHERE o.TOTAL = 0; END",
			"#variable_conflict use_column\nDECLARE c refcursor; r record; BEGIN OPEN c FOR SELECT * FROM orders; FETCH c INTO r; RETURN r.total; END",
			"DECLARE o orders; BEGIN SELECT 1 INTO STRICT o.total; END",
			"BEGIN RETURN QUERY WITH w AS (SELECT * FROM orders) SELECT total FROM w; END",
			"BEGIN PERFORM 1 FROM orders WHERE id OPERATOR(public.=) total; END",
			"BEGIN PERFORM 1 FROM bills JOIN orders USING (total); END",
			"BEGIN MERGE INTO orders USING bills b ON true WHEN MATCHED THEN UPDATE SET total = 1; END",
			"BEGIN PERFORM (o).total FROM orders o; END",
			"BEGIN CREATE TEMP TABLE t AS SELECT total FROM orders; END",
		},
		"mentions f": {
			"BEGIN EXECUTE format('SELECT total FROM %I', 'orders'); END",
			"BEGIN RETURN QUERY SELECT * FROM orders; END",
			"BEGIN INSERT INTO orders VALUES (1, 2); END",
			"BEGIN PERFORM b FROM orders o(a, b); END",
			"BEGIN PERFORM to_jsonb(o) FROM orders o; END",
			"BEGIN PERFORM to_jsonb(orders.*) FROM orders; END",
			"BEGIN PERFORM 1 FROM bills NATURAL JOIN orders; END",
			"BEGIN PERFORM (coalesce(o, o)).total FROM orders o; END",
			"DECLARE r record; BEGIN EXECUTE 'SELECT * FROM orders' INTO r; RETURN r.total; END",
			"BEGIN PERFORM (SELECT total FROM scratch) FROM orders; END",
		},
		"": {
			"BEGIN PERFORM b.total FROM bills b, orders; END -- orders.total",
			"BEGIN PERFORM (SELECT total FROM bills) FROM orders; END",
			"BEGIN PERFORM a, (o).a, (o.*).a, to_jsonb(bills) FROM orders o(a, b), bills; END",
			"BEGIN IF EXISTS (SELECT o.* FROM orders o) THEN NULL; END IF; END",
			"BEGIN PERFORM id AS total, total(id), g(total => 1) FROM orders; END",
			"DECLARE total int; BEGIN SELECT count(*) INTO total FROM orders; total := total + 1; END",
			"DECLARE r record; BEGIN SELECT * INTO r FROM orders; FOR r IN SELECT * FROM bills LOOP RETURN r.total; END LOOP; END",
			"BEGIN WITH orders AS (SELECT 1 AS total) SELECT total FROM orders; END",
			"BEGIN IF EXISTS (SELECT * FROM orders) THEN RAISE 'no total'; END IF; END",
			"BEGIN EXECUTE 'SELECT b.total FROM bills b, orders'; END",
		},
	} {
		for _, body := range bodies {
			if got := summary(usesOfTotal(t, shop(t, routine("public", "plpgsql", body)))); got != want {
				t.Errorf("%s: got %q, want %q", body, got, want)
			}
		}
	}
}

func TestABodyInAnotherLanguageOnlyMentions(t *testing.T) {
	if got := summary(usesOfTotal(t, shop(t, routine("public", "plpython3u", `plpy.execute("SELECT total FROM orders")`)))); got != "mentions f" {
		t.Error(got)
	}
}

func TestANameThatTheCallersSearchPathDecidesOnlyMentions(t *testing.T) {
	c := shop(t, routine("tenant", "sql", "SELECT total FROM orders"), fake.Object(ref(catalog.Table, "tenant", "orders"), "total"))
	if got := summary(usesOfTotal(t, c)); got != "mentions f" {
		t.Error(got)
	}
}

func TestAViewWhoseTextIsUnknownMentionsEveryColumn(t *testing.T) {
	view := fake.Object(ref(catalog.View, "public", "v"), "id")
	view.Links.Uses = []catalog.Relation{orders.Relation()}
	if got := summary(usesOfTotal(t, shop(t, view))); got != "mentions v" {
		t.Error(got)
	}
}

func TestALongLineIsCutRoundTheMention(t *testing.T) {
	filler := strings.Repeat("'é', ", 100)
	use := usesOfTotal(t, shop(t, defined(ref(catalog.View, "public", "v"), "SELECT 1,\n"+filler+"total, "+filler+"1 FROM orders")))[0]
	if use.LineNumber != 2 || len(use.Line) > 130 || !strings.Contains(use.Line, ", total, ") || strings.Count(use.Line, "…") != 2 || strings.ToValidUTF8(use.Line, "") != use.Line {
		t.Errorf("%d: %s", use.LineNumber, use.Line)
	}
}

func TestOnlyThePagesThatNameTheTableAreDecoded(t *testing.T) {
	objects := []catalog.Description{defined(ref(catalog.View, "public", "v"), "SELECT total FROM orders")}
	for i := range 3000 {
		objects = append(objects, defined(ref(catalog.View, "other", fmt.Sprint("v", i)), "SELECT total FROM bills"))
	}
	c := shop(t, objects...)
	before := c.Snapshot.DetailDecodes()
	if got := summary(usesOfTotal(t, c)); got != "blocks v" || c.Snapshot.DetailDecodes()-before > 2 {
		t.Errorf("%q after %d pages", got, c.Snapshot.DetailDecodes()-before)
	}
	// The first release's pages have no tags.
	untagged := *c.Snapshot.Database("shop")
	untagged.DetailsTagged = false
	c.Snapshot = c.Snapshot.With(&untagged)
	if got := summary(usesOfTotal(t, c)); got != "blocks v" || c.Snapshot.DetailDecodes()-before < 10 {
		t.Errorf("%q after %d pages", got, c.Snapshot.DetailDecodes()-before)
	}
}

func FuzzAnyDefinitionIsRead(f *testing.F) {
	for _, name := range []string{"postgres", "mysql", "sqlite", "duckdb"} {
		for statement := range strings.SplitSeq(fixture(name), "\nCREATE ") {
			if !strings.HasPrefix(statement, "TABLE") {
				f.Add("CREATE " + statement)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		table := fake.Object(ref(catalog.Table, "public", "t"), "total")
		table.Details.Triggers = []catalog.Trigger{{Name: "g", Definition: text + " orders"}}
		table.Details.Constraints = []catalog.Constraint{{Kind: catalog.Check, Definition: text + " orders"}}
		c := shop(t, table, defined(ref(catalog.Function, "public", "f"), text+"\n-- orders"))
		for _, c.Policy = range []catalog.Policy{c.Policy, mysql.Dialect{}.Traits().Policy} {
			for _, use := range append(usesOfTotal(t, c), must(c.Uses(t.Context(), usage.Subject{Objects: []catalog.Ref{orders}})).Uses...) {
				if !strings.HasPrefix(use.Before+use.After, text) {
					t.Errorf("%+v is not in the text", use)
				}
			}
		}
	})
}
