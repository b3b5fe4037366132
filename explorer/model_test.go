package explorer_test

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer"
	"schematree/metacache"
)

// model is the naive cache: a list of objects, copied whole from the server.
// It runs beside two explorers that share a directory.
type model struct {
	*world
	explorers [2]*explorer.Connection
	// cached is what both must show, once they have followed each other.
	cached []catalog.Description
	readAt time.Time
}

var (
	anySchema = rapid.SampledFrom([]string{"public", "ops", "OPS", ""})
	anyRef    = rapid.Custom(func(t *rapid.T) catalog.Ref {
		ref := catalog.Ref{
			Database: "shop", Schema: anySchema.Draw(t, "schema"),
			Kind: rapid.SampledFrom([]catalog.Kind{catalog.Table, catalog.View, catalog.Function, catalog.Extension}).Draw(t, "kind"),
			Name: rapid.SampledFrom([]string{"orders", "Orders", "big", "x"}).Draw(t, "name"),
		}
		if ref.Kind.IsDatabaseLevel() {
			ref.Schema = ""
		}
		return ref
	})
)

func (m *model) pick(t *rapid.T) *explorer.Connection {
	return m.explorers[rapid.IntRange(0, 1).Draw(t, "explorer")]
}

func (m *model) alter(t *rapid.T) {
	ref := anyRef.Draw(t, "ref")
	object := fake.Object(ref, rapid.SampledFrom([]string{"a", "b"}).Draw(t, "column"))
	switch rapid.IntRange(0, 3).Draw(t, "change") {
	case 0:
		m.Drop(catalog.ObjectScope(ref))
	case 1:
		if ref.Kind.IsRelation() {
			object = fake.Referring(object, "a", anyRef.Draw(t, "target"))
		}
		fallthrough
	default:
		m.Put(object)
	}
}

// checked is the model's side of a check: all is current, and a full read is due by age.
func (m *model) checked(full bool) {
	m.cached = m.Contents("shop")
	if full || metacache.FreshnessAt(m.readAt, m.now(), ttl) != metacache.Fresh {
		m.readAt = m.now()
	}
}

func (m *model) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"":      m.verify,
		"alter": m.alter,
		"check": func(t *rapid.T) {
			m.pick(t).Check()
			m.checked(false)
		},
		"rebuild": func(t *rapid.T) {
			m.pick(t).Rebuild()
			m.checked(true)
		},
		"restart": func(t *rapid.T) {
			i := rapid.IntRange(0, 1).Draw(t, "explorer")
			m.explorers[i].Close()
			m.explorers[i] = m.start()
			m.checked(false)
		},
		"clock jump": func(t *rapid.T) {
			m.jump(rapid.SampledFrom([]time.Duration{time.Hour, 13 * time.Hour, 25 * time.Hour, -5 * time.Hour}).Draw(t, "by"))
		},
		"outage": func(t *rapid.T) {
			c := m.pick(t)
			m.Fail(errors.New("disk error on the server"), rapid.SampledFrom([]fake.Method{fake.Open, fake.ReadMarkers, fake.Details}).Draw(t, "at"))
			c.Rebuild()
			synctest.Wait()
			m.SetHook(nil)
			m.verify(t)
			c.Rebuild()
			m.checked(true)
		},
		"reread": m.reread,
		"invalidate": func(t *rapid.T) {
			c, schema := m.pick(t), anySchema.Draw(t, "schema")
			must(0, c.Invalidate(context.Background(), "shop", schema))
			if slices.ContainsFunc(must(contents(m.offline().State().Snapshot, "shop")), func(o catalog.Description) bool {
				return catalog.HolderScope(o.Object.Ref) == catalog.SchemaScope("shop", schema)
			}) {
				t.Fatalf("%s is still on disk", schema)
			}
			c.Check()
			m.checked(false)
		},
		"late reply": func(t *rapid.T) {
			c := m.pick(t)
			release := m.stall(first(rapid.SampledFrom([]fake.Method{fake.ReadMarkers, fake.Details, fake.Links}).Draw(t, "late")))
			c.Rebuild()
			synctest.Wait()
			m.alter(t)
			if rapid.Bool().Draw(t, "clear") {
				must(0, m.store().ClearAll(context.Background()))
				pass(time.Second)
			}
			release()
			if m.NoMarkers {
				// Nothing tells of a change during the read.
				c.Check()
			}
			m.checked(true)
		},
		"cancelled rebuild": func(t *rapid.T) {
			c := m.pick(t)
			m.stall(is(rapid.SampledFrom([]fake.Method{fake.Open, fake.ReadMarkers}).Draw(t, "at")))
			c.Rebuild()
			synctest.Wait()
			c.Cancel()
			synctest.Wait()
			m.SetHook(nil)
		},
		"clear": func(*rapid.T) {
			must(0, m.store().ClearAll(context.Background()))
			m.checked(true)
		},
	}
}

func (m *model) reread(t *rapid.T) {
	c, ref := m.pick(t), anyRef.Draw(t, "ref")
	scope := rapid.SampledFrom([]catalog.Scope{
		catalog.ObjectScope(ref), catalog.GroupScope("shop", ref.Schema, ref.Kind), catalog.SchemaScope("shop", ref.Schema),
	}).Draw(t, "scope")
	if c.State().Snapshot.Database("shop").HolderOf(scope.Ref) == nil {
		t.Skip("the schema is not in the tree")
	}
	c.Reread(scope)
	if metacache.FreshnessAt(m.readAt, m.now(), ttl) == metacache.Expired {
		m.checked(true)
		return
	}
	inside := func(o catalog.Description) bool {
		r := o.Object.Ref
		return slices.Contains([]catalog.Scope{catalog.ObjectScope(r), catalog.GroupScope("shop", r.Schema, r.Kind), catalog.HolderScope(r)}, scope)
	}
	m.cached = append(slices.DeleteFunc(m.cached, inside), slices.DeleteFunc(m.Contents("shop"), func(o catalog.Description) bool { return !inside(o) })...)
	slices.SortFunc(m.cached, func(a, b catalog.Description) int { return catalog.CompareRefs(a.Object.Ref, b.Object.Ref) })
}

func (m *model) verify(t *rapid.T) {
	pass(3 * time.Second)
	for i, c := range append(m.explorers[:], m.offline()) {
		snapshot := c.State().Snapshot
		if got := must(contents(snapshot, "shop")); len(got)+len(m.cached) > 0 && !reflect.DeepEqual(got, m.cached) {
			t.Fatalf("process %d shows\n%+v\nwant\n%+v", i, got, m.cached)
		}
		if !snapshot.Complete() || snapshot.ReadAt().Sub(m.readAt).Abs() > 3*time.Second {
			t.Fatalf("process %d was read at %v, want %v", i, snapshot.ReadAt(), m.readAt)
		}
	}
}

func TestTwoExplorersAgreeWithANaiveModel(t *testing.T) {
	root := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			m := &model{world: newWorld(t, must(os.MkdirTemp(root, "")))}
			m.Batch, m.NoMarkers = 3, rapid.Bool().Draw(t, "no markers")
			m.explorers = [2]*explorer.Connection{m.start(), m.start()}
			m.checked(true)
			t.Repeat(m.actions())
		})
	})
}
