package disk

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"schematree/metacache"
)

const (
	soundTarget = "postgres://reader@db.example:5432/shop?environment=secrets&sslkey=/my%20key"
	leakyTarget = "postgres://reader@db.example:5432/shop?application_name=password%3Ds3cret&environment=secrets&sslkey=/my%20key"
)

// storeAsEarlierRelease commits versions under a label, and leaves no word that labels were checked.
func (c *cache) storeAsEarlierRelease(identity Identity, label Label, columns ...string) {
	slot := c.process().Slot(identity, label)
	lease := c.acquire(slot)
	defer lease.Release()
	for _, column := range columns {
		must(0, commitOn(lease, 0, snapshotWith(column, 0)))
	}
	x := slot.store.readIndex()
	entry := x.Connections[slot.id]
	x.Connections[slot.id] = indexEntry{Manifest: entry.Manifest, Fence: entry.Fence, Summary: entry.Summary}
	must(0, slot.store.writeIndex(x))
}

func (c *cache) wantNoSecretOnDisk() {
	c.t.Helper()
	records := fmt.Sprint(c.process().readIndex())
	for _, path := range must(filepath.Glob(c.dir + "/*/*/*" + manifestSuffix)) {
		records += fmt.Sprint(must(readRecord[manifest](path)).Summary)
	}
	if strings.Contains(records, "s3cret") {
		c.t.Errorf("the cache holds %s", records)
	}
}

func TestAPasswordInAnOldLabelIsNotListed(t *testing.T) {
	c := newCache(t)
	c.storeAsEarlierRelease(shop, Label{Target: leakyTarget}, "a")
	if got := c.process().List()[0].Label.Target; got != soundTarget {
		t.Errorf("listed %s", got)
	}
}

func TestAPasswordInOldLabelsLeavesTheDiskAndTheHistoryStays(t *testing.T) {
	for name, write := range map[string]func(*cache){
		"a lease of its own": func(c *cache) { c.acquire(c.slot()) },
		"another's commit": func(c *cache) {
			must(0, tryStore(c.process().Slot(Identity{File: "/other"}, Label{}), snapshotWith("x", 0)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCache(t)
			c.storeAsEarlierRelease(shop, Label{Target: leakyTarget}, "a", "b", "c")
			write(c)
			c.wantNoSecretOnDisk()
			var columns string
			for _, version := range c.slot().History() {
				columns += must(columnOf(c.slot().LoadVersion(version, metacache.New(false))))
			}
			if columns != "abc" {
				t.Errorf("the history is %q", columns)
			}
		})
	}
}

func TestAPasswordInAnOldIdentityIsNotListed(t *testing.T) {
	c, identity := newCache(t), shop
	identity.Session = "-c app.jwt_secret=s3cret"
	c.storeAsEarlierRelease(identity, Label{Name: "shop", Target: "postgres://reader@db.example:5432/shop?options=-c%20app.jwt_secret%3Ds3cret"}, "a")
	if listed := c.process().List(); len(listed) != 1 || listed[0].ID != identity.ID() || strings.Contains(fmt.Sprint(listed), "s3cret") {
		t.Errorf("listed %v", listed)
	}
}
