package explorer_test

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer"
)

// overlapModel lets requests overlap on a slow server, so it cannot say what is
// cached at each moment. It numbers each table's versions instead, and knows the
// least that a request which has succeeded must leave behind.
type overlapModel struct {
	*world
	conn *explorer.Connection
	// versions holds the server's present version of each table, which names its one column.
	versions map[catalog.Ref]int
	// oldest holds the oldest version that the explorer may show of a table once it is at rest.
	oldest map[catalog.Ref]int
	// opened holds the tables whose details must be cached.
	opened  map[catalog.Ref]bool
	pending []pendingRequest
}

type pendingRequest struct {
	result <-chan explorer.Result
	// covers holds the versions that were current, within the scope, when it was made.
	covers map[catalog.Ref]int
	opens  bool
}

var (
	overlapTables = []catalog.Ref{audits, customers, orders, facts, geo, {Database: "mart", Schema: "public", Kind: catalog.Table, Name: "days"}}
	anyTable      = rapid.SampledFrom(overlapTables)
)

func (m *overlapModel) put(ref catalog.Ref) {
	m.versions[ref]++
	version := strconv.Itoa(m.versions[ref])
	object := fake.Object(ref, version)
	if ref.Kind.IsRelation() {
		object = fake.Referring(object, version, orders)
	}
	m.Put(object)
}

func (m *overlapModel) expect(result <-chan explorer.Result, opens bool, covers func(catalog.Ref) bool) {
	versions := maps.Clone(m.versions)
	maps.DeleteFunc(versions, func(ref catalog.Ref, _ int) bool { return !covers(ref) })
	m.pending = append(m.pending, pendingRequest{result, versions, opens})
}

func inShop(ref catalog.Ref) bool { return ref.Database == "shop" }

func (m *overlapModel) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"alter":   func(t *rapid.T) { m.put(anyTable.Draw(t, "table")) },
		"wait":    func(t *rapid.T) { pass(time.Duration(rapid.IntRange(1, 2000).Draw(t, "ms")) * time.Millisecond) },
		"check":   func(*rapid.T) { m.expect(m.conn.Check(), false, inShop) },
		"rebuild": func(*rapid.T) { m.expect(m.conn.Rebuild(), false, inShop) },
		"reread": func(t *rapid.T) {
			ref := anyTable.Draw(t, "table")
			scope := rapid.SampledFrom([]catalog.Scope{
				catalog.ObjectScope(ref), catalog.HolderScope(ref), catalog.DatabaseScope(ref.Database),
			}).Draw(t, "scope")
			m.expect(m.conn.Reread(scope), false, func(other catalog.Ref) bool { return other == ref })
		},
		"look at": func(t *rapid.T) {
			ref := anyTable.Draw(t, "table")
			m.conn.Prioritize(catalog.DatabaseScope(ref.Database))
			m.conn.Prioritize(catalog.ObjectScope(ref))
		},
		"load details": func(t *rapid.T) {
			ref, result, conn := anyTable.Draw(t, "table"), make(chan explorer.Result, 1), m.conn
			if must(conn.State().Snapshot.Object(ref)) == nil {
				t.Skip("the table is not in the tree")
			}
			go func() { result <- explorer.Result{Err: conn.LoadDetails(context.Background(), []catalog.Ref{ref})} }()
			synctest.Wait()
			m.pending = append(m.pending, pendingRequest{result, map[catalog.Ref]int{ref: 0}, true})
		},
		"cancel": func(t *rapid.T) {
			m.conn.Cancel()
			pass(time.Millisecond)
			m.TakeCalls()
			m.comeToRest(t)
			if calls := m.TakeCalls(); len(calls) > 0 {
				t.Fatalf("reading went on after a cancel: %+v", calls)
			}
		},
		"restart": func(t *rapid.T) {
			m.conn.Close()
			m.collect(t)
			m.verify(t, m.offline())
			m.conn = m.start()
		},
		"rest": m.comeToRest,
	}
}

// collect takes the result of every request, all of which must have ended.
func (m *overlapModel) collect(t *rapid.T) {
	synctest.Wait()
	for _, request := range m.pending {
		if len(request.result) == 0 {
			t.Fatalf("a request has not ended")
		}
		if (<-request.result).Err != nil {
			continue
		}
		for ref, version := range request.covers {
			m.oldest[ref], m.opened[ref] = max(m.oldest[ref], version), m.opened[ref] || request.opens
		}
	}
	m.pending = nil
}

func (m *overlapModel) comeToRest(t *rapid.T) {
	pass(2 * time.Minute)
	m.collect(t)
	m.verify(t, m.conn)
	m.verify(t, m.offline())
	if state := m.conn.State(); m.Sessions() > 0 || state.Progress.Stage != explorer.Idle || state.Rereading != nil {
		t.Fatalf("at rest there are %d sessions, and the state is %+v", m.Sessions(), state)
	}
}

func (m *overlapModel) verify(t *rapid.T, c *explorer.Connection) {
	for _, ref := range overlapTables {
		columns, keys := columnsOf(c, ref), must(c.State().Snapshot.Links(ref)).ForeignKeys
		if len(columns) == 0 && m.opened[ref] {
			t.Fatalf("%s was opened, and has no columns", ref.Name)
		}
		for _, key := range keys {
			columns = append(columns, key.Columns...)
		}
		if slices.ContainsFunc(columns, func(name string) bool { return must(strconv.Atoi(name)) < m.oldest[ref] }) {
			t.Fatalf("%s has a column and keys of the versions %v, want at least %d", ref.Name, columns, m.oldest[ref])
		}
	}
}

func TestOverlappingRequestsAllEndAndNoneUndoesALaterOne(t *testing.T) {
	root := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			m := &overlapModel{
				world:    newWorld(t, must(os.MkdirTemp(root, ""))),
				versions: map[catalog.Ref]int{}, oldest: map[catalog.Ref]int{}, opened: map[catalog.Ref]bool{},
			}
			m.Batch, m.NoMarkers = 2, rapid.Bool().Draw(t, "no markers")
			m.source.NamesOnly, m.source.AllDatabases = rapid.Bool().Draw(t, "names only"), rapid.Bool().Draw(t, "all databases")
			m.source.ColumnConnections = rapid.IntRange(1, 2).Draw(t, "connections")
			for _, ref := range overlapTables {
				m.put(ref)
			}
			delays, calls := rapid.SliceOfN(rapid.IntRange(2, 400), 1, 5).Draw(t, "delays"), new(atomic.Int64)
			m.SetHook(func(ctx context.Context, _ fake.Call) error {
				select {
				case <-time.After(time.Duration(delays[int(calls.Add(1))%len(delays)]) * time.Millisecond):
				case <-ctx.Done():
				}
				return nil
			})
			m.conn = m.start()
			t.Repeat(m.actions())

			m.comeToRest(t)
			m.conn.Track(catalog.Ident{Text: "mart"})
			report := must(m.conn.Refresh(context.Background(), explorer.Request{AllDetails: true}))
			m.wantCurrent(report.Snapshot)
			m.oldest = m.versions
			m.comeToRest(t)
		})
	})
}
