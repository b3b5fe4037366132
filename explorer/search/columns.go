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
	c, distinct := &columns{}, newColumnInterner()
	byOwner := make([][]uint32, len(o.list))
	named, owner := newPartsBuilder(), uint32(0)
	err := d.ScanColumnNames(func(row *metacache.ColumnNames) error {
		if err := o.advanceTo(&owner, row.Ref); err != nil {
			return err
		}
		if err := d.ScanPartNames(row, func(name metacache.PartName) { named.add(owner, name) }); err != nil {
			return err
		}
		byOwner[owner] = make([]uint32, len(row.Columns))
		for position, name := range row.Columns {
			byOwner[owner][position] = distinct.place(name)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	c.list = slices.Clone(distinct.list)
	c.names, c.types, c.comments = distinct.names.dictionary(), distinct.types.dictionary(), distinct.comments.dictionary()
	c.nested, c.parts = indexNested(&c.types), named.built()
	c.invert(byOwner)
	return c, nil
}

// columnInterner numbers distinct columns.
type columnInterner struct {
	list                   []column
	names, types, comments *interner
	places                 map[column]uint32
	// first holds, by its name, the first column that had it. Most later ones equal it, which saves hashing them.
	first []uint32
}

func newColumnInterner() *columnInterner {
	return &columnInterner{names: newInterner(), types: newInterner(), comments: newInterner(), places: map[column]uint32{}}
}

func (n *columnInterner) place(c *metacache.ColumnName) uint32 {
	name := n.names.id(c.Name)
	if int(name) > len(n.first) {
		n.first = append(n.first, uint32(len(n.list)))
		n.list = append(n.list, column{name, n.types.id(c.Type), n.comments.id(c.Comment)})
	}
	if name > 0 {
		if place := n.first[name-1]; n.types.is(n.list[place].dataType, c.Type) && n.comments.is(n.list[place].comment, c.Comment) {
			return place
		}
	}
	return placeIn(&n.list, n.places, column{name, n.types.id(c.Type), n.comments.id(c.Comment)})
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
