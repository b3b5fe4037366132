package metacache

import (
	"slices"

	"schematree/dialects/catalog"
)

// WithOwnKinds records which of a reader's kinds belong to the database itself.
// If those are not the ones recorded before, its own objects are yet to be listed.
func (d *Database) WithOwnKinds(all []catalog.Kind) *Database {
	own := slices.DeleteFunc(slices.Clone(all), func(kind catalog.Kind) bool { return !kind.IsDatabaseLevel() })
	if slices.Equal(own, d.OwnKinds) {
		return d
	}
	next := d.edited()
	next.OwnKinds, next.Own.Loaded = own, 0
	return next
}

// WithCoverage records what the reader looks for.
func (d *Database) WithCoverage(coverage catalog.Coverage) *Database {
	next := d.clone()
	next.Coverage = coverage
	return next
}

// IsOwn reports whether ref is, or would be, among the database's own objects.
func (d *Database) IsOwn(ref catalog.Ref) bool {
	return ref.Schema == "" && slices.Contains(d.OwnKinds, ref.Kind)
}

// HolderOf returns the schema that lists ref, or Own. It is nil if the database has no place for ref.
func (d *Database) HolderOf(ref catalog.Ref) *Schema {
	switch {
	case d.IsOwn(ref):
		return &d.Own
	case ref.Kind.IsDatabaseLevel():
		return nil
	default:
		return d.Schema(ref.Schema)
	}
}

// HasListedOwn reports whether the database's own objects of a kind are known.
func (d *Database) HasListedOwn(kind catalog.Kind) bool {
	return slices.Contains(d.OwnKinds, kind) && d.Own.HasLoaded(kind)
}

// LacksOwnList reports whether the database may have objects of its own that are yet to be listed.
func (d *Database) LacksOwnList() bool {
	return len(d.OwnKinds) > 0 && d.Own.Loaded != BothLists
}

// OwnListing is the listing, not yet read, that covers all the database's own objects.
func (d *Database) OwnListing() Listing {
	return Listing{Selection: catalog.Selection{Database: d.Name, Kinds: d.OwnKinds}, Lists: BothLists}
}
