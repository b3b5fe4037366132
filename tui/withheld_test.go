package tui

import (
	"testing"

	"schematree/dialects/catalog"
)

func TestReferencesFromHiddenTablesAreUnknown(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Withhold("shop", catalog.Withholding{Aspect: catalog.AspectRelations, Cause: "no grant"})
		u := w.launch().press("/", "customers", "enter", "3").sees("tables and views may be missing: no grant")
		u.press("l").sees("Referenced by 2 known")
	})
}

func TestTheScreenSaysWhatIsWithheld(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Withhold("shop", catalog.Withholding{Aspect: catalog.AspectTriggers, Cause: "no grant"})
		u := w.launch().press("/", "customers", "enter", "4").sees("triggers may be missing: no grant", "CREATE TABLE public.customers")
		u.press("hhhhh", "]").sees("Tables", "■", "triggers may be missing: no grant")
	})
}
