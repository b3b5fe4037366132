package explorer_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
		c.Nudge()
		_, err := c.Preview(t.Context(), orders, nil)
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
	for _, method := range []fake.Method{fake.Open, fake.Databases, fake.Schemas, fake.Objects, fake.Survey, fake.Details} {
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
	})
}

func TestEachFileDamagedGivesTheRightAnswerOnlineAndNoWrongOneOffline(t *testing.T) {
	damages := map[string]func(path string) error{
		"deleted":   os.Remove,
		"truncated": func(path string) error { return os.Truncate(path, must(os.Stat(path)).Size()/2) },
		"flipped": func(path string) error {
			data := append(must(os.ReadFile(path)), 0)
			data[len(data)/2] ^= 4
			return os.WriteFile(path, data[:len(data)-1], 0o600)
		},
	}
	for name, damage := range damages {
		for i, more := 0, true; more; i++ {
			inWorld(t, func(t *testing.T, w *world) {
				w.cached().Put(fake.Object(orders, "altered"))
				w.cached().cached().open().SaveView([]byte("place"))
				files := append(w.files("*/*"), w.files("index")...)
				more = i+1 < len(files)
				must(0, damage(files[i]))

				read := func(s *metacache.Snapshot) error {
					_, err := contents(s, "shop")
					if err = errors.Join(err, s.Database("shop").ScanColumnNames(func(*metacache.ColumnNames) error { return nil })); err == nil {
						w.wantCurrent(s)
					}
					return err
				}
				_, err := w.offline().Answer(t.Context(), explorer.Request{}, read)
				if err != nil && !strings.Contains(err.Error(), "damaged") {
					t.Errorf("%s %s: offline gave %v", files[i], name, err)
				}
				for _, open := range []func() *explorer.Connection{w.open, w.offline} {
					if _, err := open().Answer(t.Context(), explorer.Request{}, read); err != nil {
						t.Errorf("%s %s: online, and offline after it, gave %v", files[i], name, err)
					}
				}
			})
		}
	}
}

func TestDamageRaisesRecoveryForItsDatabaseOnly(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		payloads := w.cached().files("*/*.payload")
		w.addDatabases(1)
		c := w.cached().start()
		for _, path := range payloads {
			must(0, os.Truncate(path, 1))
		}
		seen, release := c.State().Revision, w.stall(is(fake.Details))

		_, err := c.State().Snapshot.Details(orders)
		want(t, "damage to columns", errors.Is(err, metacache.ErrDamaged), true)
		want(t, "freshness", w.freshness(c), metacache.Fresh)
		_, _ = c.State().Snapshot.Object(orders)
		want(t, "freshness once the lists are known to be damaged", w.freshness(c), metacache.Incomplete)

		release()
		want(t, "told of the recovery", c.State().Happened(explorer.Recovery, seen), true)
		want(t, "details read", w.described(), []catalog.Ref{audits, customers, orders, big})
		w.wantCurrent(w.offline().State().Snapshot)
	})
}

func TestRefreshMendsDamageThatNothingHasMetYet(t *testing.T) {
	for _, pattern := range []string{"*/*.payload", "*/*.manifest"} {
		inWorld(t, func(t *testing.T, w *world) {
			must(0, os.Truncate(w.cached().files(pattern)[0], 20))
			want(t, "reason", w.refresh().Reason, metacache.DamagedCache)
			w.wantCurrent(w.offline().State().Snapshot)
		})
	}
}
