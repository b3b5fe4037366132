package duckdb

import (
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// DDL implements dialects.Dialect.
func (Dialect) DDL(object catalog.Description) string {
	return stepsOf(&object, sqltext.Tokenize(policy, object.Details.Definition)).String()
}

// stepsOf creates an object, given the tokens of its definition.
func stepsOf(object *catalog.Description, tokens sqltext.Tokens) dialects.Steps {
	ref, details := object.Object.Ref, &object.Details
	definition, columns, noun := details.Definition, details.Columns, strings.ToUpper(ref.Kind.Noun())
	qualifier := qualifierOf(tokens, definition)
	switch start, hasStart := details.Option(optionStart); {
	case ref.Kind == catalog.Table:
		definition = oneItemPerLine(tokens, definition)
	case ref.Kind == catalog.Macro:
		noun = macroNoun(details.Returns != "")
	case ref.Kind == catalog.View && details.Error != "":
		// A broken view can be created only without binding, and then has no columns to comment on.
		as := tokens.At(tokens.Index("as")).Start
		definition, columns = definition[:as]+"WITH (DEFER_BINDING) "+definition[as:], nil
	case hasStart:
		definition += " START " + start
	}

	// The engine may refuse a comment once something depends on the object.
	name := qualifier + policy.Quote(ref.Name)
	create := []string{definition, commentOn(noun+" "+name, object.Object.Comment)}
	if comment, hasTwin := details.Option(optionTwinComment); hasTwin {
		create = append(create, commentOn(macroNoun(details.Returns == "")+" "+name, comment))
	}
	for _, column := range columns {
		if column.Comment != "" {
			create = append(create, commentOn("COLUMN "+name+"."+policy.Quote(column.Name), column.Comment))
		}
	}
	var alter []string
	for _, index := range details.Indexes {
		alter = append(alter, index.Definition, commentOn("INDEX "+qualifier+policy.Quote(index.Name), index.Comment))
	}
	for _, trigger := range details.Triggers {
		alter = append(alter, trigger.Definition)
	}
	return dialects.Steps{Create: sqltext.Script(create...), Alter: sqltext.Script(alter...)}
}

// commentOn is no statement if there is no comment.
func commentOn(what, comment string) string {
	if comment == "" {
		return ""
	}
	return "COMMENT ON " + what + " IS " + sqltext.Literal(comment)
}

func macroNoun(returnsTable bool) string {
	if returnsTable {
		return "MACRO TABLE"
	}
	return "MACRO"
}

// nameIndex is where the name begins in a CREATE statement.
func nameIndex(statement sqltext.Tokens) int {
	if statement.At(1).Is("secure") {
		return 3
	}
	return 2
}

// headLength counts the tokens of a CREATE statement up to the end of its object's name.
func headLength(statement sqltext.Tokens) int {
	end := nameIndex(statement) + 1
	for statement.At(end).Is(".") {
		end += 2
	}
	return min(end, len(statement))
}

// qualifierOf returns what a CREATE statement has before its object's own name, such as "east.".
func qualifierOf(statement sqltext.Tokens, text string) string {
	return statement[:max(headLength(statement)-1, 0)].From(nameIndex(statement)).Source(text)
}

// oneItemPerLine lays out a CREATE TABLE, which the engine prints on one line.
func oneItemPerLine(tokens sqltext.Tokens, statement string) string {
	definitions, _ := tokens.Group()
	if len(definitions) == 0 {
		return statement
	}
	var lines []string
	for definition := range definitions.Items() {
		lines = append(lines, "    "+definition.Source(statement))
	}
	head := strings.TrimRight(statement[:definitions[0].Start], "( ")
	return head + " (\n" + strings.Join(lines, ",\n") + "\n" + statement[definitions[len(definitions)-1].End():]
}
