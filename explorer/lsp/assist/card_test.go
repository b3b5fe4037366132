package assist_test

import (
	"strings"
	"testing"

	"schematree/explorer/sqlscope"
)

func TestHoverDescribesWhatANameStandsFor(t *testing.T) {
	const orders = `public.orders table
One row per checkout.

id           integer  PK
customer_id  integer  FK  → customers.id
total        integer

References
  (customer_id) → customers (id)

Referenced by
  (id) ← sales.order_items (order_id)`
	const total = "public.orders.total column\ninteger\n\nWith tax."
	schema := shop(t)
	for marked, want := range map[string]string{
		`select * from ord|ers`:                                  orders,
		`select |o.id from orders o`:                             orders,
		`select o.total| from orders o`:                          total,
		`select tot|al from customers, orders`:                   total,
		`select t.su|m from (select total as sum from orders) t`: total,
		`select i|d from orders`:                                 "public.orders.id column\ninteger  PK\n\nReferenced by\n  (id) ← sales.order_items (order_id)",
		`select ta|x(1)`:                                         "public.tax(numeric) function",
		`with w as (select id, 1 as n from orders) table |w`:     "w common table expression\nid  integer\nn",
		`select * from no|pe`:                                    "",
		`s|elect * from orders`:                                  "",
	} {
		text, offset := cursor(marked)
		var lines []string
		for _, card := range schema.Cards(schema.SubjectAt(new(sqlscope.Finder), text, offset)) {
			lines = append(append(lines, card.Name+" "+card.Kind), card.Lines...)
		}
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("%s\n got %s\nwant %s", marked, got, want)
		}
	}
}

func TestAColumnIsFoundWhereTheDDLDefinesIt(t *testing.T) {
	const ddl = `CREATE TABLE t.t (a int CHECK (b > a), b int, "T" int)`
	for column, want := range map[string]int{"": 15, "b": 39, "T": 46, "gone": 15} {
		if got := shop(t).FindInDDL(ddl, "t", column).Start; got != want {
			t.Errorf("column %q is at %d, want %d", column, got, want)
		}
	}
}
