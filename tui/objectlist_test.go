package tui

import (
	"regexp"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

// seesInOrder holds that the detail pane's lines begin with the names, one below the other.
func (u *user) seesInOrder(names ...string) *user {
	u.t.Helper()
	pattern := ""
	for _, name := range names {
		pattern += `.*[│┃]│ ` + regexp.QuoteMeta(name) + ` .*\n`
	}
	if !regexp.MustCompile(pattern).MatchString(u.screen()) {
		u.t.Fatalf("the list is not %q:\n%s", names, u.screen())
	}
	return u
}

func TestTheListShowsTheBiggestAndTheMostReferencedTables(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().resize(80, 24).press("s").seesInOrder("orders", "big_orders", "customers").golden("list")
		u.press("ls").seesInOrder("customers", "orders").sees("keys that refer to it").press("s").seesInOrder("customers", "big_orders")
		u.press("s", "j", "y")
		if u.clipboard != "public.orders" {
			t.Errorf("copied %q", u.clipboard)
		}
		u.press("enter").isOn("orders").press("backspace", "k", "enter").isOn("customers")
	})
}

func TestExtensionsAreListedWithTheirVersions(t *testing.T) {
	inWorld(t, func(w *world) {
		geo := fake.Object(catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "geo"})
		geo.Details.Options = []catalog.Option{{Name: catalog.ExtensionVersion, Value: "3.4"}}
		w.Put(geo)
		w.launch().press("Z", "j").sees("geo 3.4")
	})
}

func TestKeysTypedAheadWaitForTheList(t *testing.T) {
	inWorld(t, func(w *world) { w.launch().press("sls", "enter").isOn("customers") })
}

func TestTheListNarrowsAsYouType(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("fORD").seesInOrder("big_orders", "orders").golden("list-narrowed")
		u.press("enter").sees("2 of 6").press("esc").misses("2 of 6").seesInOrder("big_orders", "customers")
		u.press("fzzz", "enter", "enter", "y").sees("0 of 6", "no name to copy")
	})
}

func TestAClickOnAHeadingSortsTheList(t *testing.T) {
	inWorld(t, func(w *world) {
		w.launch().press("h").clickOn("out ").seesInOrder("refunds", "orders").clickOn("refunds  ").isOn("refunds")
	})
}

func TestTheListFollowsAChangeAndDoesNotCountKeysThatWereNotRead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Fail(errTimeout, fake.Links)
		u := w.launch().press("s").sees("relationships").misses(" out ")
		w.SetHook(nil)
		w.Put(fake.Object(table("zones"), "id"))
		u.press("R").sees(" out ").seesInOrder("refunds", "zones")
	})
}

func TestAFirstLaunchPassesOverAnEmptySchema(t *testing.T) {
	inEmptyWorld(t, func(w *world) {
		in := func(schema, name string) catalog.Description {
			return fake.Object(catalog.Ref{Database: "shop", Schema: schema, Kind: catalog.Table, Name: name}, "id")
		}
		w.Put(in("archive", "old"), in("music", "artist"), in("music", "label"))
		w.launch().isOn("artist").misses("no tables")
	})
}

func TestFoldAllFoldsTablesAndThenSchemas(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().press("enter", "G", "kkkk", "/orders", "enter", "j", "Z").isOn("orders").misses("▾ customers").misses("▾ orders")
		u.press("Z").sees("▸ public").misses("▸ orders")
	})
}

func TestANameInTheDrawingLeadsToItsTable(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().resize(120, 24).press("/orders", "enter", "3", "tab", "j")
		u.press("l", "enter").isOn("customers").press("backspace", "j", "h", "enter").isOn("big_orders")
	})
}

func TestTheFooterKeepsLintAtEightyColumns(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().resize(80, 24).sees("tab page", "L lint").press("/orders", "enter").sees("⌫ back", "L lint")
		u.press("tab").misses("enter open").press("jjj").sees("enter open", "tab tree", "L lint")
	})
}

func TestCopyTakesTheColumnUnderTheDetailPanesCursor(t *testing.T) {
	inWorld(t, func(w *world) {
		if u := w.launch().press("tab", "j", "y"); u.clipboard != "name" {
			t.Errorf("copied %q", u.clipboard)
		}
	})
}
