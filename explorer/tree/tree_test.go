package tree_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer"
	"schematree/explorer/tree"
	"schematree/metacache/disk"
)

func table(schema string, n int) catalog.Ref {
	return catalog.Ref{Database: "shop", Schema: schema, Kind: catalog.Table, Name: fmt.Sprintf("t%06d", n)}
}

func serverOf(tables int, schemas ...string) *fake.Server {
	server := fake.New("shop")
	server.Batch = 0
	for _, schema := range schemas {
		for n := range tables {
			server.Put(fake.Referring(fake.Object(table(schema, 2*n), "id", "up"), "up", table(schema, n/2*2)))
		}
	}
	return server
}

// cache stores the server's catalog, and returns a way to open it as a new process would.
func cache(t testing.TB, server *fake.Server) (reopen func() tree.Connection) {
	source, dir := explorer.Source{Name: "shop", Target: server}, t.TempDir()
	writer := explorer.New(source, explorer.Options{Store: disk.NewStore(dir, time.Now)})
	defer writer.Close()
	if _, err := writer.Refresh(context.Background(), explorer.Request{}); err != nil {
		t.Fatal(err)
	}
	return func() tree.Connection {
		reader := explorer.New(source, explorer.Options{Store: disk.NewStore(dir, time.Now), Offline: true})
		t.Cleanup(reader.Close)
		return tree.Connection{Traits: server.Traits(), State: reader.State()}
	}
}

func nodes(rows []tree.Row) (nodes []tree.Node) {
	for _, row := range rows {
		nodes = append(nodes, row.Node)
	}
	return nodes
}

func TestAnyWindowOfAnyFoldsListsEachTableOnceAndInOrder(t *testing.T) {
	const tables = 700
	conn := cache(t, serverOf(tables, "a", "public", "z"))()
	seeded.Check(t, func(t *rapid.T) {
		// Odd numbers name tables that do not exist.
		anyTable := rapid.Map(rapid.IntRange(0, 2*tables), func(n int) tree.Node { return tree.ObjectNode(0, table("public", n), "") })
		unfolded, cursor := rapid.SliceOfN(anyTable, 0, 6).Draw(t, "unfolded"), anyTable.Draw(t, "cursor")
		rows := tree.Build(tree.View{Connections: []tree.Connection{conn}, Folds: tree.Folds{}.With(true, unfolded...), Cursor: cursor})
		all := rows.Window(0, rows.Len())

		var listed []catalog.Ref
		for place, row := range all {
			if row.Object == nil {
				continue
			}
			isUnfolded := slices.Contains(unfolded, row.Node)
			if row.Ref != table("public", 2*len(listed)) || isUnfolded != (row.Fold == tree.Unfolded) || isUnfolded != (all[place+1].Column == "id") {
				t.Fatalf("row %d is %+v", place, row)
			}
			if parent, _ := rows.Parent(place); all[parent].Node != row.Parent() {
				t.Fatalf("the parent of %v is %v", row.Node, all[parent].Node)
			}
			listed = append(listed, row.Ref)
		}
		nearest, _ := slices.BinarySearchFunc(listed, cursor.Ref, catalog.CompareRefs)
		if len(listed) != tables || all[rows.Cursor].Ref != listed[min(nearest, tables-1)] {
			t.Fatalf("%d tables, and the cursor is on %v", len(listed), all[rows.Cursor].Node)
		}
		from := rapid.IntRange(0, rows.Len()).Draw(t, "from")
		if diff := cmp.Diff(nodes(all[from:min(from+40, len(all))]), nodes(rows.Window(from, from+40))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestOnlyAnUnfoldedTableDecodesDetails(t *testing.T) {
	conn := cache(t, serverOf(700, "public"))()
	view := tree.View{Connections: []tree.Connection{conn}}
	tree.Build(view).Window(0, 700)
	if _, err := conn.LinkGroups(table("public", 4), time.Now()); err != nil || conn.State.Snapshot.DetailDecodes() != 0 {
		t.Fatalf("%d pages of details were decoded (%v)", conn.State.Snapshot.DetailDecodes(), err)
	}
	view.Folds = view.Folds.With(true, tree.ObjectNode(0, table("public", 400), ""))
	tree.Build(view)
	if conn.State.Snapshot.DetailDecodes() != 1 {
		t.Errorf("one table decoded %d pages", conn.State.Snapshot.DetailDecodes())
	}
}

func TestPartitionsNestUnderTheirParentAndAreRevealedThere(t *testing.T) {
	server := serverOf(1, "public")
	for _, pair := range [][2]catalog.Ref{
		{table("public", 1), table("public", 0)}, {table("public", 2), table("public", 1)}, {table("archive", 3), table("public", 0)},
	} {
		partition := fake.Object(pair[0], "id")
		partition.Object.Parent = new(pair[1].Relation())
		server.Put(partition)
	}
	conn, deepest := cache(t, server)(), tree.ObjectNode(0, table("public", 2), "")
	rows := tree.Build(tree.View{Connections: []tree.Connection{conn}, Folds: tree.Reveal(conn, nil, deepest), Cursor: deepest})
	var got []string
	for place, row := range rows.Window(0, rows.Len()) {
		if destination, leadsOn := row.Destination(); leadsOn && row.Branch == tree.Partitions {
			got = append(got, "link to "+destination.Ref.Schema)
		} else if row.Object != nil {
			got = append(got, fmt.Sprint(row.Ref.Name, " at ", row.Depth, " ", place == rows.Cursor))
		}
	}
	if diff := cmp.Diff([]string{"t000000 at 3 false", "t000001 at 5 false", "t000002 at 7 true", "link to archive"}, got); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkTree compares a small schema with one that has 50,000 tables.
func BenchmarkTree(b *testing.B) {
	for _, tables := range []int{200, 50_000} {
		reopen := cache(b, serverOf(tables, "public"))
		b.Run(fmt.Sprint("launch/", tables), func(b *testing.B) {
			for b.Loop() {
				tree.Build(tree.View{Connections: []tree.Connection{reopen()}}).Window(0, 50)
			}
		})
		node := tree.ObjectNode(0, table("public", 100), "")
		view := tree.View{Connections: []tree.Connection{reopen()}, Folds: tree.Folds{node: true}, Cursor: node}
		b.Run(fmt.Sprint("unfold/", tables), func(b *testing.B) {
			for b.Loop() {
				tree.Build(view).Window(30, 80)
			}
		})
	}
}

func TestGroupsOfNoSchemaShowUnderTheDatabaseAfterItsSchemas(t *testing.T) {
	geo := catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "geo"}
	server := serverOf(1, "", "public")
	server.Put(fake.Object(geo))
	conn, object := cache(t, server)(), tree.ObjectNode(0, geo, "")
	rows := tree.Build(tree.View{Connections: []tree.Connection{conn}, Folds: tree.Reveal(conn, nil, object), Cursor: object})
	last := rows.Window(rows.Len()-2, rows.Len())
	if diff := cmp.Diff([]tree.Node{object.Parent(), object}, nodes(last)); diff != "" || last[1].Fold != tree.Folded || rows.Cursor != rows.Len()-1 {
		t.Errorf("the last rows are %+v, with the cursor at %d: %s", last, rows.Cursor, diff)
	}
	if place, _ := rows.Parent(rows.Len() - 2); rows.Window(place, place+1)[0].Node != object.Parent().Parent() || place != 0 {
		t.Errorf("the group is under row %d, and its parent node is %+v", place, object.Parent().Parent())
	}
	if nameless := rows.Window(1, 2)[0]; nameless.Fold != tree.Folded || nameless.Count.Known != 1 {
		t.Errorf("the schema without a name is %+v", nameless)
	}
}
