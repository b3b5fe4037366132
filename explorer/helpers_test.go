package explorer_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
	"schematree/metacache/disk"
)

const ttl = explorer.DefaultTTL

var (
	errDown     = &dialects.Error{Class: dialects.Unreachable, Cause: "connection refused"}
	errPassword = &dialects.Error{Class: dialects.BadPassword, Cause: "wrong password"}
	errRefused  = &dialects.Error{Class: dialects.Refused, Cause: "the role may not log in"}
	errTimeout  = &dialects.Error{Class: dialects.TimedOut, Cause: "statement timeout"}
	errDenied   = &dialects.Error{Class: dialects.Denied, Cause: "permission denied"}

	customers = table("customers")
	orders    = table("orders")
	big       = catalog.Ref{Database: "shop", Schema: "public", Kind: catalog.View, Name: "big"}
	audits    = catalog.Ref{Database: "shop", Schema: "ops", Kind: catalog.Table, Name: "audits"}
	facts     = catalog.Ref{Database: "mart", Schema: "public", Kind: catalog.ExternalTable, Name: "facts"}
)

func table(name string) catalog.Ref {
	return catalog.Ref{Database: "shop", Schema: "public", Kind: catalog.Table, Name: name}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// world is a server, a cache directory and a clock that can jump. Each
// connection opened on it stands for another process.
type world struct {
	*fake.Server
	t      tester
	dir    string
	source explorer.Source
	jumped atomic.Int64
}

func newWorld(t tester, dir string) *world {
	w := &world{Server: fake.New("shop"), t: t, dir: dir}
	w.source = explorer.Source{Name: "shop", Target: w.Server}
	w.Put(
		fake.Object(customers, "id"),
		fake.Referring(fake.Object(orders, "id", "customer_id"), "customer_id", customers),
		view("SELECT 1"),
		fake.Referring(fake.Object(audits, "order_id"), "order_id", orders),
	)
	return w
}

// inWorld runs a test in which time passes only when everything waits.
func inWorld(t *testing.T, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) { test(t, newWorld(t, t.TempDir())) })
}

func view(definition string) catalog.Description {
	object := fake.Object(big, "id")
	object.Details.Definition = definition
	return object
}

// addTables adds tables t0000, t0001 and so on.
func (w *world) addTables(count int) (refs []catalog.Ref) {
	for i := range count {
		refs = append(refs, table(fmt.Sprintf("t%04d", i)))
		w.Put(fake.Object(refs[i], "id"))
	}
	return refs
}

func (w *world) now() time.Time {
	return time.Now().Add(time.Duration(w.jumped.Load()))
}

func (w *world) jump(duration time.Duration) {
	w.jumped.Add(int64(duration))
}

func (w *world) store() *disk.Store {
	return disk.NewStore(w.dir, w.now)
}

func (w *world) openWith(options explorer.Options) *explorer.Connection {
	options.Now = w.now
	c := explorer.New(w.source, options)
	w.t.Cleanup(c.Close)
	return c
}

func (w *world) open() *explorer.Connection {
	return w.openWith(explorer.Options{Store: w.store()})
}

func (w *world) offline() *explorer.Connection {
	return w.openWith(explorer.Options{Store: w.store(), Offline: true})
}

// start opens an explorer and waits until it can get no further.
func (w *world) start() *explorer.Connection {
	c := w.open()
	c.Start()
	synctest.Wait()
	return c
}

// refresh is one run of the refresh command.
func (w *world) refresh() explorer.Report {
	w.t.Helper()
	report, err := w.open().Refresh(context.Background(), explorer.Request{Asked: true, Wait: true})
	if err != nil || report.Unsaved != nil {
		w.t.Fatalf("refresh: %v, %v", err, report.Unsaved)
	}
	return report
}

// refreshTracking is a command that names a database.
func (w *world) refreshTracking(typed string) explorer.Report {
	c := w.open()
	c.Track(catalog.Ident{Text: typed})
	return must(c.Refresh(context.Background(), explorer.Request{}))
}

// cached fills the cache and forgets the calls that it took.
func (w *world) cached() *world {
	w.refresh()
	w.TakeCalls()
	return w
}

// stall holds back the answers that match, until release is called.
func (w *world) stall(matches func(fake.Call) bool) (release func()) {
	released := make(chan struct{})
	w.SetHook(func(ctx context.Context, call fake.Call) error {
		if matches(call) {
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
		return nil
	})
	return func() {
		close(released)
		synctest.Wait()
	}
}

func is(method fake.Method) func(fake.Call) bool {
	return func(call fake.Call) bool { return call.Method == method }
}

// statements returns the methods called since the last look, less the logins.
func (w *world) statements() (methods []fake.Method) {
	for _, call := range slices.DeleteFunc(w.TakeCalls(), is(fake.Open)) {
		methods = append(methods, call.Method)
	}
	return methods
}

// described returns the objects whose details were read since the last look.
func (w *world) described() (refs []catalog.Ref) {
	for _, call := range w.TakeCalls() {
		if call.Method == fake.Details {
			refs = append(refs, call.Refs...)
		}
	}
	return refs
}

func (w *world) count(method fake.Method) int {
	return len(slices.DeleteFunc(w.TakeCalls(), func(call fake.Call) bool { return call.Method != method }))
}

func contents(snapshot *metacache.Snapshot, database string) (objects []catalog.Description, err error) {
	if d := snapshot.Database(database); d != nil {
		err = d.Scan(func(object catalog.Description, _ bool) error {
			object.Object.Marker = 0
			objects = append(objects, object)
			return nil
		})
	}
	return objects, err
}

// wantCurrent checks that a snapshot is complete and holds just what the server does.
func (w *world) wantCurrent(snapshot *metacache.Snapshot) {
	w.t.Helper()
	if !snapshot.Complete() {
		w.t.Fatalf("the snapshot is not complete")
	}
	for _, d := range snapshot.Prefetched() {
		if diff := cmp.Diff(w.Contents(d.Name), must(contents(snapshot, d.Name)), cmpopts.EquateEmpty()); diff != "" {
			w.t.Fatalf("%s differs from the server:\n%s", d.Name, diff)
		}
	}
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// pass lets time go by, and whatever it starts come to rest.
func pass(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func columnsOf(c *explorer.Connection, ref catalog.Ref) (names []string) {
	if details := must(c.State().Snapshot.Details(ref)); details != nil {
		for _, column := range details.Columns {
			names = append(names, column.Name)
		}
	}
	return names
}

func (w *world) freshness(c *explorer.Connection) metacache.Freshness {
	return c.State().Snapshot.Freshness(w.now(), ttl)
}

// failDetailsOnce fails one read of details, after letting some through.
func (w *world) failDetailsOnce(after int32, err error) {
	var calls atomic.Int32
	w.SetHook(func(_ context.Context, call fake.Call) error {
		if call.Method == fake.Details && calls.Add(1) == after+1 {
			return err
		}
		return nil
	})
}

// keepAskingFor asks for a table's details at each new state, as a screen does.
func keepAskingFor(t *testing.T, c *explorer.Connection, ref catalog.Ref) {
	go func() {
		scope := catalog.ObjectScope(ref)
		for state, err := c.State(), error(nil); err == nil; state, err = c.Wait(t.Context(), state.Revision) {
			if db := state.Snapshot.Database(ref.Database); db != nil && db.LacksDetails(ref) && state.WhyNotLoading(scope) == nil {
				c.Prioritize(scope)
			}
		}
	}()
}
