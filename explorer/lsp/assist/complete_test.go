package assist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

func complete(schema *assist.Schema, marked string) (sql []string, more bool) {
	text, offset := cursor(marked)
	typing, ok := new(sqlscope.Finder).TypingAt(schema.Policy, text, offset)
	if !ok {
		return nil, false
	}
	candidates, more := schema.Complete(typing, new(assist.Names))
	for _, candidate := range candidates {
		if candidate.Kind != assist.Keyword {
			sql = append(sql, candidate.SQL)
		}
	}
	return sql, more
}

// A want that ends in "…" gives the first candidates only.
func TestCompletionFitsThePlace(t *testing.T) {
	const orderColumns = "id; customer_id; total"
	schema := shop(t)
	for marked, want := range map[string]string{
		`select * from |`:                            `"Big Orders"; customers; orders; sales.order_items; public; sales`,
		`select * from ORD|`:                         `orders; sales.order_items; "Big Orders"`,
		`select * from order| where`:                 `orders; sales.order_items; "Big Orders"`,
		`select * from sales.|`:                      `order_items`,
		`select * from shop.|`:                       `public; sales`,
		`select * from shop.sales.o|`:                `order_items`,
		`select * from s|.order_items`:               `sales`,
		`select * from "Big |`:                       `"Big Orders"`,
		`select * from "cu|" c`:                      `"customers"`,
		`select b."| from "Big Orders" b`:            `"Id"; "user"`,
		`select b.| from "Big Orders" b`:             `"Id"; "user"`,
		`select o.| from orders o`:                   orderColumns,
		`select public.orders.| from orders`:         orderColumns,
		`select | from orders o`:                     orderColumns + `; o; tax; public; sales`,
		`select id, | from orders o`:                 orderColumns + `…`,
		`select i| from orders o, customers`:         `o.id; customers.id…`,
		`select count(o.| from orders o`:             orderColumns,
		`select tax|(total) from orders`:             `tax`,
		`select public.|`:                            `tax`,
		`call t|`:                                    `tax`,
		`select * from orders where id in (1, t|`:    `total; tax…`,
		`select total as sum from orders order by |`: `sum; id…`,
		`select extract(year from |) from orders`:    orderColumns + `…`,
		`select 1 from orders o where exists (select 1 from customers c where c.id = o.|`: orderColumns,
		`select 1 from orders o where exists (select o.| from customers o)`:               `id; name; referrer_id`,
		`select 1 from orders o, (select n| from customers) t`:                            `name`,
		`select 1 from orders o, (select tot| from customers) t`:                          ``,
		`select 1 from orders o, lateral (select tot| from customers) t`:                  `total`,
		`select t.| from (select o.*, 1 as one, count(*) n, 2 from orders o) t`:           orderColumns + `; one; n`,
		`with w (a) as (select * from orders) select w.| from w`:                          `a; customer_id; total`,
		`with recent as (select 1) select * from re|`:                                     `recent`,
		`with recursive r as (select 1 as n union select r.| from r) table r`:             `n`,
		`select o.id from customers o; select o.| from orders o; select 1 from sales o`:   orderColumns,
		"select 1 from customers o\n\nselect o.| from orders o\n\nselect 1 from sales o":  orderColumns,
		`select o.id from customers o union select o.| from orders o`:                     orderColumns,
		`insert into cu|`:           `customers`,
		`insert into orders (id, |`: orderColumns,
		`update orders set |`:       orderColumns,
		`update orders o set total = 1, | = 2 from customers c`:                                                                           orderColumns,
		`update orders o set (total, |) = (1, 2) from customers c`:                                                                        orderColumns,
		`update orders o set total=-i| from customers c`:                                                                                  `o.id; c.id…`,
		`update orders o, customers c set i|`:                                                                                             `o.id; c.id…`,
		`merge into orders o using customers c on true when matched then update set |`:                                                    orderColumns,
		`merge into orders o using customers c on true when not matched then insert (|`:                                                   orderColumns,
		`merge into orders o using customers c on true when matched then update set id = 1 when not matched then insert (id) values (i|)`: `o.id; c.id…`,
		`delete from orders where t|`:                                                                                                     `total…`,
		`delete from orders returning |`:                                                                                                  orderColumns + `…`,
		`insert into orders values (1) on conflict (id) do update set total = excluded.|`:                                                 orderColumns,
		`drop table orders, cu|`:                                                                                                          `customers`,
		`truncate orders, cu|`:                                                                                                            `customers`,
		`alter table orders rename to|`:                                                                                                   `total…`,
		`alter table orders drop |`:                                                                                                       orderColumns + `…`,
		`alter table cu|`:                                                                                                                 `customers`,
		`drop view if exists B|`:                                                                                                          `"Big Orders"…`,
		`create index on orders (|`:                                                                                                       orderColumns + `…`,
		`create table t (a int references customers (na|))`:                                                                               `name`,
		`do $x$ begin select o.| from orders o; end $x$`:                                                                                  orderColumns,
		`select '|' from orders`:                                                                                                          ``,
		"select -- o|\n from orders":                                                                                                      ``,
		`select /* | */ from orders`:                                                                                                      ``,
		`select /* a */| from orders`:                                                                                                     orderColumns + `…`,
		`select id as | from orders`:                                                                                                      ``,
		`select id fr|`:                                                                                                                   ``,
		`select * fr|`:                                                                                                                    ``,
		`select id::| from orders`:                                                                                                        ``,
		`select * from orders |`:                                                                                                          ``,
		`select * from orders o wh|`:                                                                                                      ``,
		`select * from orders o join |`:                                                                                                   `customers c ON c.id = o.customer_id; sales.order_items oi ON oi.order_id = o.id; "Big Orders"…`,
		`select * from orders left join cu| where true`:                                                                                   `customers ON customers.id = orders.customer_id; customers`,
		`select * from customers c join cu|`:                                                                                              `customers c2 ON c2.id = c.referrer_id; customers c2 ON c2.referrer_id = c.id; customers`,
		`select * from orders o join | x on true`:                                                                                         `customers; sales.order_items; "Big Orders"; orders; public; sales`,
		`select * from orders o cross join cu|`:                                                                                           `customers`,
		`select * from orders o join customers c on |`:                                                                                    `c.id = o.customer_id; o.id…`,
		`select * from orders o join customers c on true or |`:                                                                            `o.id…`,
		`select * from orders join customers using (|`:                                                                                    `id; name…`,
	} {
		sql, _ := complete(schema, marked)
		got := strings.Join(sql, "; ")
		if first, isStart := strings.CutSuffix(want, "…"); got != want && (!isStart || !strings.HasPrefix(got, first)) {
			t.Errorf("%s\n got %s\nwant %s", marked, got, want)
		}
	}
}

func TestALongListIsCutAndSaysSo(t *testing.T) {
	server := newServer()
	for n := range 300 {
		server.Put(fake.Object(ref(catalog.Table, "public", fmt.Sprintf("a_z%03d", n))))
	}
	server.Put(fake.Object(ref(catalog.Table, "public", "zebra")))
	schema := read(t, server)
	if sql, more := complete(schema, "table z|"); len(sql) != 200 || !more || sql[0] != "zebra" {
		t.Errorf("got %d candidates from %s on, more: %v", len(sql), sql[0], more)
	}
	if sql, more := complete(schema, "table z29|"); len(sql) != 10 || more {
		t.Errorf("got %d candidates, more: %v", len(sql), more)
	}
}

func TestEveryCompletedTableColumnAndJoinRuns(t *testing.T) {
	const awkward = `CREATE TABLE "select" ("from" int PRIMARY KEY, "Mixed Case" int, "a""b" int REFERENCES "select", o int REFERENCES orders (id));`
	for name, test := range map[string]struct {
		engine engine
		extras string
	}{
		"postgres": {onPostgres, awkward + `
			CREATE SCHEMA postgres CREATE TABLE products (own int);
			CREATE SCHEMA "Off Path" CREATE TABLE in_node (o int REFERENCES public.orders)`},
		"sqlite": {onSQLite, awkward},
		"duckdb": {onDuckDB, awkward + `CREATE SCHEMA "Off Path"; CREATE TABLE "Off Path".t (n int)`},
		"mysql":  {onMySQL, strings.NewReplacer(`"select", o`, "`select` (`from`), o", `"`, "`").Replace(awkward)},
	} {
		t.Run(name, func(t *testing.T) {
			schema, run := test.engine(t, file(t, "testdata/shop.sql"), test.extras)
			// try runs a statement with each candidate of the given kinds, and returns those.
			try := func(marked string, kinds ...assist.Kind) (tried []string) {
				text, offset := cursor(marked)
				typing, _ := new(sqlscope.Finder).TypingAt(schema.Policy, text, offset)
				candidates, _ := schema.Complete(typing, new(assist.Names))
				for _, candidate := range candidates {
					if slices.Contains(kinds, candidate.Kind) {
						statement := strings.Replace(marked, "|", candidate.SQL, 1)
						tried = append(tried, candidate.SQL)
						if run(statement) != nil {
							t.Errorf("%s does not run", statement)
						}
					}
				}
				return tried
			}
			var columns, joins []string
			for _, table := range try("SELECT 1 FROM |", assist.Table, assist.View) {
				columns = append(columns, try("SELECT | FROM customers c, "+table+" t", assist.Column)...)
				joins = append(joins, try("SELECT 1 FROM "+table+" JOIN |", assist.Join)...)
				joins = append(joins, try("SELECT 1 FROM "+table+" t JOIN |", assist.Join)...)
			}
			if len(columns) < 40 || len(joins) < 16 {
				t.Errorf("tried only %q and %q", columns, joins)
			}
		})
	}
}
