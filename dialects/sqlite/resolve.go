package sqlite

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/filedb"
)

// columnsByName finds a table's columns without regard to case.
type columnsByName map[string]*catalog.Column

func indexColumns(columns []catalog.Column) columnsByName {
	byName := make(columnsByName, len(columns))
	for i := range columns {
		byName[catalog.Lower(columns[i].Name)] = &columns[i]
	}
	return byName
}

func (c columnsByName) find(name string) *catalog.Column { return c[catalog.Lower(name)] }

// respell gives names the spelling of the columns that they mean.
func (c columnsByName) respell(names []string) {
	for i, name := range names {
		if column := c.find(name); column != nil {
			names[i] = column.Name
		}
	}
}

// resolveNames turns names as they were typed into the catalog's spellings, and
// points each key that names no columns at its target's primary key.
func resolveNames(objects []*catalog.Description) {
	byName := make(objectsByName, len(objects))
	for _, object := range objects {
		byName[catalog.Lower(object.Object.Ref.Name)] = object
	}
	indexed := map[*catalog.Description]columnsByName{}
	columnsOf := func(object *catalog.Description) columnsByName {
		if indexed[object] == nil {
			indexed[object] = indexColumns(object.Details.Columns)
		}
		return indexed[object]
	}
	for _, object := range objects {
		for _, index := range object.Details.Indexes {
			resolveParts(index.Parts, columnsOf(object))
		}
		for i := range object.Links.ForeignKeys {
			key := &object.Links.ForeignKeys[i]
			if target := byName.find(key.Target.Name); target != nil {
				key.Target = target.Object.Ref.Relation()
				columnsOf(target).respell(key.TargetColumns)
				if key.TargetColumns == nil && len(target.Details.PrimaryKey) == len(key.Columns) {
					key.TargetColumns = target.Details.PrimaryKey
				}
			}
		}
		for i, use := range object.Links.Uses {
			if target := byName.find(use.Name); target != nil {
				object.Links.Uses[i] = target.Object.Ref.Relation()
			}
		}
		object.Links.Uses = slices.DeleteFunc(object.Links.Uses, func(use catalog.Relation) bool {
			return byName.find(use.Name) == nil && system.HasTable(use.Name)
		})
		filedb.Sort(object)
	}
}

func resolveParts(parts []catalog.IndexPart, columns columnsByName) {
	for i, part := range parts {
		if part.Expression != "" {
			continue
		}
		if column := columns.find(part.Column); column != nil {
			parts[i].Column = column.Name
		} else {
			// A constant, such as NULL.
			parts[i].Column, parts[i].Expression = "", part.Column
		}
	}
}
