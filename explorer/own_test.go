package explorer_test

import (
	"fmt"
	"os"
	"testing"
	"testing/synctest"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/explorer/diff"
	"schematree/explorer/lookup"
	"schematree/metacache"
)

var (
	crypto = catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "crypto"}
	geo    = catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "geo"}
	// namesake is in the schema named "", as MySQL's tables are.
	namesake = catalog.Ref{Database: "shop", Kind: catalog.Table, Name: "crypto"}
)

func extension(ref catalog.Ref, version string) catalog.Description {
	object := fake.Object(ref)
	object.Details.Definition = version
	return object
}

func TestObjectsOfNoSchemaAreRefreshedStoredAndKeptInHistory(t *testing.T) {
	for _, noMarkers := range []bool{false, true} {
		inWorld(t, func(t *testing.T, w *world) {
			w.NoMarkers = noMarkers
			w.Put(extension(crypto, "1"))
			want(t, "schemas", w.cached().offline().State().Snapshot.Database("shop").SchemaNames(), []string{"ops", "public"})

			w.Put(extension(crypto, "2"), extension(geo, "1"))
			want(t, "changes", w.refresh().Changes, []metacache.Change{
				{Scope: catalog.ObjectScope(crypto), Type: metacache.Changed}, {Scope: catalog.ObjectScope(geo), Type: metacache.Added},
			})
			if !noMarkers {
				want(t, "details read", w.described(), []catalog.Ref{crypto, geo})
			}
			w.Drop(catalog.ObjectScope(crypto))
			w.refresh()
			c := w.offline()
			w.wantCurrent(c.State().Snapshot)
			want(t, "exact", c.State().Snapshot.IsExact(), true)
			want(t, "history", c.History()[2].Changes, []metacache.Tally{{Noun: "extension", Type: metacache.Dropped, Count: 1}})
		})
	}
}

func TestTheSchemaWithoutANameDoesNotHoldObjectsOfNoSchema(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Put(extension(crypto, "1"), fake.Object(namesake, "id"))
		c := w.start()
		want(t, "its groups", len(c.State().Snapshot.Database("shop").Schema("").Groups), 1)

		w.Put(extension(crypto, "2"))
		must(0, (<-c.Reread(catalog.SchemaScope("shop", ""))).Err)
		want(t, "after its reread", must(c.State().Snapshot.Details(crypto)).Definition, "1")
		must(0, c.Invalidate(t.Context(), "shop", ""))
		want(t, "after its invalidation", must(c.State().Snapshot.Details(crypto)).Definition, "1")

		w.Drop(catalog.SchemaScope("shop", ""))
		w.wantCurrent(w.refresh().Snapshot)
		want(t, "after its drop", must(w.offline().State().Snapshot.Details(crypto)).Definition, "2")
	})
}

func TestRereadingObjectsOfNoSchemaTouchesNothingElse(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Put(extension(crypto, "1"), extension(geo, "1"), fake.Object(namesake, "id"))
		c := w.start()
		w.TakeCalls()
		must(0, (<-c.Reread(catalog.ObjectScope(geo))).Err)
		want(t, "one object", w.described(), []catalog.Ref{geo})
		w.Drop(catalog.ObjectScope(geo))
		must(0, (<-c.Reread(catalog.GroupScope("shop", "", catalog.Extension))).Err)
		want(t, "the group", w.described(), []catalog.Ref{crypto})
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestObjectsOfNoSchemaPassSchemaFiltersAndAreDescribedOnDemand(t *testing.T) {
	inLazyWorld(t, func(t *testing.T, w *world) {
		w.source.Filter = explorer.SchemaFilter{Include: []string{"absent"}}
		w.Put(extension(crypto, "1"), extension(geo, "1"))
		c := w.start()
		want(t, "listed", must(c.State().Snapshot.Database("shop").Refs()), []catalog.Ref{crypto, geo})
		c.Prioritize(catalog.ObjectScope(geo))
		synctest.Wait()
		want(t, "details read", w.described(), []catalog.Ref{geo})
		want(t, "definition", must(c.State().Snapshot.Details(geo)).Definition, "1")
	})
}

func TestANameMeansAnObjectOfNoSchemaOnlyIfNoSchemaHasIt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Put(extension(crypto, "1"), extension(geo, "1"), fake.Object(namesake), extension(audits.Relation().As(catalog.Type), ""))
		w.Put(extension(catalog.Ref{Database: "shop", Kind: catalog.Extension, Name: "audits"}, "1"))
		snapshot := w.refresh().Snapshot
		for typed, refs := range map[string][]catalog.Ref{
			"geo": {geo}, "shop..geo": {geo}, "public.geo": nil, `"".geo`: nil,
			"crypto": {namesake}, "audits": {audits, audits.Relation().As(catalog.Type)},
		} {
			var got []catalog.Ref
			for _, object := range must(lookup.Catalog{Snapshot: snapshot, Policy: w.Policy}.Resolve(must(w.Policy.ParseName(typed)))) {
				got = append(got, object.Ref)
			}
			want(t, typed, got, refs)
		}
	})
}

func TestAKindThatAStoredSnapshotPredatesIsUnknownThere(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		must(0, os.CopyFS(w.dir, os.DirFS("../testdata/cache")))
		old := w.offline().State().Snapshot
		w.Put(everyField())
		w.Put(extension(geo, "1"))
		result := must(diff.Targets(t.Context(), diff.Options{Traits: w.Traits()}, old, w.refresh().Snapshot))
		want(t, "lines", fmt.Sprint(result.Lines()), "[? database shop, on the first side: the release that read it did not look for extensions]")
	})
}

func TestAnUnknownKindSurvivesTheCache(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		w.Kinds = append(w.Kinds, "row_filter")
		w.Put(extension(orders.Relation().As("row_filter"), "id > 0"))
		w.wantCurrent(w.cached().offline().State().Snapshot)
	})
}
