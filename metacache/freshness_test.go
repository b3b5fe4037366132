package metacache_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/metacache"
)

func TestASnapshotIsFreshForTheTTLThenStaleThenExpired(t *testing.T) {
	s := complete(shopObjects()...)
	for age, want := range map[time.Duration]metacache.Freshness{
		0: metacache.Fresh, ttl - 1: metacache.Fresh, ttl: metacache.Stale, 2*ttl - 1: metacache.Stale, 2 * ttl: metacache.Expired,
		-time.Second: metacache.Fresh, -time.Hour: metacache.Stale,
	} {
		now := noon.Add(age)
		if got := s.Freshness(now, ttl); got != want {
			t.Errorf("at %v: %v, want %v", age, got, want)
		}
		if rebuilds := s.Database("shop").RebuildReason(now, ttl, "1") == metacache.TTLPassed; rebuilds == (want == metacache.Fresh) {
			t.Errorf("at %v: rebuilds is %v", age, rebuilds)
		}
		if shown := s.WithoutExpired(now, ttl).Complete(); shown == (want == metacache.Expired) {
			t.Errorf("at %v: shown at start is %v", age, shown)
		}
	}
}

func TestBadRelationshipsLeaveTheRestFresh(t *testing.T) {
	s := complete(shopObjects()...)
	s = s.With(s.Database("shop").WithLinksStatus(metacache.LinksFailed, "timeout"))
	if s.Freshness(noon, ttl) != metacache.Fresh || !s.Complete() {
		t.Error("a failed slice spoiled the snapshot")
	}
}

func TestChangesAreWhatADumpWouldShow(t *testing.T) {
	withView := func(change func(*catalog.Description)) *metacache.Snapshot {
		view := fake.Object(big, "id")
		view.Details.Definition = "SELECT 1"
		change(&view)
		return complete(fake.Object(orders), view)
	}
	before := withView(func(*catalog.Description) {})
	changed := []metacache.Change{{Scope: catalog.ObjectScope(big), Type: metacache.Changed}}
	for name, test := range map[string]struct {
		after *metacache.Snapshot
		want  []metacache.Change
	}{
		"an estimate":  {withView(func(d *catalog.Description) { d.Object.Rows = 9 }), nil},
		"blocked text": {withView(func(d *catalog.Description) { d.Details.Definition, d.Details.Blocked = "", true }), nil},
		"a checkpoint": {listed("public"), nil},
		"a comment":    {withView(func(d *catalog.Description) { d.Object.Comment = "new" }), changed},
		"a definition": {withView(func(d *catalog.Description) { d.Details.Definition = "SELECT 2" }), changed},
		"a dependency": {withView(func(d *catalog.Description) { d.Links.Uses = []catalog.Relation{orders.Relation()} }), changed},
		"a move": {withView(func(d *catalog.Description) { d.Object.Ref = recent }), []metacache.Change{
			{Scope: catalog.SchemaScope("shop", "ops"), Type: metacache.Added},
			{Scope: catalog.ObjectScope(recent), Type: metacache.Added},
			{Scope: catalog.ObjectScope(big), Type: metacache.Dropped},
		}},
	} {
		if diff := cmp.Diff(test.want, must(metacache.Changes(before, test.after))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
