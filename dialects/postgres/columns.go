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
	// storage is as in attribute.
	storage byte
}

// attribute is what is known of a column besides its catalog.Column. It is zero for a dropped one.
type attribute struct {
	typ       *columnType
	collation oid
	generated bool
	// storage is a letter of pg_attribute.attstorage, or zero for the usual one.
	storage byte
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
	if number > int64(len(o.Columns)) {
		return
	}
	if number < 1 {
		name := row.text()
		row.values = row.values[len(row.values)-1:]
		o.securedColumn(name).acl = row.inner().acl()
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
	storage := row.char()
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
	c.Stored = generated == 's'
	o.attributes[number-1] = attribute{typ: typ, collation: key.collation, generated: generated != 0, storage: storage}
	if unusual := row.inner(); unusual != nil {
		o.securedColumn(c.Name).acl = unusual.acl()
		c.Extra = wrap("OPTIONS (", unusual.text(), ")")
		for _, name := range []catalog.OptionName{optionColumnCompression, optionColumnStatistics, optionColumnParameters} {
			o.addPartOption(name, c.Name, unusual.text())
		}
	}
}

// securedColumn returns a column's entry in secured, which it adds if need be.
func (o *object) securedColumn(name string) *secured {
	i := slices.IndexFunc(o.secured, func(s secured) bool { return s.column == name })
	if i < 0 {
		i, o.secured = len(o.secured), append(o.secured, secured{securable: securableColumn, owner: o.secured[0].owner, column: name})
	}
	return &o.secured[i]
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
			typ.name, typ.collation, typ.storage = row.text(), row.text(), row.char()
		}
	},
		numberArray(keys, func(k typeKey) int64 { return int64(k.id) }),
		numberArray(keys, func(k typeKey) int64 { return int64(k.modifier) }),
		numberArray(keys, func(k typeKey) int64 { return int64(k.collation) }))
}

func (o *object) lostAType() bool {
	return slices.ContainsFunc(o.attributes, func(a attribute) bool { return a.typ != nil && a.typ.name == "" })
}

var storageWords = map[byte]string{0: "EXTENDED", 'p': "PLAIN", 'e': "EXTERNAL", 'm': "MAIN"}

// finishColumns names the types, and closes the gaps of dropped columns.
func (o *object) finishColumns() {
	kept := 0
	for i, a := range o.attributes {
		if a.typ != nil {
			o.Columns[i].Type, o.Columns[i].Collation = a.typ.name, a.typ.collation
			if a.storage != a.typ.storage && o.Ref.Kind != catalog.View && !isType(o.Ref.Kind) {
				o.addPartOption(optionColumnStorage, o.Columns[i].Name, storageWords[a.storage])
			}
			o.Columns[kept] = o.Columns[i]
			kept++
		}
	}
	o.Columns = o.Columns[:kept]
	if kept == 0 {
		o.Columns = nil
	}
}
