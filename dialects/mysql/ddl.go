package mysql

import (
	"slices"
	"strconv"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

const notShown = "-- The server did not show this definition."

// DDL implements dialects.Dialect. Like the server's own, it names the object
// without its database. It is written for the mysql client.
func (Dialect) DDL(object catalog.Description) string {
	return stepsOf(&object, inUTF8).String()
}

func stepsOf(object *catalog.Description, encode encoder) (steps dialects.Steps) {
	ref, details := object.Object.Ref, &object.Details
	switch {
	case ref.Kind == catalog.Table && (details.Definition != "" || len(details.Columns) > 0):
		steps.Create = tableStatements(object)
	case ref.Kind == catalog.View:
		steps.Create = program{withoutDatabase(details.Definition, ref.Database), details.Owner, details.Options}.statements(encode)
	default:
		steps.Create = program{details.Definition, details.Owner, details.Options}.statements(encode)
	}
	// A new trigger fires after those that exist, so they need no FOLLOWS.
	var triggers []string
	for _, trigger := range details.Triggers {
		triggers = append(triggers, program{unqualifiedTrigger(trigger.Definition), trigger.Owner, trigger.Options}.statements(encode))
	}
	steps.Alter = strings.Join(triggers, "\n")
	return steps
}

func tableStatements(table *catalog.Description) string {
	text := table.Details.Definition
	if text == "" {
		text = createTable(table)
		if table.Details.IsWithheld() {
			text = notShown + " These are only the parts that this user may see.\n" + text
		}
	}
	text = withoutDatabase(text, table.Object.Ref.Database) + ";\n"
	columns, _ := table.Details.Option(noDefault)
	for column := range sqltext.Tokenize(policy, columns).Items() {
		text += "ALTER TABLE " + policy.AlwaysQuote(table.Object.Ref.Name) + " ALTER " + column.Source(columns) + " DROP DEFAULT;\n"
	}
	if slices.ContainsFunc(table.Details.Columns, hasFixedTime) {
		return under([]catalog.Option{{Name: timeZone, Value: "+00:00"}}, text)
	}
	return text
}

// hasFixedTime reports whether a column's default is a moment, which is read in UTC.
func hasFixedTime(column catalog.Column) bool {
	return baseType(column.Type) == "timestamp" && strings.HasPrefix(column.Default, "'") && !strings.HasPrefix(column.Default, "'0000-")
}

// createTable renders a table that its parts describe in full.
func createTable(table *catalog.Description) string {
	var clauses []string
	for _, column := range table.Details.Columns {
		clauses = append(clauses, columnClause(column))
	}
	for _, index := range table.Details.Indexes {
		clauses = append(clauses, indexClause(index))
	}
	for _, key := range table.Links.ForeignKeys {
		clauses = append(clauses, keyClause(key, table.Object.Ref.Database))
	}
	engine, _ := table.Details.Option(engineOption)
	collation, _ := table.Details.Option(collationOption)
	return "CREATE TABLE " + policy.AlwaysQuote(table.Object.Ref.Name) + " (\n  " + strings.Join(clauses, ",\n  ") + "\n)" +
		optional(" ENGINE=", engine) + optional(" COLLATE=", collation) + commentClause(table.Object.Comment)
}

func columnClause(column catalog.Column) string {
	text := policy.AlwaysQuote(column.Name) + " " + column.Type + optional(" COLLATE ", column.Collation)
	if column.Generated != "" {
		text += " AS (" + column.Generated + ")"
		if column.Stored {
			text += " STORED"
		}
	}
	if !column.Nullable {
		text += " NOT NULL"
	} else if baseType(column.Type) == "timestamp" {
		text += " NULL" // Older servers assume the opposite for this type.
	}
	text += optional(" DEFAULT ", column.Default) + optional(" ", strings.Replace(column.Extra, onUpdate, "ON UPDATE ", 1))
	if column.Identity == catalog.AutoIncrement {
		text += " AUTO_INCREMENT"
	}
	return text + commentClause(column.Comment)
}

func indexClause(index catalog.Index) string {
	parts := make([]string, len(index.Parts))
	for i, part := range index.Parts {
		parts[i] = policy.AlwaysQuote(part.Column)
		if part.Length > 0 {
			parts[i] += "(" + strconv.Itoa(part.Length) + ")"
		}
		if part.Descending {
			parts[i] += " DESC"
		}
	}
	text := "KEY " + policy.AlwaysQuote(index.Name)
	if index.Primary {
		text = "PRIMARY KEY"
	} else if index.Unique {
		text = "UNIQUE " + text
	}
	return text + " (" + strings.Join(parts, ", ") + ")" + optional(" ", index.Extra) + commentClause(index.Comment)
}

func keyClause(key catalog.ForeignKey, database string) string {
	target := policy.AlwaysQuote(key.Target.Name)
	if key.Target.Database != database {
		target = policy.AlwaysQuote(key.Target.Database) + "." + target
	}
	return "CONSTRAINT " + policy.AlwaysQuote(key.Name) + " FOREIGN KEY " + columnList(key.Columns) +
		" REFERENCES " + target + " " + columnList(key.TargetColumns) +
		optional(" ON DELETE ", strings.ToUpper(string(key.OnDelete))) + optional(" ON UPDATE ", strings.ToUpper(string(key.OnUpdate)))
}

func columnList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = policy.AlwaysQuote(name)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

func commentClause(comment string) string {
	if comment == "" {
		return ""
	}
	return " COMMENT " + literal(comment)
}

func optional(keyword, value string) string {
	if value == "" {
		return ""
	}
	return keyword + value
}
