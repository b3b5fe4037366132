package assist_test

import (
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/postgres"
	"schematree/explorer"
	"schematree/explorer/lookup"
	"schematree/explorer/lsp/assist"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

// read returns a target's schema as the language server would see it.
func read(tb testing.TB, target dialects.Target) *assist.Schema {
	tb.Helper()
	connection := explorer.New(explorer.Source{Target: target}, explorer.Options{})
	defer connection.Close()
	snapshot := must(connection.Refresh(tb.Context(), explorer.Request{}))(tb).Snapshot
	traits := target.Dialect().Traits()
	return &assist.Schema{Catalog: lookup.Catalog{Snapshot: snapshot, Policy: traits.Policy, Database: snapshot.Current}, System: traits.System}
}

func ref(kind catalog.Kind, schema, name string) catalog.Ref {
	return catalog.Ref{Database: "shop", Schema: schema, Kind: kind, Name: name}
}

func newServer() *fake.Server {
	server := fake.New("shop")
	server.Policy = postgres.Dialect{}.Traits().Policy
	return server
}

func shop(tb testing.TB) *assist.Schema {
	customers, orders := ref(catalog.Table, "public", "customers"), ref(catalog.Table, "public", "orders")
	described := fake.Referring(fake.Object(orders, "id", "customer_id", "total"), "customer_id", customers)
	described.Object.Comment, described.Details.PrimaryKey = "One row per checkout.", []string{"id"}
	described.Details.Columns[2].Comment = "With tax."
	tax := ref(catalog.Function, "public", "tax")
	tax.Signature = "numeric"
	server := newServer()
	server.Put(described, fake.Object(tax),
		fake.Referring(fake.Object(customers, "id", "name", "referrer_id"), "referrer_id", customers),
		fake.Referring(fake.Object(ref(catalog.Table, "sales", "order_items"), "order_id", "quantity"), "order_id", orders),
		fake.Object(ref(catalog.View, "public", "Big Orders"), "Id", "user"),
	)
	return read(tb, server)
}

// cursor splits text at its one bar.
func cursor(marked string) (text string, offset int) {
	return strings.Replace(marked, "|", "", 1), strings.Index(marked, "|")
}

// flagged returns the text of each problem.
func flagged(tb testing.TB, schema *assist.Schema, text string) string {
	var names []string
	for _, problem := range must(schema.Check(tb.Context(), text))(tb) {
		names = append(names, text[problem.Start:problem.End])
	}
	return strings.Join(names, " ")
}
