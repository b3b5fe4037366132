package tui

import (
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

func withRoutine(w *world) {
	w.Drops.Effect = func(d dialects.Dependency) dialects.Effect {
		switch {
		case d.IsBeside():
			return dialects.Unaffected
		case d.IsOwn:
			return dialects.Dropped
		case d.Role == dialects.InQuotedBody:
			return dialects.Breaks
		default:
			return dialects.Blocks
		}
	}
	routine := fake.Object(ref(catalog.Function, "purge"))
	routine.Details.Definition = "CREATE FUNCTION purge() RETURNS void LANGUAGE plpgsql AS $$\nBEGIN\n" +
		strings.Repeat("  PERFORM id FROM customers;\n", 40) + "  DELETE FROM orders WHERE id < 0;\nEND $$"
	w.Put(routine)
}

func TestUsesOfAColumnAreGradedAndLeadToTheirLine(t *testing.T) {
	inWorld(t, func(w *world) {
		withRoutine(w)
		u := w.launch().press("/", "orders.id", "enter", "u", "G").golden("uses")
		u.press("enter").isOn("purge").sees("DELETE FROM orders").misses("CREATE FUNCTION")
		u.press("backspace", "u").sees("public.orders.id").clickOn("view big_orders").isOn("big_orders")
	})
}

func TestUsesFollowTheCursorOfTheDetailPane(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("/", "orders", "enter", "u").sees("What uses public.orders ─")
		u.press("esc", "tab", "j", "j", "j", "u").sees("What uses public.orders.customer_id")
	})
}

func TestNoUseIsNotCalledSafe(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Withhold("shop", catalog.Withholding{Aspect: catalog.AspectRoutines, Cause: "no grant"})
		u := w.launch().press("/", "customers.name", "enter", "u").sees("no use was found", "application code are unseen", "no grant")
		u.press("enter", "g", "u").sees("move to a column or an object")
	})
}

func TestATypeLeadsToItsColumnsAndAFunctionToItsTriggers(t *testing.T) {
	inWorld(t, func(w *world) {
		stamp, notes := fake.Object(ref(catalog.Function, "stamp")), fake.Object(table("notes"), "id")
		stamp.Details.Returns = "trigger"
		notes.Details.Triggers = []catalog.Trigger{{Name: "stamped", Definition: "CREATE TRIGGER stamped BEFORE INSERT ON notes EXECUTE FUNCTION stamp()"}}
		w.Put(stamp, notes)
		u := w.launch().press("/", "order_status", "enter").sees("Type of 1", "orders.status")
		u.press("/", "stamp", "enter").sees("Run by 1", "stamped on notes").press("tab", "G", "enter").isOn("notes")
	})
}
