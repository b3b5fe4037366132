package mysql

import (
	"database/sql"
	"regexp"
	"strings"

	"schematree/dialects/catalog"
)

// triggerKind is for SHOW CREATE alone: triggers are parts of their tables.
const triggerKind catalog.Kind = "trigger"

// program is a view, routine, package, trigger or event. Each keeps
// the account that it runs as, and the settings of the session that made it.
type program struct {
	// text is the CREATE statement without its DEFINER, which is owner.
	text, owner string
	options     []catalog.Option
}

func showCreate(kind catalog.Kind, name string) string {
	return "SHOW CREATE " + strings.ToUpper(kind.Noun()) + " " + policy.AlwaysQuote(name)
}

// showProgram asks for a program of the current database, whose default collation is given.
func showProgram(kind catalog.Kind, name, defaultCollation string, use func(program)) statement {
	const text catalog.OptionName = ""
	var columns []catalog.OptionName
	switch kind {
	case catalog.View:
		columns = []catalog.OptionName{text, clientCharset, connectionCollation}
	case catalog.Event:
		columns = []catalog.OptionName{sqlMode, timeZone, text, clientCharset, connectionCollation, databaseCollation}
	default:
		columns = []catalog.OptionName{sqlMode, text, clientCharset, connectionCollation, databaseCollation}
	}
	values, dest := make([]sql.NullString, len(columns)), []any{new(any)}
	for i := range values {
		dest = append(dest, &values[i])
	}
	return statement{sql: showCreate(kind, name), dest: dest, row: func() {
		var p program
		for i, column := range columns {
			switch value := values[i].String; {
			case column == text:
				// MySQL keeps the semicolon of a body that came in a batch.
				p.text, p.owner = cutDefiner(strings.TrimSuffix(value, ";"))
			case column != databaseCollation:
				p.options = append(p.options, catalog.Option{Name: column, Value: value})
			case value != defaultCollation:
				// Otherwise, as in a dump, the database's default is no part of the schema.
				p.options = append(p.options, catalog.Option{Name: column, Value: value}, catalog.Option{Name: laterCollation, Value: defaultCollation})
			}
		}
		if p.text != "" {
			use(p)
		}
	}}
}

// accountPart is a user or a host as the server prints it under any sql_mode.
const accountPart = "(`(?:[^`]|``)*`|\"(?:[^\"]|\"\")*\"|[^\\s@]+)"

// opening matches a statement up to where a DEFINER stands, and that clause if it is there.
var opening = regexp.MustCompile(`^(CREATE (?:OR REPLACE )?(?:ALGORITHM=\w+ )?)(?:DEFINER=` + accountPart + `(?:@` + accountPart + `)? )?`)

func cutDefiner(text string) (rest, owner string) {
	match := opening.FindStringSubmatch(text)
	if match == nil || match[2] == "" {
		return text, ""
	}
	return match[1] + text[len(match[0]):], account(unquote(match[2]), unquote(match[3]))
}

// withDefiner leaves a statement without the clause if there is no owner.
func withDefiner(text, owner string) string {
	match := opening.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	if owner != "" {
		owner = "DEFINER=" + owner + " "
	}
	return match[1] + owner + text[len(match[0]):]
}

// account is a user as in SQL. A role of MariaDB has no host.
func account(user, host string) string {
	if host == "" {
		return policy.Quote(user)
	}
	return policy.Quote(user) + "@" + policy.Quote(host)
}

func unquote(name string) string {
	if strings.HasPrefix(name, "`") || strings.HasPrefix(name, `"`) {
		name, _, _ = catalog.CutQuoted(name)
	}
	return name
}
