package sqlite

import (
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// DDL implements dialects.Dialect.
func (Dialect) DDL(object catalog.Description) string {
	return dialects.Steps{Create: sqltext.Script(object.Details.Definition), Alter: indexesAndTriggers(&object.Details)}.String()
}

// DatabaseSteps implements dialects.Scripter.
func (Dialect) DatabaseSteps([]catalog.Schema) dialects.Steps {
	return dialects.Steps{}
}

// Steps implements dialects.Scripter. The engine looks up the names in keys and views
// only when they are used, so that cycles and broken views replay as they are.
func (Dialect) Steps(object catalog.Description) dialects.Steps {
	steps := dialects.Steps{Alter: indexesAndTriggers(&object.Details)}
	if object.Object.Parent != nil {
		// A shadow table comes with its virtual table.
		return steps
	}
	definition, uses := object.Details.Definition, object.Links.Uses
	switch object.Object.Ref.Kind {
	case catalog.Table:
		if mayBeShadow(object.Object.Ref.Name, definition) {
			definition = createTable + "IF NOT EXISTS " + strings.TrimPrefix(definition, createTable)
		}
	case catalog.VirtualTable:
		// FTS4 takes its columns from the table that holds its content.
		if content, _ := moduleArgument(moduleOf(sqltext.Tokenize(policy, definition)), "content"); content != "" {
			uses = []catalog.Relation{relationNamed(content)}
		}
	}
	steps.Create = sqltext.Script(definition)
	for _, use := range uses {
		steps.Needs = append(steps.Needs, dialects.Need{Name: use, Kinds: kinds})
	}
	return steps
}

// createTable is how the engine begins the text of every table, however that was typed.
const createTable = "CREATE TABLE "

// mayBeShadow reports whether a module that we do not know may have made a table, and
// so will make it again. Modules quote the names of theirs, which end in a suffix.
func mayBeShadow(name, definition string) bool {
	return strings.Contains(name, "_") && (strings.HasPrefix(definition, createTable+`"`) || strings.HasPrefix(definition, createTable+"'"))
}

func indexesAndTriggers(details *catalog.Details) string {
	var statements []string
	for _, index := range details.Indexes {
		if !index.Implied {
			statements = append(statements, index.Definition)
		}
	}
	for _, trigger := range details.Triggers {
		statements = append(statements, trigger.Definition)
	}
	return sqltext.Script(statements...)
}
