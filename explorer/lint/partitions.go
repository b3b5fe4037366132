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
	byRule map[Rule][]Finding
	shared map[partitionFlaw]*repeats
}

type partitionFlaw struct {
	root     catalog.Ref
	rule     Rule
	likeness string
}

// repeats counts the other partitions that have the finding at a place in its rule's list.
type repeats struct {
	place, others int
	latest        catalog.Ref
}

func (c *collector) add(on *subject, finding Finding, likeness string) {
	findings := c.byRule[finding.Rule]
	if on.root != on.ref {
		flaw := partitionFlaw{on.root, finding.Rule, likeness}
		if first := c.shared[flaw]; first == nil {
			c.shared[flaw] = &repeats{place: len(findings), latest: on.ref}
		} else if findings[first.place].Ref != on.ref {
			if first.latest != on.ref {
				first.others, first.latest = first.others+1, on.ref
			}
			return
		}
	}
	c.byRule[finding.Rule] = append(findings, finding)
}

func (c *collector) groups() (groups []Group) {
	for flaw, first := range c.shared {
		if finding := &c.byRule[flaw.rule][first.place]; first.others > 0 {
			finding.Message += "; likewise in " + display.Count(first.others, "other partition") + " of " + display.ShortName(flaw.root.Relation(), finding.Ref)
		}
	}
	for _, rule := range Rules() {
		if findings := c.byRule[rule]; len(findings) > 0 {
			groups = append(groups, Group{rule, findings})
		}
	}
	return groups
}
