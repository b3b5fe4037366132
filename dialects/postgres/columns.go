package postgres

import (
	"maps"
	"slices"

	"schematree/dialects/catalog"
)

// typeKey is all that decides how a column's type is printed.
type typeKey struct {
	id, collation oid
	modifier      int32
}

// columnType is shared by the columns of one typeKey. Its name is empty once the type is gone.
type columnType struct {
	name, collation string
}

// attribute is what is known of a column besides its catalog.Column. It is zero for a dropped one.
type attribute struct {
	typ       *columnType
	collation oid
	generated bool
}

// columnKey is a column by its number, from 1.
type columnKey struct {
	table  *object
	number int64
}

func (k columnKey) column() *catalog.Column {
	return &k.table.Columns[k.number-1]
}

// has is false for expressions, system columns and dropped columns.
func (o *object) has(number int64) bool {
	return number >= 1 && number <= int64(len(o.attributes)) && o.attributes[number-1].typ != nil
}

func (o *object) columnNames(numbers []int64) []string {
	var names []string
	for _, number := range numbers {
		if o.has(number) {
			names = append(names, o.Columns[number-1].Name)
		}
	}
	return names
}

func (d *detailsRead) scanColumn(o *object, row *row) {
	number := row.int()
	if number < 1 || number > int64(len(o.Columns)) {
		return
	}
	c := &o.Columns[number-1]
	c.Name = row.text()
	key := typeKey{id: row.oid(), modifier: int32(row.int()), collation: row.oid()}
	typ := d.types[key]
	if typ == nil {
		typ = &columnType{}
		d.types[key] = typ
	}
	c.Nullable, c.Inherited = !row.bool(), row.bool()
	identity, generated := row.char(), row.char()
	switch identity {
	case 'a':
		c.Identity = catalog.IdentityAlways
	case 'd':
		c.Identity = catalog.IdentityByDefault
	}
	if c.Identity != "" {
		d.numbered = append(d.numbered, columnKey{o, number})
	}
	c.Stored, c.Extra = generated == 's', row.text()
	o.attributes[number-1] = attribute{typ: typ, collation: key.collation, generated: generated != 0}
}

func scanColumnComment(o *object, row *row) {
	if number := row.int(); o.has(number) {
		o.Columns[number-1].Comment = row.text()
	}
}

func (d *detailsRead) queueColumnTypes(p *pipeline) {
	keys := slices.Collect(maps.Keys(d.types))
	if len(keys) == 0 {
		return
	}
	p.addPrinting(query("column_types"), func(row *row) {
		key := typeKey{id: row.oid(), modifier: int32(row.int()), collation: row.oid()}
		if typ := d.types[key]; typ != nil {
			typ.name, typ.collation = row.text(), row.text()
		}
	},
		numberArray(keys, func(k typeKey) int64 { return int64(k.id) }),
		numberArray(keys, func(k typeKey) int64 { return int64(k.modifier) }),
		numberArray(keys, func(k typeKey) int64 { return int64(k.collation) }))
}

func (o *object) lostAType() bool {
	return slices.ContainsFunc(o.attributes, func(a attribute) bool { return a.typ != nil && a.typ.name == "" })
}

// finishColumns names the types, and closes the gaps of dropped columns.
func (o *object) finishColumns() {
	kept := 0
	for i, a := range o.attributes {
		if a.typ != nil {
			o.Columns[i].Type, o.Columns[i].Collation = a.typ.name, a.typ.collation
			o.Columns[kept] = o.Columns[i]
			kept++
		}
	}
	o.Columns = o.Columns[:kept]
	if kept == 0 {
		o.Columns = nil
	}
}
