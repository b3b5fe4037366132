package tui

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/dialecttest/fake"
)

// putKeyless adds tables that refer to the shop's by name alone.
func putKeyless(w *world) {
	w.Put(fake.Object(table("parcels"), "id", "order_id", "customer_id"), fake.Object(table("labels"), "id", "parcel_id"))
}

func TestLikelyKeysAreMarkedAndCountedApart(t *testing.T) {
	inWorld(t, func(w *world) {
		putKeyless(w)
		u := w.refresh().launch().press("/orders", "enter", "3").golden("likely")
		u.press("/parcels", "enter").sees("References 0 + 2 likely", "order_id is named after orders")
	})
}

func TestJOffersSeveralRoutesAndCopiesTheChosenOne(t *testing.T) {
	inWorld(t, func(w *world) {
		putKeyless(w)
		u := w.refresh().launch().press("/labels", "enter", "Jcustomers", "enter", "down").golden("join-routes").press("y")
		if !strings.Contains(u.clipboard, "JOIN public.orders ON orders.id = parcels.order_id -- inferred") {
			t.Errorf("copied %q", u.clipboard)
		}
	})
}

func TestTheLikelyKeysOfALargeSchemaArriveWithoutAKeyPress(t *testing.T) {
	inWorld(t, func(w *world) {
		putKeyless(w)
		w.Batch = 2000
		for i := range 1001 {
			w.Put(fake.Object(table(fmt.Sprint("t", i)), "id"))
		}
		w.refresh().launch().press("3", "/parcels", "enter").sees("References 0 + 2 likely", "Likely references 2").misses("looking for")
	})
}
