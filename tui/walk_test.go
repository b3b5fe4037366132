package tui

import (
	"testing"

	"schematree/dialects"
	"schematree/dialects/dialecttest/fake"
)

func (w *world) rowReads() (count int) {
	for _, call := range w.TakeCalls() {
		if call.Method == fake.Rows {
			count++
		}
	}
	return count
}

func TestAHopIsOneStatementAndBackspaceRetracesItWithNone(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("/refunds", "enter", "p", "tab", "jj", "enter").sees("refunds › orders", "Referenced by 1").golden("record")
		u.press("G", "enter").sees("refunds › orders › refunds", "order_id = id 1")
		if reads := w.rowReads(); reads != 3 {
			t.Errorf("a page and two hops took %d statements", reads)
		}
		u.press("backspace", "backspace", "y").sees("row 3 of 3").misses("›")
		if reads := w.rowReads(); reads != 0 || u.clipboard != "order_id 3" {
			t.Errorf("going back took %d statements, and ended on %q", reads, u.clipboard)
		}
		u.press("l", "enter").sees("gone is not in the loaded catalog", "order_id 3")
	})
}

func TestAReadThatNoIndexServesIsAskedAboutFirst(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("/orders", "enter", "p", "fst", "tab", "tab").sees("new  paid").press("down", "tab", "enter").golden("scan")
		w.TakeCalls()
		if u.press("esc").misses("status = paid"); w.rowReads() != 0 {
			t.Error("it was read though the user said no")
		}
		u.press("fstatus = new", "enter").press("enter").sees("status = new").misses("No index")
	})
}

func TestAValueThatIsRefusedLeavesTheRowsAndTheText(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("p").send().sees("name 3")
		w.Fail(dialects.NewError(dialects.Failed, "the value does not fit id", ""), fake.Rows)
		u.press("fid = x", "enter").sees("does not fit id", "name 3", "filter › id = x").press("esc").misses("does not fit")
		u.press("fnope = 1", "enter").sees("customers has no column nope", "name 3")
	})
}

func TestEscapeOvertakesKeysThatWaitForRows(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("p", "tab")
		w.stall(fake.Rows)
		u.press("s", "jjj").sees("reading…").press("esc").sees("preview cancelled", "row 1 of 3")
	})
}

func TestALikelyKeyIsFollowedAndMarked(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Put(fake.Object(table("notes"), "customer_id"))
		w.launch().press("/notes", "enter", "p", "tab").sees("customer_id?", "to customers (likely)").press("enter").sees("notes › customers?")
	})
}
