package assist_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/explorer/lsp/assist"
)

func TestCertainMistakesAreFlagged(t *testing.T) {
	schema := shop(t)
	for text, want := range map[string]string{
		`select * from ordres o join "Orders" on o.x, sales.orders, sails.orders`:            `ordres "Orders" sales.orders sails.orders`,
		`select o.totl, orders.x, public.customers.nme from orders o, customers`:             `totl nme`,
		`select b.id, b."Id" from "Big Orders" b`:                                            `id`,
		`with w as (select id from orders) select w.total from w, w2`:                        `total w2`,
		`select (select o.name from customers c where c.total) from orders o`:                `name total`,
		`select o.a from (select o.nope as b from orders o) o`:                               `a nope`,
		`insert into nope select 1; update nada set a = 1; delete from nix`:                  `nope nada nix`,
		`update orders set totl = 1, id = nope, (idd, total) = (1, 2), a[b] = 1`:             `totl idd a`,
		`insert into orders (id, totl) values (1, 2) on conflict (id) do update set idd = 1`: `totl idd`,
		`update orders, customers set name = 1, nme = 2`:                                     `nme`,
		`create view v as select * from nope; create index on nada (a)`:                      `nope nada`,
		`create table t (a int); select * from t, nope`:                                      `nope`,
		"select 1 from orders\n\nselect 2 from nope\n\ndelete from nada":                     `nope nada`,
		"\\set x 1\nselect * from nope \\gset\n\\c other\nselect * from nada":                `nope`,
		"copy orders from stdin;\n1\tit's; select * from a\n\\.\ntable nope":                 `nope`,
		"delimiter //\nselect * from a; //\ndelimiter ;\nselect * from nope":                 `nope`,
		`create trigger t begin if a then table b; end if; table c; end; table d`:            `d`,
		"\ufeffcreate table t (a int); select now(); table t; table nope":                    `nope`,
	} {
		if got := flagged(t, schema, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestProblemsSayWhereTheNameWasSought(t *testing.T) {
	const text = "select o.Totl from orders o, Nope, sales.\"a\nb\", sails.c"
	want := []assist.Problem{
		{9, 13, `no column "totl" in public.orders`},
		{29, 33, `no table or view "nope" in database shop`},
		{35, 46, `no table or view "a\nb" in schema sales`},
		{48, 55, `no schema "sails" in database shop`},
	}
	if diff := cmp.Diff(want, must(shop(t).Check(t.Context(), text))(t)); diff != "" {
		t.Error(diff)
	}
}

func TestDoubtIsSilent(t *testing.T) {
	schema := shop(t)
	for _, text := range []string{
		`select * from {{ ref('a') }} a join nope on a.x`,
		`{% if x %} select * from nope {% endif %}`,
		`select * from orders_${env}; select * from orders_%s, orders_:n, :t, {t}, {s}.t, orders_<year>, @t`,
		`select o.:col, o.{col}, o.total_%s, o.total_{n} from orders o`,
		`create table {{ name }} (a int); table nope`,
		`select o. from orders o; select 1 from orders o where o. order by 1; select * from sales.`,
		`select count(o.nope from orders o`,
		`select * from nope where a = 'unfinished`,
		`select * from other.public.nope, sys.nope, sys_nope, a.b.c.d`,
		`select x.nope, new.nope, o.rowid from orders o`,
		`select i.nope from order_items i`,
		`insert into nope select * from old_name; drop table old_name; create table nope ()`,
		`() from orders; select ` + strings.Repeat("1 as select ", 50_000) + `(`,
		`update orders set :col = 1, {col} = 2, col_%s = 3, rowid = 4; insert into orders ({cols}) values (1)`,
		`alter table orders add note text; update orders set note = 1; insert into orders (note) values (1)`,
		`merge into orders using customers on true when matched then update set by name`,
		`use other; table nope`,
		`attach 'x' as y; table nope`,
		`create extension postgis; table spatial_ref_sys`,
		"\\i more.sql\ntable nope",
		".read more.sql\nselect * from nope",
		"select * from " + strings.Repeat("n", 64),
		"select " + strings.Repeat("(", 5000) + "select 1 from nope" + strings.Repeat(")", 5000),
	} {
		if names := flagged(t, schema, text); names != "" {
			t.Errorf("%s is flagged in %.200s", names, text)
		}
	}
}

func TestASnapshotThatMayLackTheNameIsSilent(t *testing.T) {
	const text = "select o.a, p.b from nope, hidden.t, public.nada, orders o, public.orders p"
	filtered, invalidated, homeless := shop(t), shop(t), shop(t)
	filtered.Filtered = true
	invalidated.Snapshot = must(invalidated.Snapshot.InvalidateSchema("shop", "sales"))(t)
	homeless.Database = ""
	for schema, want := range map[*assist.Schema]string{filtered: "b public.nada", invalidated: "", homeless: ""} {
		if got := flagged(t, schema, text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
