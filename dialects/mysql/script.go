package mysql

import (
	"schematree/dialects"
	"schematree/dialects/catalog"
)

// DatabaseSteps implements dialects.Scripter.
func (Dialect) DatabaseSteps([]catalog.Schema) dialects.Steps {
	return dialects.Steps{}
}

// Steps implements dialects.Scripter.
func (d Dialect) Steps(object catalog.Description) dialects.Steps {
	return dialects.Steps{Create: d.DDL(object)}
}
