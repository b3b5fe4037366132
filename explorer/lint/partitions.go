package lint

import (
	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// deepestPartition bounds a walk through a cache that holds a loop, from the middle of a migration.
const deepestPartition = 32

// rootOf returns the table that an object is a partition of at any depth, or else the
// object. It is nil for a virtual table's shadow, and where a parent is not listed.
func (r *run) rootOf(object *catalog.Object) *catalog.Object {
	for range deepestPartition {
		if object == nil || object.Parent == nil {
			return object
		}
		var err error
		object, err = r.Snapshot.Object(object.Parent.As(catalog.Table))
		r.note(err)
	}
	return nil
}

// lacksSomewhere reports whether a table certainly lacks something, and if it is partitioned, one of its partitions does too.
func (r *run) lacksSomewhere(table *catalog.Details, has func(*catalog.Details) bool, depth int) bool {
	if table == nil || table.Blocked || depth > deepestPartition || has(table) {
		return false
	}
	if table.PartitionKey == "" {
		return true
	}
	partitions, err := r.Snapshot.Children(table.Ref)
	r.note(err)
	for _, partition := range partitions {
		if partition.Ref.Kind == catalog.Table && r.lacksSomewhere(r.detailsOf(partition.Ref), has, depth+1) {
			return true
		}
	}
	return len(partitions) == 0 && r.db.Complete()
}

// collector gathers findings, and keeps only the first of those that partitions of one table share.
type collector struct {
	byRule map[Rule][]*entry
	shared map[partitionFlaw]*repeats
}

type partitionFlaw struct {
	root     catalog.Ref
	rule     Rule
	likeness string
}

// repeats counts the other partitions that have a finding.
type repeats struct {
	entry         *entry
	others        int
	first, latest catalog.Ref
}

func (c *collector) add(on *subject, finding Finding, likeness string) {
	added := entryOf(finding)
	if on.root != on.ref {
		flaw := partitionFlaw{on.root, finding.Rule, likeness}
		if seen := c.shared[flaw]; seen == nil {
			c.shared[flaw] = &repeats{entry: added, first: on.ref, latest: on.ref}
		} else if seen.first != on.ref {
			if seen.latest != on.ref {
				seen.others, seen.latest = seen.others+1, on.ref
			}
			return
		}
	}
	c.byRule[finding.Rule] = append(c.byRule[finding.Rule], added)
}

func (c *collector) groups() (groups []Group) {
	for flaw, seen := range c.shared {
		if seen.others > 0 {
			seen.entry.message += "; likewise in " + display.Count(seen.others, "other partition") + " of " + display.ShortName(flaw.root.Relation(), seen.first)
		}
	}
	for _, rule := range Rules() {
		if findings := c.byRule[rule]; len(findings) > 0 {
			groups = append(groups, Group{rule, findings})
		}
	}
	return groups
}
