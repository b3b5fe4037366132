package filedb

import "schematree/dialects/catalog"

// Columns finds a table's columns without regard to case.
type Columns map[string]*catalog.Column

// IndexColumns makes the index of a table's columns.
func IndexColumns(columns []catalog.Column) Columns {
	byName := make(Columns, len(columns))
	for i := range columns {
		byName[catalog.Lower(columns[i].Name)] = &columns[i]
	}
	return byName
}

// Find returns a column, or nil.
func (c Columns) Find(name string) *catalog.Column { return c[catalog.Lower(name)] }

// respell gives typed names the spelling of the columns that they mean.
func (c Columns) respell(names []string) {
	for i, name := range names {
		if column := c.Find(name); column != nil {
			names[i] = column.Name
		}
	}
}

// respellParts is respell for an index. A word that is no column is a constant, such as NULL.
func (c Columns) respellParts(parts []catalog.IndexPart) {
	for i, part := range parts {
		if part.Expression != "" {
			continue
		}
		if column := c.Find(part.Column); column != nil {
			parts[i].Column = column.Name
		} else {
			parts[i].Column, parts[i].Expression = "", part.Column
		}
	}
}
