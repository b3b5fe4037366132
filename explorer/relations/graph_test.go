package relations_test

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/explorer/relations"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

// outline writes each node with its distance, or ? if it is unavailable, and then each edge.
func outline(g *relations.Graph) string {
	var words []string
	for _, node := range g.Nodes {
		words = append(words, fmt.Sprint(node.Ref.Name, map[bool]string{false: ":", true: "?"}[node.Unavailable], node.Distance))
	}
	for _, edge := range g.Edges {
		words = append(words, g.Nodes[edge.From].Ref.Name+map[bool]string{false: ">", true: "~"}[edge.Key == nil]+g.Nodes[edge.To].Ref.Name)
	}
	return strings.Join(words, " ")
}

func draw(tb testing.TB, snapshot *metacache.Snapshot, format relations.Format) string {
	return drawGraph(tb, snapshot, snapshottest.Must(relations.Whole(tb.Context(), snapshot, nil)), format)
}

func drawGraph(tb testing.TB, snapshot *metacache.Snapshot, graph *relations.Graph, format relations.Format) string {
	var text strings.Builder
	dialecttest.Must(tb, graph.WriteDiagram(tb.Context(), &text, snapshot, format))
	return text.String()
}

func TestANeighbourhoodReachesItsDepthWithoutDetails(t *testing.T) {
	snapshot := shop(t)
	decodes := snapshot.DetailDecodes()
	for _, c := range []struct {
		centre string
		depth  int
		want   string
	}{
		{"orders", 0, "orders:0"},
		{"orders", 1, "orders:0 customers:1 items:1 recent:1 orders>customers items>orders recent~orders"},
		{"products", 2, "products:0 gone?1 items:1 orders:2 products>gone items>orders items>products"},
		{"staff", 9, "staff:0 staff>staff"},
		{"events_1a", 1, "events_1a:0 customers:1 notes:1 events_1a>customers notes>events_1a"},
	} {
		dialecttest.Equal(t, c.centre, outline(snapshottest.Must(relations.Neighbourhood(t.Context(), snapshot, nil, []catalog.Ref{ref(c.centre)}, c.depth))), c.want)
	}
	dialecttest.Equal(t, "decodes", snapshot.DetailDecodes(), decodes)
}

func TestTheWholeGraphHasTablesAndWhatTheirKeysName(t *testing.T) {
	dialecttest.Equal(t, "graph", outline(snapshottest.Must(relations.Whole(t.Context(), shop(t), nil))),
		"gone?0 customers:0 events:0 events_1:0 island:0 items:0 notes:0 orders:0 products:0 staff:0 "+
			"events>customers island>gone items>orders items>products notes>events_1 orders>customers products>gone staff>staff")
}

func TestAGraphSaysWhenItMayLackRelationships(t *testing.T) {
	snapshot := shop(t)
	snapshot = snapshot.With(snapshot.Database("shop").WithLinksStatus(metacache.LinksUnavailable, "no access"))
	dialecttest.Equal(t, "whole", snapshottest.Must(relations.Whole(t.Context(), snapshot, nil)).LinksState.Cause, "no access")
	dialecttest.Equal(t, "near", snapshottest.Must(relations.Neighbourhood(t.Context(), snapshot, nil, []catalog.Ref{ref("orders")}, 1)).LinksState.Cause, "no access")
}

func TestCardinalityFollowsNullabilityAndUniqueness(t *testing.T) {
	index := func(predicate string, columns ...string) []catalog.Index {
		i := catalog.Index{Unique: true, Predicate: predicate}
		for _, column := range columns {
			i.Parts = append(i.Parts, catalog.IndexPart{Column: column})
		}
		return []catalog.Index{i}
	}
	for name, c := range map[string]struct {
		change func(*catalog.Details)
		want   string
	}{
		"plain":         {func(*catalog.Details) {}, "}o--||"},
		"nullable":      {func(d *catalog.Details) { d.Columns[1].Nullable = true }, "}o--o|"},
		"primary":       {func(d *catalog.Details) { d.PrimaryKey = []string{"b_id"} }, "|o--||"},
		"unique index":  {func(d *catalog.Details) { d.Indexes = index("", "b_id") }, "|o--||"},
		"wider index":   {func(d *catalog.Details) { d.Indexes = index("", "b_id", "id") }, "}o--||"},
		"partial index": {func(d *catalog.Details) { d.Indexes = index("id > 0", "b_id") }, "}o--||"},
		"constraint": {func(d *catalog.Details) {
			d.Constraints = []catalog.Constraint{{Kind: catalog.Unique, Columns: []string{"b_id"}}}
		}, "|o--||"},
	} {
		a := table("a", "b")
		c.change(&a.Details)
		if got := draw(t, snapshottest.Of(t, "shop", a, table("b")), relations.Mermaid); !strings.Contains(got, `"a" `+c.want+` "b"`) {
			t.Errorf("%s: want %s in\n%s", name, c.want, got)
		}
	}
}

func TestAnOrdinaryDiagramReadsPlainly(t *testing.T) {
	orders := table("orders", "customers", "gone")
	orders.Object.Comment, orders.Links.ForeignKeys[0].OnDelete = "One row per checkout.", catalog.Cascade
	orders.Details.Columns = append(orders.Details.Columns, catalog.Column{Name: "total", Type: "numeric(7,2)", Nullable: true, Comment: "Net"})
	snapshot := snapshottest.Undescribed(snapshottest.Of(t, "shop", orders, table("customers")), ref("customers"))
	dialecttest.Equal(t, "mermaid", draw(t, snapshot, relations.Mermaid), `erDiagram
  "gone"["gone (unavailable)"] {
    unknown id
  }
  "customers"["customers (columns not loaded)"] {
    unknown id
  }
  %% One row per checkout.
  "orders" {
    integer id PK
    integer customers_id FK
    integer gone_id FK
    numeric(7_2) total "numeric(7,2)#58; Net"
  }
  "orders" }o--|| "customers" : "customers_id"
  "orders" }o--|| "gone" : "gone_id"
`)
	dialecttest.Equal(t, "dbml", draw(t, snapshot, relations.DBML), `Table "gone" {
  "id" "unknown"
  Note: 'unavailable'
}

Table "customers" {
  "id" "unknown"
  Note: 'columns not loaded'
}

Table "orders" {
  "id" "integer" [pk, not null]
  "customers_id" "integer" [not null]
  "gone_id" "integer" [not null]
  "total" "numeric(7,2)" [note: 'Net']
  Note: 'One row per checkout.'
}

Ref: "orders"."customers_id" > "customers"."id" [delete: cascade]
Ref: "orders"."gone_id" > "gone"."id"
`)
}

func TestAnUnknownFormatIsExplained(t *testing.T) {
	dialecttest.Equal(t, "format", snapshottest.Must(relations.ParseFormat("DOT")), relations.Graphviz)
	if _, err := relations.ParseFormat("svg"); err == nil || !strings.Contains(err.Error(), "use mermaid, dot or dbml") {
		t.Errorf("got %v", err)
	}
}
