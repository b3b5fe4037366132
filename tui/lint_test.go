package tui

import (
	"fmt"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

func TestEachRuleIsInSightAboveManyFindings(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Flaws.IndexesKeys, w.Flaws.IsKeyless = false, func(table *catalog.Details) bool { return table.Ref.Name != "imports" }
		for n := range 300 {
			w.Put(fake.Referring(fake.Object(table(fmt.Sprintf("visits_%03d", n)), "customer_id"), "customer_id", table("customers")))
		}
		w.Put(fake.Object(table("imports"), "line"))
		u := w.launch().press("L", "j", "enter", "j").golden("lint")
		u.press("enter").isOn("imports").sees("Findings 1", "it has no primary key")
		u.press("L").sees("it has no primary key").press("g", "l", "G", "k", "k").sees("visits_299 (customer_id)").misses("▾ Foreign keys")
		u.press("h").sees("▸ Foreign keys without an index").press("l").clickOn("visits_002").isOn("visits_002")
	})
}

func TestWhatLintCannotSeeIsSaid(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Flaws.IndexesKeys, w.Flaws.IsKeyless = false, nil
		w.Withhold("shop", catalog.Withholding{Aspect: catalog.AspectConstraints, Cause: "no grant"})
		w.launch().press("L", "j", "l", "h").sees("no flaw was found", "no grant").press("enter").misses("no flaw")
	})
}
