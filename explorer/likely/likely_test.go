package likely_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer/likely"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

func ref(name string) catalog.Ref {
	schema, table, isQualified := strings.Cut(name, ".")
	if !isQualified {
		schema, table = "public", name
	}
	return catalog.Ref{Database: "shop", Schema: schema, Kind: catalog.Table, Name: table}
}

// sketch makes tables from text such as "users *id !email:text, posts +*id user_id". A column
// is an integer unless it names a type. * puts it in the primary key, ! makes it unique and + serial.
func sketch(text string) (tables []catalog.Description) {
	for part := range strings.SplitSeq(text, ", ") {
		words := strings.Fields(part)
		table := catalog.NewDescription(ref(words[0]))
		for _, word := range words[1:] {
			name, dataType, hasType := strings.Cut(strings.TrimLeft(word, "*!+"), ":")
			column := catalog.Column{Name: name, Type: "integer"}
			if hasType {
				column.Type = dataType
			}
			if strings.Contains(word, "+") {
				column.Identity = catalog.IdentityAlways
			}
			if strings.Contains(word, "*") {
				table.Details.PrimaryKey = append(table.Details.PrimaryKey, name)
			}
			if strings.Contains(word, "!") {
				table.Details.Constraints = append(table.Details.Constraints, catalog.Constraint{Kind: catalog.Unique, Columns: []string{name}})
			}
			table.Details.Columns = append(table.Details.Columns, column)
		}
		tables = append(tables, *table)
	}
	return tables
}

func guessesIn(t *testing.T, tables []catalog.Description) string {
	snapshot := snapshottest.Of(t, "shop", tables...)
	keys, decoded := keysOf(snapshot), snapshot.DetailDecodes()
	var outgoing, incoming []string
	for _, table := range tables {
		at := snapshottest.Must(keys.At(table.Object.Ref))
		for _, key := range at.Outgoing {
			outgoing = append(outgoing, outline(key.From, key.Key))
			if !strings.HasPrefix(key.Reason, key.Key.Columns[0]+" ") {
				t.Errorf("the reason for %s is %q", outline(key.From, key.Key), key.Reason)
			}
		}
		for _, key := range at.Incoming {
			incoming = append(incoming, outline(key.From, key.Key))
		}
	}
	dialecttest.Equal(t, "the keys by their targets", slices.Sorted(slices.Values(incoming)), slices.Sorted(slices.Values(outgoing)))
	dialecttest.Equal(t, "details decoded", snapshot.DetailDecodes(), decoded)
	return strings.Join(outgoing, "; ")
}

func TestConventionsGiveKeys(t *testing.T) {
	for name, c := range map[string]struct{ tables, want string }{
		"plurals": {
			"categories *id, people *id, statuses *id, boxes *id, t *id category_id person_id status_id box_id",
			"t(category_id) categories(id); t(person_id) people(id); t(status_id) statuses(id); t(box_id) boxes(id)",
		},
		"CamelCase":           {"OrderLine *Id, APIKeys *ID, T *Id orderLineId ApiKeyID", "T(orderLineId) OrderLine(Id); T(ApiKeyID) APIKeys(ID)"},
		"folded CamelCase":    {"address *addressid, sale *saleid addressid shiptoaddressid", "sale(addressid) address(addressid); sale(shiptoaddressid) address(addressid)"},
		"id in front":         {"cliente *id, t *id id_cliente", "t(id_cliente) cliente(id)"},
		"another alphabet":    {"顧客 *id, 注文 *id 顧客_id", "注文(顧客_id) 顧客(id)"},
		"a shared prefix":     {"shop_item *id, blog_item *id, shop_sale *id item_id", "shop_sale(item_id) shop_item(id)"},
		"another's prefix":    {"auth_user *id, blog_post *id user_id", "blog_post(user_id) auth_user(id)"},
		"a decorated name":    {"tblCustomers *ID, tblOrders *ID CustomerID", "tblOrders(CustomerID) tblCustomers(ID)"},
		"an abbreviation":     {"organizations *id, t *id org_id", "t(org_id) organizations(id)"},
		"a key's own name":    {"staff *badge_no, pay *badge_no *day:date", "pay(badge_no) staff(badge_no)"},
		"column prefixes":     {"customer *c_custkey c_name:text c_age, orders *o_orderkey o_custkey o_total", "orders(o_custkey) customer(c_custkey)"},
		"a unique code":       {"countries *id !code:char(2), t *id country_code:varchar(2)", "t(country_code) countries(code)"},
		"any key":             {"roles *name:text, books *isbn:text, t *id role_name:text isbn:text", "t(role_name) roles(name); t(isbn) books(isbn)"},
		"bare names":          {"band *id, town *id, gig *id band home_town, disc *id band", "gig(band) band(id); gig(home_town) town(id); disc(band) band(id)"},
		"a bare name's table": {"gig *id type, gig_type *id, band_type *id", "gig(type) gig_type(id)"},
		"roles":               {"addresses *id, t *id billing_address_id address2_id", "t(billing_address_id) addresses(id); t(address2_id) addresses(id)"},
		"people":              {"users *id, t *id created_by last_edited_by_id author_id", "t(created_by) users(id); t(last_edited_by_id) users(id); t(author_id) users(id)"},
		"a table over a role": {"users *id, authors *id, t *id author_id", "t(author_id) authors(id)"},
		"rows of one table": {
			"employees *id reports_to, tags *id parent_id parent_tag_id",
			"employees(reports_to) employees(id); tags(parent_id) tags(id); tags(parent_tag_id) tags(id)",
		},
		"no primary keys": {
			"dim_customer customer_key customer_id:text, stores id, fact_sales sale_id customer_key store_id",
			"fact_sales(customer_key) dim_customer(customer_key); fact_sales(store_id) stores(id)",
		},
		"one to one":             {"users *id, profiles *user_id", "profiles(user_id) users(id)"},
		"a link table's pair":    {"Post *id, Tag *id, _PostToTag A B", "_PostToTag(A) Post(id); _PostToTag(B) Tag(id)"},
		"a table of links":       {"Link *id, Tag *id, _LinkToTag A B", "_LinkToTag(A) Link(id); _LinkToTag(B) Tag(id)"},
		"a thing and its type":   {"cars *id, car_types *id, t *id car_id car_type_id", "t(car_id) cars(id); t(car_type_id) car_types(id)"},
		"a composite key":        {"carts *shop_id *id, t *id shop_id cart_id", "t(cart_id,shop_id) carts(id,shop_id)"},
		"a versioned parent":     {"pages *page_id *version, page_tags page_id version, books *id page_id version", "page_tags(page_id,version) pages(page_id,version)"},
		"types of one family":    {"a *id:bigint, b *id:uuid, t *id a_id:numeric(10,0) b_id:uuid", "t(a_id) a(id); t(b_id) b(id)"},
		"another schema":         {"auth.users *id, t *id user_id", "t(user_id) auth.users(id)"},
		"the own schema first":   {"auth.users *id, users *id, t *id user_id", "t(user_id) users(id)"},
		"past a link table":      {"users *id, team_users *id user_id, team_notes *id user_id", "team_users(user_id) users(id); team_notes(user_id) users(id)"},
		"past a pair of keys":    {"staff *emp_no, team_emp *team *emp_no, team_boss emp_no", "team_emp(emp_no) staff(emp_no); team_boss(emp_no) staff(emp_no)"},
		"a namesake column":      {"app_tag *id tag:text, app_post *id tag_id", "app_post(tag_id) app_tag(id)"},
		"past a borrowed key":    {"cms_page *id, cms_review *page_id, web_link *id page_id", "cms_review(page_id) cms_page(id); web_link(page_id) cms_page(id)"},
		"a role in a namesake":   {"account *id, credit_account *id cash_account_id", "credit_account(cash_account_id) account(id)"},
		"a copy that is no copy": {"book *id title:text, book_copy *id book_id shelf:text", "book_copy(book_id) book(id)"},
	} {
		dialecttest.Equal(t, name, guessesIn(t, sketch(c.tables)), c.want)
	}
}

func TestDoubtGivesNoKey(t *testing.T) {
	for name, tables := range map[string]string{
		"a polymorphic pair":       "owners *id, t *id owner_id owner_type:text",
		"a pair with a type's id":  "owners *id, t *id owner_id owner_type_id",
		"counters":                 "comments *id, t *id comments comment_count num_comment comments_count",
		"measures":                 "orders *id, versions *id, t *id sort_order version",
		"a label":                  "roles *id:text, t *id role:text",
		"an address":               "users *id:text, mails *id recipient:text",
		"two names that end alike": "cache_stores *id, t *id vector_store_id",
		"another type":             "users *id, days *id, t *id user_id:text day_id:timestamp created_by:text",
		"an array or a flag":       "tags *id, users *id, t *id tag_id:integer[] user:tinyint(1)",
		"another system's id":      "customers *id:text, t *id stripe_customer_id:text external_customer_id:text",
		"a tie":                    "shop_item *id, blog_item *id, t *id item_id",
		"a tie between schemas":    "a.users *id, b.users *id, t *id user_id",
		"another tenant":           "a.coupons *id, a.sales *id, b.sales *id coupon_id",
		"backup copies":            "users *id, users_bak *id, posts *id user_id:text, posts_20240131 *id user_id, t *id users_bak_id",
		"a table's own key":        "films *film_id, roles *id, user_roles +*role_id",
		"the same, run together":   "groups *group_id, configgroup *group_id",
		"a column that repeats":    "dim_customer *customer_key customer_id, t *id customer_id",
		"part of another table":    "users *id, user_sessions *id, t *id session_id",
		"an agent that is a row":   "users *id, t *id blocked_by sort_by",
	} {
		dialecttest.Equal(t, name, guessesIn(t, sketch(tables)), "")
	}
}

func TestDeclaredKeysViewsPartitionsAndExtensionsAreNotGuessedAbout(t *testing.T) {
	tables := sketch("users *id, admins *id, declared *id user_id, part *id user_id, member *id user_id, seen *id user_id, plain *id user_id member_id part_id")
	tables[2].Links.ForeignKeys = []catalog.ForeignKey{{Columns: []string{"user_id"}, Target: ref("admins").Relation(), TargetColumns: []string{"id"}}}
	tables[3].Object.Parent = new(ref("plain").Relation())
	tables[4].Object.Extension = "audit"
	view := ref("seen").Relation().As(catalog.View)
	tables[5].Object.Ref, tables[5].Details.Ref, tables[5].Links.Ref = view, view, view
	dialecttest.Equal(t, "keys", guessesIn(t, tables), "plain(user_id) users(id)")
}

func TestNoNameBreaksTheRules(t *testing.T) {
	words := []string{"", "_", "id", "ID", "a", "B", "0", "1", "s", "by", "user", "parent", "dim", "old", "key", "to", "é", "\xff", "type"}
	name := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	seeded.Check(t, func(rt *rapid.T) {
		var tables []catalog.Description
		for _, table := range rapid.SliceOfNDistinct(name, 1, 8, rapid.ID).Draw(rt, "tables") {
			columns := rapid.SliceOfNDistinct(name, 0, 5, rapid.ID).Draw(rt, "columns")
			object := fake.Object(ref(table), columns...)
			object.Details.PrimaryKey = columns[:rapid.IntRange(0, min(len(columns), 2)).Draw(rt, "key")]
			tables = append(tables, object)
		}
		guessesIn(t, tables)
	})
}

func chain(tb testing.TB, size int) *metacache.Snapshot {
	var text []string
	for i := range size {
		text = append(text, fmt.Sprintf("part%dx_history *id part%dx_history_id history_id name:text status:text amount created_by", i, i/2))
	}
	return snapshottest.Of(tb, "shop", sketch(strings.Join(text, ", "))...)
}

func TestALargeSchemaIsNotWaitedForAndIsGuessedOnce(t *testing.T) {
	snapshot, finder := chain(t, 1001), likely.NewFinder(config.KeyRules{})
	at := func(snapshot *metacache.Snapshot) likely.Touching {
		keys := finder.In(snapshot, func(config.KeyRules) likely.Stated { return likely.Stated{} })
		return snapshottest.Must(keys.WithoutWaiting().At(ref("part7x_history")))
	}
	dialecttest.Equal(t, "at first", at(snapshot), likely.Touching{Pending: true})
	finder.Deferred()()
	dialecttest.Equal(t, "incoming keys", len(at(snapshot).Incoming), 2)

	checked := snapshot.With(snapshot.Database("shop").WithNamesOnly(true))
	dialecttest.Equal(t, "the same tables later", at(checked).Outgoing[0] == at(snapshot).Outgoing[0], true)
	dialecttest.Equal(t, "nothing deferred", finder.Deferred() == nil, true)
	dialecttest.Equal(t, "after a change", at(snapshottest.Undescribed(snapshot, ref("part3x_history"))).Pending, true)
}

func BenchmarkGuessing(b *testing.B) {
	for _, size := range []int{1000, 10_000} {
		snapshot := chain(b, size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				snapshottest.Must(keysOf(snapshot).At(ref("part7x_history")))
			}
		})
	}
}
