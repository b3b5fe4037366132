package relations

import (
	"slices"

	"schematree/metacache"
)

// keyShape is what a table's columns say of one of its keys. While they are
// not loaded, the key passes for a mandatory one that many rows may share.
type keyShape struct {
	optional bool
	// oneToOne says that no two rows refer to the same one.
	oneToOne bool
	// inherited says that the columns come from a table that this one inherits from.
	inherited bool
}

// tableShape is what a table's columns say of it as a way between two tables that it refers to.
type tableShape struct {
	// isLinkTable says that it is there to pair the rows of others.
	isLinkTable bool
	width       int
}

// mostLinkExtras leaves a link table room for an id and two timestamps.
const mostLinkExtras = 3

func (n *linkNode) setShapes(columns *metacache.ColumnNames) {
	unique := columns.UniqueKeys()
	// keysInside counts, for each unique key, the foreign keys that are part of it.
	keysInside := make([]int, len(unique))
	n.width = len(columns.Columns)
	extras := n.width
	for i := range n.outgoing {
		l := &n.outgoing[i]
		if !isJoinable(l.key) {
			continue
		}
		places := make([]int, len(l.key.Columns))
		for j, name := range l.key.Columns {
			places[j] = columns.Place(name)
			l.optional = l.optional || columns.Is(places[j], metacache.Nullable) && !columns.Is(places[j], metacache.InPrimaryKey)
			l.inherited = l.inherited || columns.Is(places[j], metacache.Inherited) && n.object.Parent == nil
		}
		extras -= len(places)
		for j, key := range unique {
			l.oneToOne = l.oneToOne || !l.key.Period && isSubset(key, places)
			if isSubset(places, key) {
				keysInside[j]++
			}
		}
	}
	n.isLinkTable = extras <= mostLinkExtras || slices.ContainsFunc(keysInside, func(count int) bool { return count > 1 })
}

func isSubset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(item T) bool { return !slices.Contains(whole, item) })
}
