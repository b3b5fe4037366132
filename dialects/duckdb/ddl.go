package duckdb

import (
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// DDL implements dialects.Dialect.
func (Dialect) DDL(object catalog.Description) string {
	details, kind := object.Details, object.Object.Ref.Kind
	statements := []string{details.Definition}
	if kind == catalog.Table {
		statements[0] = oneItemPerLine(details.Definition)
	}
	for _, index := range details.Indexes {
		statements = append(statements, index.Definition)
	}
	for _, trigger := range details.Triggers {
		statements = append(statements, trigger.Definition)
	}

	comment := func(what, text string) {
		if text != "" {
			statements = append(statements, "COMMENT ON "+what+" IS "+sqltext.Literal(text))
		}
	}
	qualifier := qualifierOf(details.Definition)
	name, noun := qualifier+policy.Quote(object.Object.Ref.Name), strings.ToUpper(kind.Noun())
	if kind == catalog.Macro && details.Returns != "" {
		noun += " TABLE"
	}
	comment(noun+" "+name, object.Object.Comment)
	for _, column := range details.Columns {
		comment("COLUMN "+name+"."+policy.Quote(column.Name), column.Comment)
	}
	for _, index := range details.Indexes {
		comment("INDEX "+qualifier+policy.Quote(index.Name), index.Comment)
	}
	return strings.Join(statements, ";\n\n") + ";\n"
}

// qualifierOf returns what a CREATE statement has before its object's own name, such as "east.".
func qualifierOf(statement string) string {
	name := sqltext.Tokenize(policy, statement).From(2)
	end := 0
	for name.At(end + 1).Is(".") {
		end += 2
	}
	return name[:end].Source(statement)
}

// oneItemPerLine lays out a CREATE TABLE, which the engine prints on one line.
func oneItemPerLine(statement string) string {
	definitions, _ := sqltext.Tokenize(policy, statement).Group()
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
