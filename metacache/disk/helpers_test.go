package disk

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"schematree/dialects/catalog"
	_ "schematree/dialects/dialecttest/fake" // It readies the compressor for synctest.
	"schematree/metacache"
)

var (
	shop   = Identity{Dialect: "fake", Host: "db.example", Port: 5432, Database: "shop", Owner: "reader"}
	orders = catalog.Ref{Database: "shop", Schema: "public", Kind: catalog.Table, Name: "orders"}
	noon   = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// cache is a directory with a clock, on which each call of process stands for another program.
type cache struct {
	t       *testing.T
	dir     string
	elapsed atomic.Int64
}

func newCache(t *testing.T) *cache {
	return &cache{t: t, dir: filepath.Join(t.TempDir(), "cache")}
}

func (c *cache) process() *Store {
	return NewStore(c.dir, func() time.Time { return noon.Add(time.Duration(c.elapsed.Load())) })
}

func (c *cache) slot() *Slot {
	return c.process().Slot(shop, Label{Name: "shop"})
}

func (c *cache) pass(duration time.Duration) {
	c.elapsed.Add(int64(duration))
}

func (c *cache) acquire(slot *Slot) *Lease {
	c.t.Helper()
	lease, err := slot.Acquire(c.t.Context())
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(lease.Release)
	return lease
}

// snapshotWith is a complete snapshot whose one table has the given column and row estimate.
func snapshotWith(column string, rows int64) *metacache.Snapshot {
	s := metacache.New(false).SetDatabases([]catalog.Database{{Name: "shop", Current: true}})
	d := must(s.Database("shop").SetSchemas(catalog.Schemas{All: []catalog.Schema{{Name: "public"}}}))
	d, refs, err := d.MergeObjects(metacache.Listing{
		Selection: catalog.Selection{Database: "shop", Schemas: []string{"public"}},
		Objects:   []catalog.Object{{Ref: orders, Rows: rows}}, Lists: metacache.BothLists,
	}, nil)
	d = must(must(d, err).FillDetails(metacache.Reading{Asked: refs, Found: []catalog.Details{{Ref: orders, Columns: []catalog.Column{{Name: column}}}}}))
	return s.With(must(d.Finish(noon).SetVersionIfCurrent(&metacache.MarkerTree{})))
}

func commitOn(lease *Lease, generation uint64, snapshot *metacache.Snapshot) error {
	_, err := lease.Commit(context.Background(), Commit{Snapshot: snapshot, Generation: generation, KeepVersions: 3})
	return err
}

func tryStore(slot *Slot, snapshot *metacache.Snapshot) error {
	lease, err := slot.Acquire(context.Background())
	if err != nil {
		return err
	}
	defer lease.Release()
	return commitOn(lease, slot.Head().Generation, snapshot)
}

func (c *cache) store(column string) {
	c.t.Helper()
	if err := tryStore(c.slot(), snapshotWith(column, 0)); err != nil {
		c.t.Fatal(err)
	}
}

func columnOf(snapshot *metacache.Snapshot, err error) (string, error) {
	if snapshot == nil {
		return "", err
	}
	described, err := snapshot.Describe(orders)
	if err != nil {
		return "", err
	}
	return described.Details.Columns[0].Name, nil
}

// column is what a process that starts now finds: "" if nothing.
func (c *cache) column() (string, error) {
	snapshot, _, err := c.slot().Load(metacache.New(false), nil)
	return columnOf(snapshot, err)
}

func (c *cache) want(column string) {
	c.t.Helper()
	if got, err := c.column(); got != column || err != nil {
		c.t.Errorf("the cache has %q (%v), want %q", got, err, column)
	}
}
