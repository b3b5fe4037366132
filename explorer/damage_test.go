package explorer_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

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
				_, err := w.offline().WithSnapshot(t.Context(), explorer.Request{}, read)
				if err != nil && !strings.Contains(err.Error(), "damaged") {
					t.Errorf("%s %s: offline gave %v", files[i], name, err)
				}
				for _, open := range []func() *explorer.Connection{w.open, w.offline} {
					if _, err := open().WithSnapshot(t.Context(), explorer.Request{}, read); err != nil {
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

// withDamagedMart caches a database that is not prefetched, and deletes its payloads.
func (w *world) withDamagedMart() {
	shop := w.cached().files("*/*.payload")
	w.Put(fake.Referring(fake.Object(facts, "order_id"), "order_id", orders))
	w.refreshTracking("mart")
	for _, path := range w.files("*/*.payload") {
		if !slices.Contains(shop, path) {
			must(0, os.Remove(path))
		}
	}
}

func TestDamageToADatabaseOpenedEarlierIsMendedWhenItIsMet(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.withDamagedMart()
		var incoming metacache.Incoming
		_, err := w.open().WithSnapshot(t.Context(), explorer.Request{}, func(s *metacache.Snapshot) (err error) {
			incoming, err = s.Incoming(orders)
			return err
		})
		want(t, "failure", err, nil)
		want(t, "keys to orders", len(incoming.ReferencedBy), 2)
	})
}

func TestDamageToAnotherDatabaseNeverBlocksACommit(t *testing.T) {
	for name, closeMart := range map[string]func(*world){
		"that can be read":   func(*world) {},
		"barred by the list": func(w *world) { w.Deny("mart", "no CONNECT privilege") },
		"denied at the door": func(w *world) {
			w.SetHook(func(_ context.Context, call fake.Call) error {
				if call.Database == "mart" {
					return errDenied
				}
				return nil
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(_ *testing.T, w *world) {
				w.withDamagedMart()
				closeMart(w)
				w.Put(fake.Object(orders, "altered"))
				w.wantCurrent(w.cached().offline().State().Snapshot)
			})
		})
	}
}

func TestOneCheckMendsAnyNumberOfDamagedDatabases(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.addDatabases(6)
		for _, path := range w.cached().files("*/*.payload") {
			must(0, os.Remove(path))
		}
		w.source.AllDatabases = false
		w.Put(fake.Object(orders, "altered"))
		_, err := w.open().Refresh(t.Context(), explorer.Request{})
		want(t, "failure", err, nil)
		w.source.AllDatabases = true
		w.wantCurrent(w.offline().State().Snapshot)
	})
}
