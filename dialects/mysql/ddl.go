package mysql

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

const notShown = "-- The server did not show this definition."

// DDL implements dialects.Dialect. Like the server's own, it names the object
// without its database. It is written for the mysql client.
func (Dialect) DDL(object catalog.Description) string {
	details := &object.Details
	var statements []string
	switch kind := object.Object.Ref.Kind; {
	case kind == catalog.Table && details.Definition == "" && len(details.Columns) > 0:
		statements = []string{createTable(&object) + ";"}
		if _, isPartial := details.Option(catalog.Withheld); isPartial {
			statements[0] = notShown + " These are only the parts that this user may see.\n" + statements[0]
		}
	case kind.IsRoutine() || details.Definition == "":
		statements = []string{program(details.Definition)}
	default:
		statements = []string{details.Definition + ";"}
	}
	if kind := object.Object.Ref.Kind; kind == catalog.Table && slices.ContainsFunc(details.Columns, hasFixedTime) {
		statements[0] = "SET @time_zone = @@time_zone, time_zone = '+00:00';\n" + statements[0] + "\nSET time_zone = @time_zone;"
	}
	for _, trigger := range details.Triggers {
		statements = append(statements, program(trigger.Definition))
	}
	return strings.Join(statements, "\n\n") + "\n"
}

// hasFixedTime reports whether a column's default is a moment, which is read in UTC.
func hasFixedTime(column catalog.Column) bool {
	return baseType(column.Type) == "timestamp" && strings.HasPrefix(column.Default, "'") && !strings.HasPrefix(column.Default, "'0000-")
}

// program ends a statement whose body was typed by a person, and may be hidden.
func program(text string) string {
	switch {
	case text == "":
		return notShown
	case strings.ContainsAny(text, ";#") || strings.Contains(text, "--"):
		return "DELIMITER ;;\n" + text + "\n;;\nDELIMITER ;"
	default:
		return text + ";"
	}
}

// createTable renders a table that information_schema describes in full.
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
	return text + " (" + strings.Join(parts, ", ") + ")" + commentClause(index.Comment)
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
