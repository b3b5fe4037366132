package relations_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer/relations"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

func ref(name string) catalog.Ref {
	return catalog.Ref{Database: "shop", Schema: "public", Kind: catalog.Table, Name: name}
}

// table has an id, and a column with a key for each target.
func table(name string, targets ...string) catalog.Description {
	object := fake.Object(ref(name), "id")
	object.Details.PrimaryKey = []string{"id"}
	for _, target := range targets {
		object.Details.Columns = append(object.Details.Columns, catalog.Column{Name: target + "_id", Type: "integer"})
		object = fake.Referring(object, target+"_id", ref(target))
	}
	return object
}

func partition(name, parent string) catalog.Description {
	object := table(name)
	object.Object.Parent = new(ref(parent).Relation())
	return object
}

func view(name, uses string) catalog.Description {
	object := fake.Object(ref(name).Relation().As(catalog.View), "id")
	object.Links.Uses = []catalog.Relation{ref(uses).Relation()}
	return object
}

func shop(tb testing.TB) *metacache.Snapshot {
	return snapshottest.Of(tb, "shop",
		table("customers"), table("orders", "customers"), table("items", "orders", "products"), table("products", "gone"),
		table("staff", "staff"), table("island", "gone"), view("recent", "orders"),
		table("events", "customers"), partition("events_1", "events"), partition("events_1a", "events_1"), table("notes", "events_1"),
	)
}

func best(ctx context.Context, snapshot *metacache.Snapshot, from, to catalog.Ref) (relations.Route, error) {
	routes, err := relations.Routes(ctx, snapshot, nil, relations.Request{From: from, To: to})
	if err != nil {
		return relations.Route{}, err
	}
	return routes[0], nil
}

func stops(route relations.Route) string {
	words := []string{route.From.Name}
	for _, join := range route.Joins {
		words = append(words, map[bool]string{false: ">", true: "<"}[join.Incoming], join.Table.Name)
	}
	return strings.Join(words, " ")
}

func TestARouteFollowsKeysBothWays(t *testing.T) {
	snapshot := shop(t)
	for _, want := range []string{
		"orders > customers",
		"customers < orders < items > products",
		"staff > staff",
		"events_1a > customers < orders",
		"orders > customers < events_1a",
		"notes > events_1 > customers",
		"customers < events_1 < notes",
		"events > customers < events_1",
	} {
		names := strings.Fields(want)
		route, err := best(t.Context(), snapshot, ref(names[0]), ref(names[len(names)-1]))
		dialecttest.Must(t, err)
		dialecttest.Equal(t, "route", stops(route), want)
	}
}

func TestNoRouteSaysWhy(t *testing.T) {
	whole := shop(t)
	failed := whole.With(whole.Database("shop").WithLinksStatus(metacache.LinksFailed, "timeout"))
	for want, c := range map[string]struct {
		snapshot *metacache.Snapshot
		to       catalog.Ref
	}{
		"no chain of foreign keys leads from products to island": {whole, ref("island")},
		"products has no foreign key to itself":                  {whole, ref("products")},
		"the view recent; name two tables":                       {whole, view("recent", "").Object.Ref},
		"relationships are incomplete (failed: timeout)":         {failed, ref("island")},
	} {
		_, err := best(t.Context(), c.snapshot, ref("products"), c.to)
		if _, ok := errors.AsType[*relations.NoRouteError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACancelledWalkEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := best(ctx, shop(t), ref("orders"), ref("products")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSQLNamesEveryTableApart(t *testing.T) {
	key := catalog.ForeignKey{Columns: []string{"a", "During"}, TargetColumns: []string{"id", "valid"}, Period: true}
	far := ref("order")
	far.Database = "crm"
	route := relations.Route{From: ref("order"), Joins: []relations.Join{{Table: far, Key: key}, {Table: ref("order_2"), Key: key, Incoming: true}}}
	dialecttest.Equal(t, "SQL", route.SQL(snapshottest.Policy()), `SELECT *
FROM shop.public."order"
JOIN crm.public."order" AS order_3 ON order_3.id = "order".a AND order_3.valid && "order"."During"
JOIN shop.public.order_2 ON order_2.a = order_3.id AND order_2."During" && order_3.valid;`)
}

func TestJoinsListOwnKeysFirstAndSkipUnavailableTargets(t *testing.T) {
	for name, want := range map[string]string{
		"orders": "orders > customers < items", "products": "products < items", "events_1": "events_1 < notes > customers", "gone": "gone",
	} {
		joins := snapshottest.Must(relations.Joins(t.Context(), shop(t), nil, ref(name)))
		dialecttest.Equal(t, "joins", stops(relations.Route{From: ref(name), Joins: joins}), want)
	}
}

// halfJoins prices a shared parent at two and a half joins.
func halfJoins(route relations.Route) int {
	return 2*len(route.Joins) + 5*len(regexp.MustCompile(`> \w+ <`).FindAllString(stops(route), -1))
}

// cheapest is the least halfJoins between two tables, by relaxing every key until nothing changes.
func cheapest(targets [][]int, from, to int) int {
	const far = 1 << 20
	descended, ascended := slices.Repeat([]int{far}, len(targets)), slices.Repeat([]int{far}, len(targets))
	descended[from] = 0
	for range targets {
		for child := range targets {
			for _, parent := range targets[child] {
				ascended[parent] = min(ascended[parent], ascended[child]+2, descended[child]+2)
				descended[child] = min(descended[child], descended[parent]+2, ascended[parent]+7)
			}
		}
	}
	return min(ascended[to], descended[to])
}

// The catalogs are large enough that some walks change from look-ups to one whole read.
func TestRoutesAndNeighbourhoodsHaveTheTrueDistances(t *testing.T) {
	const size, far = 150, 1000
	name := func(i int) string { return fmt.Sprint("t", i) }
	seeded.Check(t, func(rt *rapid.T) {
		place := rapid.IntRange(0, size-1)
		targets := rapid.SliceOfN(rapid.SliceOfNDistinct(place, 0, 2, rapid.ID), size, size).Draw(rt, "targets")
		from, to, depth := place.Draw(rt, "from"), place.Draw(rt, "to"), rapid.IntRange(0, 6).Draw(rt, "depth")
		var objects []catalog.Description
		for i := range targets {
			var names []string
			for _, j := range targets[i] {
				names = append(names, name(j))
			}
			objects = append(objects, table(name(i), names...))
		}
		distances := slices.Repeat([]int{far}, size)
		distances[from] = 0
		for range size {
			for i := range targets {
				for _, j := range targets[i] {
					distances[i], distances[j] = min(distances[i], distances[j]+1), min(distances[j], distances[i]+1)
				}
			}
		}
		snapshot := snapshottest.Of(t, "shop", objects...)

		route, err := best(t.Context(), snapshot, ref(name(from)), ref(name(to)))
		if from != to && ((err != nil) != (distances[to] == far) || err == nil && halfJoins(route) != cheapest(targets, from, to)) {
			rt.Errorf("got %s and %v, want %d half joins", stops(route), err, cheapest(targets, from, to))
		}
		at := route.From
		for _, join := range route.Joins {
			holder, target := at, join.Table
			at = join.Table
			if join.Incoming {
				holder, target = target, holder
			}
			if join.Key.Name != holder.Name+"_"+target.Name+"_id_fkey" {
				rt.Errorf("%s does not join %s to %s", join.Key.Name, holder.Name, target.Name)
			}
		}

		want, got := map[string]int{}, map[string]int{}
		for i, distance := range distances {
			if distance <= depth {
				want[name(i)] = distance
			}
		}
		for _, node := range snapshottest.Must(relations.Neighbourhood(t.Context(), snapshot, nil, []catalog.Ref{ref(name(from))}, depth)).Nodes {
			got[node.Ref.Name] = node.Distance
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			rt.Errorf("got %v, want %v", got, want)
		}
	})
}

func BenchmarkWalks(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		objects := []catalog.Description{table("t0"), table("island")}
		for i := 1; i < size; i++ {
			objects = append(objects, table(fmt.Sprint("t", i), fmt.Sprint("t", i/3)))
		}
		snapshot := snapshottest.Of(b, "shop", objects...)
		b.Run(fmt.Sprint("no route/", size), func(b *testing.B) {
			for b.Loop() {
				_, _ = best(b.Context(), snapshot, ref("t7"), ref("island"))
			}
		})
		b.Run(fmt.Sprint("neighbourhood/", size), func(b *testing.B) {
			for b.Loop() {
				snapshottest.Must(relations.Neighbourhood(b.Context(), snapshot, nil, []catalog.Ref{ref("t700")}, 2))
			}
		})
		b.Run(fmt.Sprint("whole diagram/", size), func(b *testing.B) {
			for b.Loop() {
				draw(b, snapshot, relations.Mermaid)
			}
		})
	}
}
