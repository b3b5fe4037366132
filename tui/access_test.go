package tui

import (
	"testing"
	"time"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

var roleParts = []catalog.Aspect{catalog.AspectOwners, catalog.AspectGrants}

func TestThePageSaysWhoMayReadAndWrite(t *testing.T) {
	inWorld(t, func(w *world) {
		staff := fake.Object(table("staff"), "id", "salary")
		staff.Details.Permissions = catalog.Permissions{Owner: "hr", Grants: []catalog.Grant{
			{To: "app", Privileges: []string{"INSERT", "SELECT", "UPDATE", "DELETE"}},
			{To: catalog.Everyone, Privileges: []string{"SELECT"}, Column: "id"},
		}}
		staff.Details.Policies = []catalog.RowPolicy{{Name: "own", Command: "select", Using: "id = me()"}}
		staff.Details.Rules = []catalog.Rule{{Name: "keep", Fires: "instead of delete", Definition: "CREATE RULE keep AS ON DELETE"}}
		w.Put(staff)
		w.PutSchema("shop", catalog.Schema{Name: "public", Permissions: catalog.Permissions{Owner: "dba"}})
		w.launch().press("/", "staff", "enter").golden("access").press("hhhhh", "]").sees("dba  owner")
	})
}

func TestAccessThatWasNotReadIsUnknown(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refresh()
		w.Parts, w.offline = roleParts, true
		w.launch().sees("Access", "unknown: it was read by an earlier release")
	})
	inWorld(t, func(w *world) {
		w.Parts = roleParts
		w.Withhold("shop", catalog.Withholding{Aspect: catalog.AspectGrants, Cause: "no grant"})
		w.launch().sees("Access", "grants may be missing: no grant")
	})
}

func TestThePageSaysWhatIsNeverRead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Kinds = append(w.Kinds, catalog.UserMapping)
		mapping := fake.Object(catalog.Ref{Database: "shop", Kind: catalog.UserMapping, Name: "ann"})
		mapping.Details.Omitted = "its password"
		w.Put(mapping)
		w.launch().press("/", "ann", "enter").sees("User mappings 1", "never reads its password")
	})
}

func TestMembersShowUnderTheirExtensionAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Kinds = append(w.Kinds, catalog.Operator)
		w.Put(fake.Object(catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "geo"}))
		for _, member := range []catalog.Ref{table("projections"), ref(catalog.Function, "area"), ref(catalog.Operator, "&&")} {
			object := fake.Object(member, "srid")
			object.Object.Extension = "geo"
			w.Put(object)
		}
		u := w.launch().sees("Tables 5", "Functions 1").misses("projections").misses("Operators")
		u.press("/", "projections", "enter").isOn("projections").sees("srid", "extension  geo")
		u.press("h", "h", "h", "h").isOn("geo").golden("extension")
		u.press("tab", "G", "enter").isOn("&&")
	})
}

func TestAParentLeadsToTheTablesThatInheritFromIt(t *testing.T) {
	inWorld(t, func(w *world) {
		old := fake.Object(table("old_events"), "at")
		old.Details.Inherits = []catalog.Relation{table("events").Relation()}
		w.Put(old)
		u := w.launch().press("/", "events", "enter").sees("Inherited by 1")
		u.press("3").misses("no relationships").press("tab", "G", "enter").isOn("old_events")
	})
}

func TestASizeShowsItsAgeOnceThatMatters(t *testing.T) {
	inWorld(t, func(w *world) {
		w.RowBytes = 1024
		w.refresh().offline = true
		u := w.launch().press("/", "orders", "enter").sees("~1.2M rows · 1.1 GiB").misses("as of")
		u.leave()
		time.Sleep(3 * time.Hour)
		w.launch().sees("~1.2M rows · 1.1 GiB as of 3h ago")
	})
}
