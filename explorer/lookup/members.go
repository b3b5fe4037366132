package lookup

import (
	"maps"
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Members returns the members of an extension, in a list for each kind. Partitions are left to their parents.
func (c Catalog) Members(extension catalog.Ref) (groups [][]*catalog.Object, err error) {
	members, err := c.Snapshot.Members(extension)
	byKind := map[catalog.Kind][]*catalog.Object{}
	for _, member := range members {
		if metacache.IsMember(member) {
			byKind[member.Ref.Kind] = append(byKind[member.Ref.Kind], member)
		}
	}
	for _, kind := range slices.Concat(catalog.ShippedKinds(), slices.Sorted(maps.Keys(byKind))) {
		if group := byKind[kind]; group != nil {
			groups = append(groups, group)
			delete(byKind, kind)
		}
	}
	return groups, err
}

// InheritedByTitle heads the tables that inherit from a table. They are known only once their details are read.
func (c Catalog) InheritedByTitle(parent catalog.Ref) string {
	if objects, described := c.Snapshot.Database(parent.Database).Size(); described < objects {
		return "Inherited by, of the tables read"
	}
	return "Inherited by"
}
