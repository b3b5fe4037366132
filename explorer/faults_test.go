package explorer_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

// dropAt loses the connection when a table's details are asked for.
func (w *world) dropAt(ref catalog.Ref) {
	w.SetHook(func(_ context.Context, call fake.Call) error {
		if call.Method == fake.Details && slices.Contains(call.Refs, ref) {
			return errDown
		}
		return nil
	})
}

func TestACheckpointIsUsableAndResumableButNeverFresh(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		refs := w.addTables(297)
		w.stall(func(call fake.Call) bool {
			time.Sleep(time.Second)
			return slices.Contains(call.Refs, refs[296])
		})
		c := w.start()
		pass(time.Minute)
		c.Close()

		checkpoint := w.offline()
		_, described := checkpoint.State().Snapshot.Database("shop").Size()
		want(t, "freshness", w.freshness(checkpoint), metacache.Incomplete)
		want(t, "columns", columnsOf(checkpoint, orders), []string{"id", "customer_id"})

		w.SetHook(nil)
		w.Put(fake.Object(orders, "altered"))
		w.TakeCalls()
		w.wantCurrent(w.refresh().Snapshot)
		want(t, "details read", len(w.described()), 301-described+1)
	})
}

func TestAnInterruptedReadResumesByItself(t *testing.T) {
	for _, isRebuild := range []bool{false, true} {
		inWorld(t, func(t *testing.T, w *world) {
			refs := w.addTables(296)
			if isRebuild {
				w.cached().jump(ttl)
			}
			w.dropAt(refs[295])
			c := w.start()
			if state := c.State(); !errors.Is(state.Err, errDown) || state.RetryAt.IsZero() || len(columnsOf(c, orders)) == 0 {
				t.Fatalf("the explorer must say so and run on: %+v", state)
			}
			w.SetHook(nil)
			w.TakeCalls()
			pass(time.Second)
			want(t, "details read", len(w.described()), 100)
			want(t, "freshness", w.freshness(c), metacache.Fresh)
			want(t, "failure", c.State().Err, nil)
			w.wantCurrent(c.State().Snapshot)
		})
	}
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().Fail(errDown)
		w.start()
		pass(time.Minute)
		want(t, "logins in the first minute", w.count(fake.Open), 6)
		pass(30 * time.Minute)
		w.TakeCalls()
		pass(10 * time.Minute)
		want(t, "logins later", w.count(fake.Open), 0)
	})
}

func TestARefusedPasswordIsNeverRetried(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method == fake.Open && call.Password != "right" {
				return errPassword
			}
			return nil
		})
		c := w.openWith(explorer.Options{Watch: 10 * time.Second})
		c.Start()
		pass(time.Hour)
		c.CheckIfDue()
		_, err := c.Rows(t.Context(), dialects.RowQuery{Relation: orders})
		synctest.Wait()
		want(t, "logins", w.count(fake.Open), 1)
		want(t, "class", dialects.ClassOf(err), dialects.BadPassword)

		c.SetPassword("right")
		c.Check()
		synctest.Wait()
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestEveryReadTimesOutAndCanBeCancelled(t *testing.T) {
	for _, method := range []fake.Method{fake.Open, fake.Databases, fake.Schemas, fake.Objects, fake.ReadMarkers, fake.Details} {
		inWorld(t, func(t *testing.T, w *world) {
			w.stall(is(method))
			_, err := w.open().Refresh(t.Context(), explorer.Request{})
			want(t, string(method), dialects.ClassOf(err), dialects.TimedOut)

			c := w.start()
			c.Cancel()
			synctest.Wait()
			w.TakeCalls()
			pass(time.Minute)
			if state := c.State(); state.Progress.Stage != explorer.Idle || state.Err != nil || w.Sessions() > 0 || len(w.TakeCalls()) > 0 {
				t.Errorf("%s went on after it was cancelled: %+v", method, state)
			}
		})
	}
}

func TestAnUnwritableCacheCostsPersistenceOnly(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.dir = filepath.Join(w.dir, "file")
		must(0, os.WriteFile(w.dir, nil, 0o600))
		c := w.start()
		w.wantCurrent(c.State().Snapshot)
		if state := c.State(); state.Unsaved == nil || state.Err != nil {
			t.Errorf("got %v and %v", state.Unsaved, state.Err)
		}
		report := must(c.Refresh(t.Context(), explorer.Request{}))
		want(t, "what a command says", report.Unsaved.Error(), "the cache cannot be written: "+c.State().Unsaved.Error())
	})
}

func TestAPasswordRefusedMidSessionIsNotSentAgainByAWaitingRead(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		// An engine may log in again for each database, within one reader.
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method != fake.Details {
				return nil
			}
			time.Sleep(time.Second)
			return errPassword
		})
		c := w.start()
		c.Prioritize(catalog.ObjectScope(orders))
		pass(time.Minute)
		want(t, "tries", w.count(fake.Details), 1)
	})
}

func TestACheckpointDoesNotClaimKeysThatItDidNotReadAgain(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		isFirst := first(fake.Links)
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if isFirst(call) {
				w.Put(fake.Object(orders, "without_a_key"))
			} else if call.Method == fake.Links {
				return errDown
			}
			return nil
		})
		_, err := w.open().Refresh(t.Context(), explorer.Request{})
		want(t, "interrupted", errors.Is(err, errDown), true)
		w.SetHook(nil)
		w.wantCurrent(must(w.open().Refresh(t.Context(), explorer.Request{})).Snapshot)
	})
}

func TestARefusedLoginIsSentOnceHoweverManyConnectionsAreAllowed(t *testing.T) {
	for _, refusal := range []error{errPassword, errRefused} {
		inWorld(t, func(t *testing.T, w *world) {
			w.addDatabases(5)
			w.source.ColumnConnections = 3
			w.cached().SetHook(func(context.Context, fake.Call) error {
				time.Sleep(time.Millisecond)
				return refusal
			})
			w.openWith(explorer.Options{Store: w.store(), Watch: time.Second}).Start()
			pass(time.Minute)
			want(t, refusal.Error(), w.count(fake.Open), 1)
		})
	}
}

func TestARereadThatFindsTheConnectionLostStartsTheRetries(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		w.Fail(errDown)
		c.Reread(catalog.ObjectScope(orders))
		synctest.Wait()
		w.SetHook(nil)
		w.Put(fake.Object(orders, "altered"))
		pass(time.Second)
		want(t, "failure", c.State().Failure(catalog.ObjectScope(orders)), nil)
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestAWrongPasswordIsSentOnceThoughAPreviewOverlapsTheLogin(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().SetHook(func(context.Context, fake.Call) error {
			time.Sleep(time.Second)
			return errPassword
		})
		c := w.start()
		_, _ = c.Rows(t.Context(), dialects.RowQuery{Relation: orders})
		pass(time.Minute)
		want(t, "logins", w.count(fake.Open), 1)
	})
}
