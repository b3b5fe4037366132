package sqlite

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/filedb"
)

// resolveNames turns names as they were typed into the catalog's spellings, and
// points each key that names no columns at its target's primary key.
func resolveNames(objects []*catalog.Description) {
	byName := make(objectsByName, len(objects))
	for _, object := range objects {
		byName[catalog.Lower(object.Object.Ref.Name)] = object
	}
	indexed := map[*catalog.Description]filedb.Columns{}
	columnsOf := func(object *catalog.Description) filedb.Columns {
		if indexed[object] == nil {
			indexed[object] = filedb.IndexColumns(object.Details.Columns)
		}
		return indexed[object]
	}
	for _, object := range objects {
		for _, index := range object.Details.Indexes {
			columnsOf(object).RespellParts(index.Parts)
		}
		for i := range object.Links.ForeignKeys {
			key := &object.Links.ForeignKeys[i]
			if target := byName.find(key.Target.Name); target != nil {
				key.Target = target.Object.Ref.Relation()
				columnsOf(target).Respell(key.TargetColumns)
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
