package search

import (
	"context"
	"slices"

	"schematree/metacache"
)

// columns holds each distinct column of one database once, with the objects that have it.
type columns struct {
	list                   []column
	names, types, comments dictionary
	// The occurrences of list[i] are starts[i] to starts[i+1] of owners and positions.
	starts    []uint32
	owners    []uint32
	positions []uint16
	// nested holds what some of the types spell out.
	nested map[textID][]nested
	// parts are stored with the columns, and so indexed with them.
	parts parts
}

type column struct {
	name, dataType, comment textID
}

func indexColumns(ctx context.Context, d *metacache.Database, o *objects) (*columns, error) {
	c := &columns{}
	names, types, comments := newInterner(), newInterner(), newInterner()
	places := map[column]uint32{}
	// Neighbours share the pointers of equal columns, which saves hashing three texts.
	recent := map[*metacache.ColumnName]uint32{}
	const mostRecent = 1 << 12
	byOwner := make([][]uint32, len(o.list))
	named, owner := newPartsBuilder(), uint32(0)
	err := d.ScanColumnNames(func(row *metacache.ColumnNames) error {
		if err := o.advanceTo(&owner, row.Ref); err != nil {
			return err
		}
		if err := d.ScanPartNames(row, func(name metacache.PartName) { named.add(owner, name) }); err != nil {
			return err
		}
		if len(recent) > mostRecent {
			clear(recent)
		}
		byOwner[owner] = make([]uint32, len(row.Columns))
		for position, name := range row.Columns {
			place, known := recent[name]
			if !known {
				place = placeIn(&c.list, places, column{names.id(name.Name), types.id(name.Type), comments.id(name.Comment)})
				recent[name] = place
			}
			byOwner[owner][position] = place
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	c.list, c.names, c.types, c.comments = slices.Clone(c.list), names.dictionary(), types.dictionary(), comments.dictionary()
	c.nested, c.parts = indexNested(&c.types), named.built()
	c.invert(byOwner)
	return c, nil
}

// invert turns the columns of each object into the objects of each column.
func (c *columns) invert(byOwner [][]uint32) {
	c.starts = make([]uint32, len(c.list)+1)
	for _, places := range byOwner {
		for _, place := range places {
			c.starts[place+1]++
		}
	}
	for i := range c.list {
		c.starts[i+1] += c.starts[i]
	}
	total := c.starts[len(c.list)]
	c.owners, c.positions = make([]uint32, total), make([]uint16, total)
	next := slices.Clone(c.starts)
	for owner, places := range byOwner {
		for position, place := range places {
			c.owners[next[place]], c.positions[next[place]] = uint32(owner), uint16(position)
			next[place]++
		}
	}
}
