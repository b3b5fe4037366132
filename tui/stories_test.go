package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

func TestTheThreeQuestionsTakeAFewKeysAndNoStatement(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.refresh().launch()
		w.TakeCalls()
		u.press("/", "orders", "enter").sees("Referenced by 1", "← refunds (order_id)")
		u.press("/", "customer_id").sees("orders.customer_id", "audits.customer_id").press("esc")
		u.press("/", "customers", "enter", "4").sees("CREATE TABLE public.customers")
		if calls := w.TakeCalls(); len(calls) > 0 {
			t.Errorf("browsing sent %v", calls)
		}
	})
}

func TestTheFirstFrameHasTheTablesBeforeAnyStatement(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refresh().build(w.Server).sees("customers", "orders", "name")
		if calls := w.TakeCalls(); len(calls) > 0 {
			t.Errorf("the first frame sent %v", calls)
		}
	})
}

func TestJumpsGoBothWaysAndBack(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("/orders", "enter", "jjjjj", "enter").isOn("customers")
		u.press("jjjjj", "enter").isOn("audits")
		u.press("backspace", "hhh").isOn("customers").press("ctrl+o", "hhh").isOn("orders")
		u.press("tab", "jjj", "enter").isOn("customers")
	})
}

func TestMovingTheCursorRebuildsNoRows(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch()
		if rows := u.view.rows; u.press("jjG", "pgup", "]").view.rows != rows {
			t.Error("the rows were rebuilt")
		}
	})
}

func TestCopying(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Put(fake.Object(table("Order"), "user"))
		u := w.launch()
		for _, step := range [][2]string{
			{"/Order enter y", `public."Order"`}, {"j y", `"user"`}, {"Y", `CREATE TABLE public."Order"`},
			{"/refunds enter Jorders enter y", "JOIN public.orders"},
		} {
			u.press(strings.Fields(step[0])...)
			if !strings.Contains(u.clipboard, step[1]) {
				t.Errorf("%s copied %q", step[0], u.clipboard)
			}
		}
	})
}

func TestThePlaceOutlivesARestart(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("/audits", "enter", "/orders", "enter", "j", "2")
		panes := func(u *user) []string { return strings.Split(u.screen(), "\n")[1:23] }
		before := panes(u)
		u.leave()
		if after := w.build(w.Server); !slices.Equal(before, panes(after)) {
			t.Errorf("before:\n%s\nafter:\n%s", strings.Join(before, "\n"), after.screen())
		}
	})
}

func TestAnotherProcessesCommitKeepsCursorAndFolds(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("/orders", "enter")
		w.Put(fake.Object(table("addresses"), "id"))
		w.refresh()
		u.wait(time.Second).isOn("orders").sees("addresses", "▾ orders", "1 table added")
		w.Drop(catalog.ObjectScope(table("orders")))
		u.press("R").isOn("refunds")
	})
}

func TestRegainingFocusChecksForChanges(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().wait(time.Minute)
		w.Put(fake.Object(table("addresses"), "id"))
		u.misses("addresses").send(tea.FocusMsg{}).sees("addresses")
	})
}

func TestARefreshSaysHowItEnded(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("R").sees("✓ no changes")
		release := w.stall(fake.Objects)
		u.press("r").sees("reading…")
		release()
		u.send().sees("✓ read again")
		w.Fail(errors.New("no such luck"), fake.Objects)
		u.press("r").sees("✗ no such luck")
	})
}

func TestEscapeCancelsAReadAndAPreview(t *testing.T) {
	inWorld(t, func(w *world) {
		w.stall(fake.Databases)
		u := w.launch().sees("loading…").press("esc").sees("cancelled").misses("loading")
		w.stall(fake.Rows)
		u.press("R").press("p").sees("reading…").press("esc").sees("preview cancelled")
		if open := w.Sessions(); open > 0 {
			t.Errorf("%d sessions are still open", open)
		}
	})
}

func TestCancellingOneConnectionLeavesAnotherCancelled(t *testing.T) {
	inWorld(t, func(w *world) {
		crm := w.crm()
		crm.SetHook(func(ctx context.Context, _ fake.Call) error {
			<-ctx.Done()
			return ctx.Err()
		})
		w.stall(fake.Databases)
		u := w.build(w.Server, crm).start().sees("loading…").press("esc").misses("loading")
		u.press("R").sees("loading…").press("esc").misses("loading")
	})
}

func TestAnOnlyConnectionWithNothingToShowEndsWithItsError(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Fail(errDown)
		if u := w.launch(); !u.hasQuit || !errors.Is(u.failure, errDown) {
			t.Errorf("quit: %v, with %v", u.hasQuit, u.failure)
		}
		w.offline = true
		if u := w.build(w.Server); u.failure == nil {
			t.Error("offline with no cache, the screen would open")
		}
	})
}

func (w *world) requirePassword(password string) {
	w.SetHook(func(_ context.Context, call fake.Call) error {
		if call.Method == fake.Open && call.Password != password {
			return errPassword
		}
		return nil
	})
}

func TestAPasswordIsAskedForMaskedUntilItIsRight(t *testing.T) {
	inWorld(t, func(w *world) {
		w.requirePassword("s3cret q")
		u := w.launch().press("guess").golden("password").press("enter").sees("Password for").misses("•")
		u.send(tea.PasteMsg{Content: "s3cret q\n"}).misses("s3cret").press("enter").sees("customers").misses("assword")
	})
}

func TestADeclinedPasswordLeavesOnlyIfNothingIsCached(t *testing.T) {
	inWorld(t, func(w *world) {
		w.requirePassword("s3cret")
		if u := w.launch().press("esc"); !u.hasQuit || !errors.Is(u.failure, errPassword) {
			t.Errorf("quit: %v, with %v", u.hasQuit, u.failure)
		}
		w.SetHook(nil)
		w.refresh().requirePassword("s3cret")
		u := w.launch().press("esc").wait(time.Minute).send(tea.FocusMsg{}).sees("customers").misses("Password for")
		u.press("R").sees("Password for")
	})
}

func TestThePickerOpensACachedConnectionOrANewProfile(t *testing.T) {
	inWorld(t, func(w *world) {
		w.build().start().golden("picker-empty").press("enter", "prod", "enter", w.Redacted(), "enter").sees("prod", "customers").leave()
		w.build().start().sees("0s ago").press("enter").sees("customers")
		if u := w.build().start().press("esc"); !u.hasQuit {
			t.Error("closing the picker left an empty screen")
		}
	})
}

func TestSecretsInATypedTargetAreMasked(t *testing.T) {
	for typed, want := range map[string]string{
		"postgres://me:p@ss@db:5432/x": "postgres://me:••••@db:5432/x", "postgres://me:half": "postgres://me:••••",
		"postgres://db:5432/x": "postgres://db:5432/x", "host=db password='a b' user=me": "host=db password=••••• user=me",
	} {
		if got := hideSecrets(typed); got != want {
			t.Errorf("%s shows as %s", typed, got)
		}
	}
}

func TestTheMouseSelectsOpensAndScrolls(t *testing.T) {
	inWorld(t, func(w *world) {
		for i := range 600 {
			w.Put(fake.Object(table(fmt.Sprintf("t%03d", i)), "id"))
		}
		u := w.launch().clickOn("orders").isOn("orders").sees("▸ orders").clickOn("▸ orders").sees("▾ orders")
		u.clickOn("DDL").sees("CREATE TABLE").press("/refun").clickOn("public.refunds").isOn("refunds")
		notch := tea.MouseWheelMsg{X: 5, Y: 5, Button: tea.MouseWheelDown}
		u.send(slices.Repeat([]tea.Msg{notch}, 100)...).sees("t290").misses("refunds")
	})
}

func TestAKeyIntoAnUnopenedDatabaseLoadsItOnlyWhenFollowed(t *testing.T) {
	for _, keys := range []string{"jjj", "tab", "3 tab G"} {
		inWorld(t, func(w *world) {
			facts := catalog.Ref{Database: "mart", Schema: "public", Kind: catalog.Table, Name: "facts"}
			w.Put(fake.Referring(fake.Object(table("notes"), "fact_id"), "fact_id", facts))
			u := w.launch().press("z/notes", "enter").sees("facts not loaded").press("z")
			w.TakeCalls()
			u.press(strings.Fields(keys)...)
			if len(w.TakeCalls()) > 0 {
				t.Errorf("%s read the database", keys)
			}
			u.press("enter").isOn("facts").press("backspace").misses("not loaded")
		})
	}
}

func TestAClosedConnectionStopsAndTheOthersKeepTheirPlace(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.build(w.Server, w.crm()).start().press("/customer_notes", "enter", "j", "k", "/refunds", "enter")
		u.press("x").sees("closed shop", "▾ customer_notes").misses("refunds")
		w.TakeCalls()
		u.wait(time.Minute).send(tea.FocusMsg{}).press("backspace").isOn("customer_notes")
		if calls := w.TakeCalls(); len(calls) > 0 {
			t.Errorf("the closed connection sent %v", calls)
		}
		u.press("x").sees("Connections", "esc quit").clickOn("shop").isOn("refunds")
	})
}

func TestClosingOneConnectionDoesNotQuitOverAnothersFailure(t *testing.T) {
	inWorld(t, func(w *world) {
		crm := w.crm()
		crm.Fail(errDown)
		if u := w.build(w.Server, crm).start().press("x").wait(time.Minute).sees("connection refused"); u.hasQuit {
			t.Error("the explorer quit")
		}
	})
}

func TestColumnsDoNotCrowdTablesOutOfAJoinsSearch(t *testing.T) {
	inWorld(t, func(w *world) {
		for i := range mostHits {
			w.Put(fake.Object(table(fmt.Sprintf("t%03d", i)), "order"))
		}
		w.launch().press("J", "order").sees("public.orders", "big_orders", "1 of 2").misses("order_status")
	})
}
