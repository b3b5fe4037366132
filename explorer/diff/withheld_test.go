package diff_test

import (
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/diff"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

func without(t *testing.T, aspect catalog.Aspect, objects ...catalog.Description) *metacache.Snapshot {
	server := fake.New("shop")
	server.Put(objects...)
	server.Withhold("shop", catalog.Withholding{Aspect: aspect, Cause: "no grant"})
	return snapshottest.Read(t, server)
}

func TestAWithheldAspectIsOneUnknownAndHidesNoOtherDifference(t *testing.T) {
	of := func(kind catalog.Kind, schema string) catalog.Description {
		return fake.Object(catalog.Ref{Database: "shop", Schema: schema, Kind: kind, Name: "x"})
	}
	for aspect, reveal := range map[catalog.Aspect]func(t, other *catalog.Description){
		catalog.AspectRelations: func(_, other *catalog.Description) { *other = of(catalog.View, "audit") },
		catalog.AspectRoutines:  func(_, other *catalog.Description) { *other = of(catalog.Function, "public") },
		catalog.AspectTypes:     func(_, other *catalog.Description) { *other = of(catalog.Type, "public") },
		catalog.AspectComments:  func(t, _ *catalog.Description) { t.Object.Comment, t.Details.Columns[0].Comment = "a", "b" },
		catalog.AspectDefaults:  func(t, _ *catalog.Description) { t.Details.Columns[0].Default = "1" },
		catalog.AspectIndexes:   func(t, _ *catalog.Description) { t.Details.Indexes = []catalog.Index{{Name: "i"}} },
		catalog.AspectTriggers:  func(t, _ *catalog.Description) { t.Details.Triggers = []catalog.Trigger{{Name: "g"}} },
		catalog.AspectOptions:   func(t, _ *catalog.Description) { t.Details.Options = []catalog.Option{{Name: "server"}} },
		catalog.AspectConstraints: func(t, _ *catalog.Description) {
			*t = fake.Referring(*t, "id", ref("u"))
			t.Details.PrimaryKey, t.Details.Constraints = []string{"id"}, []catalog.Constraint{{Name: "c"}}
		},
	} {
		t.Run(string(aspect), func(t *testing.T) {
			full, other := table("t", "id"), table("u")
			reveal(&full, &other)
			whole, narrow := snapshottest.Of(t, "shop", table("u"), full, other), without(t, aspect, table("u"), table("t", "id"))
			second := "\n? database shop, on the second side: " + string(aspect) + " may be missing: no grant"
			first := strings.Replace(second, "second", "first", 1)
			want(t, compare(t, diff.Targets, whole, narrow), second)
			want(t, compare(t, diff.Versions, narrow, whole), first)
			want(t, compare(t, diff.Versions, narrow, narrow), first+second)
			dialecttest.Equal(t, "changes of a revoke", snapshottest.Must(metacache.Changes(whole, narrow)), nil)
			dialecttest.Equal(t, "changes of a grant", snapshottest.Must(metacache.Changes(narrow, whole)), nil)

			migrated := without(t, aspect, table("u"), table("t", "id", "new"))
			want(t, compare(t, diff.Targets, whole, migrated), "\n~ table public.t\n    + column new integer"+second)
			dialecttest.Equal(t, "changes of a migration", snapshottest.Must(metacache.Changes(whole, migrated)),
				[]metacache.Change{{Scope: catalog.ObjectScope(ref("t")), Type: metacache.Changed}})
		})
	}
}

func TestWhatOnlyTheNarrowSideHasIsADifference(t *testing.T) {
	want(t, compare(t, diff.Targets, snapshottest.Of(t, "shop", table("t")), without(t, catalog.AspectRelations, table("t"), table("u"))), `
+ table public.u
? database shop, on the second side: tables and views may be missing: no grant`)
}

func TestWhatHidesNothingOfADatabaseLeavesItsDiffWhole(t *testing.T) {
	for _, aspect := range []catalog.Aspect{catalog.AspectMarkers, catalog.AspectDatabases} {
		want(t, compare(t, diff.Targets, snapshottest.Of(t, "shop", table("t")), without(t, aspect, table("t"))), "")
	}
}

func TestADatabaseThatMayBeHiddenIsNotDropped(t *testing.T) {
	server := fake.New("")
	server.Drop(catalog.DatabaseScope(""))
	server.Put(in("a", table("t")))
	server.Withhold("a", catalog.Withholding{Aspect: catalog.AspectDatabases, Cause: "no grant"})
	whole, narrow := snapshottest.Of(t, "", in("a", table("t")), in("b", table("t"))), snapshottest.Read(t, server)
	want(t, compare(t, diff.Versions, whole, narrow), "\n? database a, on the second side: other databases may be missing: no grant")
	dialecttest.Equal(t, "changes", snapshottest.Must(metacache.Changes(whole, narrow)), nil)
}

func TestColumnsThatBothSidesSeeAreCompared(t *testing.T) {
	some := func(columns ...string) catalog.Description {
		object := table("t", columns...)
		object.Details.Options = []catalog.Option{{Name: catalog.Withheld}}
		return object
	}
	const second = "\n? table public.t, on the second side: this user may not see all of it"
	retyped := some("id")
	retyped.Details.Columns[0].Type = "text"
	want(t, versions(t, table("t", "id", "salary"), retyped), "\n~ table public.t\n    ~ column id\n        ~ type: integer → text"+second)
	want(t, versions(t, some("id", "salary"), some("id", "name")), strings.Replace(second, "second", "first", 1)+second)

	none := some()
	none.Details.Error = "this user may not see its columns"
	want(t, versions(t, table("t", "id"), none), second)
	dialecttest.Equal(t, "changes", snapshottest.Must(metacache.Changes(snapshottest.Of(t, "shop", table("t", "id")), snapshottest.Of(t, "shop", none))), nil)
}

func TestAWithheldObjectIsUnknownEvenOnEqualPagesAndABrokenOneIsNot(t *testing.T) {
	withheld, broken := table("t", "id"), table("t")
	withheld.Details.Options, broken.Details.Error = []catalog.Option{{Name: catalog.Withheld}}, "no such table"
	const second = "\n? table public.t, on the second side: this user may not see all of it"
	want(t, versions(t, withheld, withheld), strings.Replace(second, "second", "first", 1)+second)
	want(t, versions(t, broken, broken), "")
}
