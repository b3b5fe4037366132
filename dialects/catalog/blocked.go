package catalog

import (
	"cmp"
	"slices"
	"time"
)

// IsUnread reports whether a lock kept everything from being read, and nothing stands in for it.
func (d *Details) IsUnread() bool {
	return d.BlockedWhole && len(d.Columns) == 0 && d.Definition == "" && d.Error == ""
}

// WithTextOf returns d with the SQL text that a lock left empty taken from the
// parts of the same name in other. If the lock left everything empty, all is taken.
// Details that are not blocked, or have been given all before, stay as they are.
func (d Details) WithTextOf(other *Details) Details {
	if d.IsUnread() {
		all := *other
		all.Ref, all.Marker, all.Blocked, all.BlockedWhole, all.TextFrom = d.Ref, d.Marker, true, true, d.TextFrom
		return all
	}
	if !d.Blocked || d.BlockedWhole {
		return d
	}
	d.Definition = cmp.Or(d.Definition, other.Definition)
	d.PartitionKey = cmp.Or(d.PartitionKey, other.PartitionKey)
	d.PartitionBound = cmp.Or(d.PartitionBound, other.PartitionBound)
	d.Columns = fillByName(d.Columns, other.Columns, func(c *Column) string { return c.Name }, func(c, from *Column) {
		c.Default = cmp.Or(c.Default, from.Default)
		c.Generated = cmp.Or(c.Generated, from.Generated)
	})
	d.Constraints = fillByName(d.Constraints, other.Constraints, func(c *Constraint) string { return c.Name }, func(c, from *Constraint) {
		c.Definition = cmp.Or(c.Definition, from.Definition)
	})
	d.Triggers = fillByName(d.Triggers, other.Triggers, func(t *Trigger) string { return t.Name }, func(t, from *Trigger) {
		if t.Definition == "" {
			t.Definition, t.Owner, t.Options = from.Definition, from.Owner, from.Options
		}
	})
	d.Policies = fillByName(d.Policies, other.Policies, func(p *RowPolicy) string { return p.Name }, func(p, from *RowPolicy) {
		p.Using, p.Check = cmp.Or(p.Using, from.Using), cmp.Or(p.Check, from.Check)
	})
	d.Rules = fillByName(d.Rules, other.Rules, func(r *Rule) string { return r.Name }, func(r, from *Rule) {
		r.Definition = cmp.Or(r.Definition, from.Definition)
	})
	d.Indexes = fillByName(d.Indexes, other.Indexes, func(i *Index) string { return i.Name }, fillIndex)
	d.Options = fillByName(d.Options, other.Options, func(o *Option) string { return string(o.Name) }, func(o, from *Option) {
		o.Value = cmp.Or(o.Value, from.Value)
	})
	return d
}

// Comparable returns a and b without the differences that a lock alone explains,
// and with the grants that the schema states, in one order.
func Comparable(a, b *Details) (Details, Details) {
	x, y := a.WithTextOf(b), b.WithTextOf(a)
	x.Blocked, x.BlockedWhole, x.TextFrom = false, false, time.Time{}
	y.Blocked, y.BlockedWhole, y.TextFrom = false, false, time.Time{}
	x.Permissions, y.Permissions = x.Stated().Sorted(), y.Stated().Sorted()
	return x, y
}

func fillIndex(index, from *Index) {
	index.Definition = cmp.Or(index.Definition, from.Definition)
	index.Predicate = cmp.Or(index.Predicate, from.Predicate)
	index.Parts = slices.Clone(index.Parts)
	for i := range min(len(index.Parts), len(from.Parts)) {
		if part := &index.Parts[i]; part.Column == "" {
			part.Expression = cmp.Or(part.Expression, from.Parts[i].Expression)
		}
	}
}

func fillByName[T any](parts, others []T, name func(*T) string, fill func(part, from *T)) []T {
	byName := make(map[string]*T, len(others))
	for i := range others {
		byName[name(&others[i])] = &others[i]
	}
	parts = slices.Clone(parts)
	for i := range parts {
		if from, ok := byName[name(&parts[i])]; ok {
			fill(&parts[i], from)
		}
	}
	return parts
}
