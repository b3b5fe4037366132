package explorer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

func (w *world) files(pattern string) []string {
	return must(filepath.Glob(filepath.Join(w.dir, "v1", pattern)))
}

func TestACheckThatFindsNothingReadsNoMoreAndCommitsNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		index := must(os.ReadFile(w.cached().files("index")[0]))
		w.Churn()
		want(t, "reason", w.refresh().Reason, metacache.Unchanged)
		want(t, "on a busy server", w.statements(), []fake.Method{fake.ReadMarkers, fake.Databases})
		pass(time.Hour)
		w.refresh()
		want(t, "on an idle one", w.statements(), []fake.Method{fake.ReadMarkers})
		want(t, "the index", must(os.ReadFile(w.files("index")[0])), index)
		want(t, "time since the check", w.now().Sub(w.offline().State().Snapshot.CheckedAt()), 0)
	})
}

func TestOneAlteredTableIsAllThatIsReadAgain(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		readAt := w.refresh().Snapshot.ReadAt()
		pass(time.Hour)
		w.Put(fake.Object(orders, "altered"))
		w.TakeCalls()
		report := w.refresh()

		for _, call := range w.TakeCalls() {
			if slices.Contains(call.Selection.Schemas, "ops") || len(call.Refs) > 0 && !slices.Equal(call.Refs, []catalog.Ref{orders}) {
				t.Errorf("needless call %+v", call)
			}
		}
		want(t, "reason", report.Reason, metacache.SchemaChanged)
		want(t, "changes", report.Changes, []metacache.Change{{Scope: catalog.ObjectScope(orders), Type: metacache.Changed}})
		want(t, "time of the last full read", report.Snapshot.ReadAt(), readAt)
		w.wantCurrent(w.offline().State().Snapshot)
	})
}

func TestWithoutMarkersEveryCheckReadsEverything(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.NoMarkers = true
		w.cached().Put(fake.Object(orders, "altered"))
		w.wantCurrent(w.refresh().Snapshot)
		want(t, "details read", len(w.described()), 4)
	})
}

func TestAFullRefreshBypassesTheMarkersAndEachReadGivesItsReason(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		want(t, "reason", w.refresh().Reason, metacache.FirstRead)
		w.TakeCalls()
		want(t, "reason", must(w.open().Refresh(t.Context(), explorer.Request{Full: true})).Reason, metacache.AskedFor)
		want(t, "details read", len(w.described()), 4)
		w.jump(ttl)
		want(t, "reason", w.refresh().Reason, metacache.TTLPassed)
		want(t, "versions", len(w.open().History()), 1)
	})
}

func TestANewReaderVersionReadsAgainAndIsNoChangeOfSchema(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		other := newWorld(t, w.dir)
		other.Where.Host = "other.example"
		other.cached()
		w.cached().SetReaderVersion("2")
		w.wantCurrent(w.offline().State().Snapshot)

		w.Put(view("SELECT 1 -- as the new reader has it"))
		report := w.refresh()
		want(t, "reason", report.Reason, metacache.ReaderChanged)
		want(t, "changes", report.Changes, nil)
		want(t, "details read", len(w.described()), 4)
		latest := w.open().History()[1]
		want(t, "reason in history", latest.Reason, metacache.ReaderChanged)
		want(t, "changes in history", latest.Changes, nil)
		want(t, "the other engine's reason", other.refresh().Reason, metacache.Unchanged)
	})
}

func TestDDLDuringTheReadIsNeitherMissedNorTorn(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		renamed := table("clients")
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method == fake.Details {
				w.Drop(catalog.ObjectScope(customers))
				w.Put(fake.Object(renamed, "id"), fake.Referring(fake.Object(orders, "id", "customer_id"), "customer_id", renamed))
			}
			return nil
		})
		w.wantCurrent(w.refresh().Snapshot)
	})
}

func TestAChangeThatIsUndoneLaterLeavesNoTrace(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		// The table differs each time the markers are read, and its details never agree with them.
		checks := 0
		w.SetHook(func(_ context.Context, call fake.Call) error {
			switch call.Method {
			case fake.ReadMarkers:
				checks++
				w.Put(fake.Object(customers, "passing"))
			case fake.Links:
				w.Put(fake.Object(customers, []string{"id", "other"}[checks%2]))
			}
			return nil
		})
		w.refresh()
		w.SetHook(nil)
		w.Put(fake.Object(customers, "id"))
		w.wantCurrent(w.refresh().Snapshot)
	})
}

func TestAChangeMadeAndUndoneWithinAReadLeavesNoTrace(t *testing.T) {
	for _, undoneAt := range []fake.Method{fake.Details, fake.Links} {
		inWorld(t, func(t *testing.T, w *world) {
			lasting, isFirstCheck, isDue := w.Contents("shop"), first(fake.ReadMarkers), first(undoneAt)
			w.SetHook(func(_ context.Context, call fake.Call) error {
				switch {
				case isFirstCheck(call):
					w.Put(fake.Object(orders, "passing"))
				case isDue(call):
					w.Put(lasting...)
				}
				return nil
			})
			w.wantCurrent(w.refresh().Snapshot)
			want(t, "versions", len(w.open().History()), 1)
		})
	}
}

func TestHistoryKeepsNoVersionThatNeverExisted(t *testing.T) {
	migrated := view("SELECT renamed")
	migrated.Details.Columns[0].Name = "renamed"
	locked := migrated
	locked.Details.Blocked = true
	for name, readPart := range map[string]func(*world, *explorer.Connection){
		"text behind a lock": func(w *world, _ *explorer.Connection) {
			w.Put(locked)
			w.refresh()
		},
		"keys that fail": func(w *world, _ *explorer.Connection) {
			w.Fail(errTimeout, fake.Links)
			w.cached().SetHook(nil)
		},
		"one table read again": func(_ *world, c *explorer.Connection) { c.Reread(catalog.ObjectScope(big)) },
	} {
		inWorld(t, func(t *testing.T, w *world) {
			c := w.start()
			w.Put(migrated, fake.Object(orders, "without_a_key"))
			readPart(w, c)
			synctest.Wait()
			w.Put(migrated)
			w.refresh()
			want(t, name, len(c.History()), 2)
			w.wantCurrent(must(c.Version(c.History()[1])))
		})
	}
}

func TestBlockedTextKeepsItsValueAndIsReadAtTheNextCheck(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		readAt := w.refresh().Snapshot.ReadAt()
		locked := view("SELECT 1")
		locked.Details.Blocked = true
		w.Put(locked)
		w.jump(ttl)
		report := w.refresh()
		details := must(report.Snapshot.Details(big))
		if !details.Blocked || details.Definition != "SELECT 1" || !details.TextFrom.Equal(readAt) || len(report.Changes) > 0 {
			t.Errorf("got %+v and changes %v", details, report.Changes)
		}

		w.Put(view("SELECT 1"))
		w.TakeCalls()
		w.wantCurrent(w.refresh().Snapshot)
		want(t, "details read", w.described(), []catalog.Ref{big})
		want(t, "versions", len(w.open().History()), 1)
	})
}

func TestChecksThatAreDueComeAtMostEveryTenSeconds(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		w.TakeCalls()
		for range 25 {
			pass(time.Second)
			c.CheckIfDue()
		}
		synctest.Wait()
		want(t, "checks", w.count(fake.ReadMarkers), 2)
	})
}

func TestWatchingFindsAMigrationUnasked(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().openWith(explorer.Options{Store: w.store(), Watch: 10 * time.Second})
		c.Start()
		pass(time.Second)
		seen := c.State().Revision
		w.Drop(catalog.ObjectScope(audits))
		pass(10 * time.Second)
		w.wantCurrent(c.State().Snapshot)
		want(t, "told of the change", must(c.Wait(t.Context(), seen)).Happened(explorer.SchemaChanged, seen), true)
	})
}

type writerLocking struct {
	*fake.Server
	quietAt time.Time
}

func (s writerLocking) UntilQuiet(now time.Time) time.Duration { return max(s.quietAt.Sub(now), 0) }

func TestAnUnaskedCheckLeavesAFileToItsWriter(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().source.Target = writerLocking{w.Server, w.now().Add(5 * time.Second)}
		c := w.start()
		want(t, "unasked", w.count(fake.Open), 0)
		pass(5 * time.Second)
		want(t, "once quiet", w.count(fake.Open), 1)
		w.jump(-5 * time.Second)
		c.Check()
		synctest.Wait()
		want(t, "asked", w.count(fake.Open), 1)
	})
}

func TestHistoryOutlivesExpiry(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		first := w.Contents("shop")
		w.cached().Drop(catalog.ObjectScope(audits))
		w.jump(10 * ttl)
		want(t, "changes", len(w.refresh().Changes), 1)
		c := w.offline()
		want(t, "the first version", must(contents(must(c.Version(c.History()[0])), "shop")), first)
	})
}

func TestARereadDoesNotPassANewReaderOffAsAChangeOfSchema(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().SetReaderVersion("2")
		w.Put(view("SELECT 1 -- as the new reader has it"))
		w.Fail(errPassword)
		c := w.start()
		w.SetHook(nil)
		c.Reread(catalog.ObjectScope(big))
		synctest.Wait()
		w.wantCurrent(c.State().Snapshot)
		want(t, "changes", c.State().Changes, nil)
		want(t, "reason in history", c.History()[1].Reason, metacache.ReaderChanged)
	})
}

func TestAListedVersionStillLoadsAfterACommitThatKeepsIt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.start()
		listed := c.History()
		c.Rebuild()
		synctest.Wait()
		snapshot, err := c.Version(listed[0])
		if err != nil {
			t.Fatal(err)
		}
		w.wantCurrent(snapshot)
	})
}

func TestASchemaThatNeverStoodStillGetsNoVersion(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		comment := func(text string) {
			w.PutSchema("shop", catalog.Schema{Name: "ops", Comment: text})
			w.Put(view(text))
		}
		passes := 0
		w.cached().SetHook(func(_ context.Context, call fake.Call) error {
			switch call.Method {
			case fake.ReadMarkers:
				comment("passing")
			case fake.Links:
				passes++
				comment(fmt.Sprint(passes))
			}
			return nil
		})
		comment("0")
		w.cached().SetHook(nil)
		beforeTheLastPass := fmt.Sprint(passes - 1)
		comment(beforeTheLastPass)
		want(t, "comment", w.refresh().Snapshot.Database("shop").Schema("ops").Comment, beforeTheLastPass)
	})
}

func TestAnOldCheckDoesNotAgeALaterRead(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().cached().jump(ttl)
		want(t, "time since the check", w.now().Sub(w.cached().offline().State().Snapshot.CheckedAt()), 0)
	})
}
