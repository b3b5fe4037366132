package explorer_test

import (
	"os"
	"testing"
	"time"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/search"
	"schematree/metacache"
)

// everyField is what testdata/cache holds as its second version, beside the
// world's own objects. Neither may change: the cache stands for those that users have.
func everyField() catalog.Description {
	other := orders.Relation()
	return catalog.Description{
		Object: catalog.Object{Ref: table("Every \"field\" 在"), Comment: "one\ntwo", Parent: &other, Rows: 1200},
		Details: catalog.Details{
			Columns: []catalog.Column{{
				Name: "n", Type: "int", Nullable: true, Default: "0", Identity: catalog.IdentityAlways, Generated: "1 + 1",
				Stored: true, Collation: "C", Comment: "column", Extra: "extra", Inherited: true,
			}},
			PrimaryKey:  []string{"n"},
			Constraints: []catalog.Constraint{{Name: "c", Kind: catalog.Check, Columns: []string{"n"}, Definition: "CHECK (n > 0)", Comment: "check", Inherited: true}},
			Indexes: []catalog.Index{{
				Name: "i", Parts: []catalog.IndexPart{{Column: "n", Descending: true}, {Expression: "n % 2"}}, Include: []string{"m"}, Unique: true,
				Primary: true, Method: "btree", Predicate: "n > 1", Definition: "CREATE INDEX", Comment: "index", Implied: true, Invalid: true,
			}},
			Triggers:   []catalog.Trigger{{Name: "t", Fires: "after insert", Definition: "CREATE TRIGGER", Disabled: true, Comment: "trigger", Inherited: true}},
			Definition: "CREATE TABLE", Labels: []string{"low"}, Returns: "text", PartitionKey: "LIST (n)", PartitionBound: "DEFAULT",
			DistributionKey: []string{"n"}, Inherits: []catalog.Relation{other}, Options: []catalog.Option{{Name: "server", Value: "far"}}, Error: "broken",
		},
		Links: catalog.Links{
			ForeignKeys: []catalog.ForeignKey{{
				Name: "k", Columns: []string{"n"}, Target: other, TargetColumns: []string{"id"}, OnDelete: catalog.SetNull, OnUpdate: catalog.Cascade,
				OnDeleteColumns: []string{"n"}, Deferrable: true, Deferred: true, MatchFull: true, NotValid: true, NotEnforced: true, Period: true, Comment: "key",
			}},
			Uses: []catalog.Relation{big.Relation()},
		},
	}
}

func TestACacheOfFormat1OpensWholeAndCanBeBuiltOn(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		must(0, os.CopyFS(w.dir, os.DirFS("../testdata/cache")))
		c := w.offline()
		history := c.History()
		w.wantCurrent(must(c.Version(history[0])))
		want(t, "the second version's changes", history[1].Changes, []metacache.Tally{{Noun: "table", Type: metacache.Added, Count: 1}})

		w.Put(everyField())
		snapshot := c.State().Snapshot
		w.wantCurrent(snapshot)
		want(t, "keys to orders", len(must(snapshot.Incoming(orders)).ReferencedBy), 2)
		want(t, "found by name", must(snapshot.Relation(big.Relation())).Ref, big)
		wantParts := func(snapshot *metacache.Snapshot) {
			parts := must(must(search.Build(t.Context(), snapshot, nil)).Search(t.Context(), "kind:check,index,trigger,label every.", 0))
			want(t, "named parts", parts.Total, 4)
		}
		wantParts(snapshot)
		want(t, "the saved place", string(c.SavedView()), "place")
		want(t, "listed", w.store().List()[0].Label.Name, "shop")

		pass(time.Hour)
		w.Put(fake.Object(orders, "altered"))
		w.wantCurrent(w.refresh().Snapshot)
		wantParts(w.offline().State().Snapshot)
		want(t, "versions", len(c.History()), 3)
	})
}
