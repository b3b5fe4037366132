package display

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// Column is the wording of one column. All of it is safe to print.
type Column struct {
	Name, Type string
	Keys       Keys
	// Targets are where its foreign keys lead: "→ customers.id".
	Targets []string
	// Notes are the rest of its definition: "identity", "= 'new'", "null".
	Notes   []string
	Comment string
}

// Keys says which keys a column is part of.
type Keys struct {
	Primary, Foreign bool
	// Unique is set only if the column is unique by itself, and not as the primary key.
	Unique bool
}

// String is the column's badges: "PK", "FK", "UQ", "PK FK" or nothing.
func (k Keys) String() string {
	return strings.Join(words{}.add(k.Primary, "PK").add(k.Foreign, "FK").add(k.Unique, "UQ"), " ")
}

// Remarks is the targets and the notes on one line.
func (c Column) Remarks() string {
	return strings.Join(slices.Concat(c.Targets, c.Notes), ", ")
}

// Columns words every column of an object, in order. Links may be empty.
func Columns(details *catalog.Details, links catalog.Links) []Column {
	columns := make([]Column, len(details.Columns))
	byName := make(map[string]*Column, len(columns))
	for i := range columns {
		c := &details.Columns[i]
		columns[i] = Column{Name: Line(c.Name), Type: Line(c.Type), Notes: ColumnNotes(c), Comment: Inline(c.Comment)}
		byName[c.Name] = &columns[i]
	}
	for _, key := range details.UniqueKeys() {
		if column := byName[key[0]]; column != nil && len(key) == 1 {
			column.Keys.Unique = !slices.Equal(details.PrimaryKey, key)
		}
	}
	for _, name := range details.PrimaryKey {
		if column := byName[name]; column != nil {
			column.Keys.Primary = true
		}
	}
	for _, key := range links.ForeignKeys {
		for i, name := range key.Columns {
			target := "→ " + ShortName(key.Target, links.Ref)
			if i < len(key.TargetColumns) {
				target += "." + Line(key.TargetColumns[i])
			}
			if column := byName[name]; column != nil && !slices.Contains(column.Targets, target) {
				column.Keys.Foreign, column.Targets = true, append(column.Targets, target)
			}
		}
	}
	return columns
}

// ColumnNotes is what a column's definition says beyond its name and type.
func ColumnNotes(c *catalog.Column) []string {
	identity := "identity"
	if c.Identity == catalog.AutoIncrement {
		identity = string(c.Identity)
	}
	return words{}.
		add(c.Identity != "", identity).
		addText("= ", c.Default).
		addText("generated as ", c.Generated).
		add(c.Nullable, "null").
		addText("collate ", c.Collation).
		addText("", c.Extra).
		add(c.Inherited, "inherited")
}
