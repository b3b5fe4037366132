package generate

import (
	"fmt"
	"iter"
	"strings"
)

// Engine is a flavour of SQL. Only PostgreSQL takes shapes of several schemas.
type Engine int

// The engines.
const (
	Postgres Engine = iota
	SQLite
	DuckDB
	MariaDB
	engines
)

func (e Engine) String() string {
	return [engines]string{"postgres", "sqlite", "duckdb", "mariadb"}[e]
}

// tablesPerScript keeps a transaction within the locks that PostgreSQL has by default.
const tablesPerScript = 100

// Scripts yields the SQL that creates the catalog in an empty database, a transaction's worth at a time.
func (c Catalog) Scripts(engine Engine) iter.Seq[string] {
	return func(yield func(string) bool) {
		for schema := range c.Schemas {
			for first := 0; first < c.Tables; first += tablesPerScript {
				var script strings.Builder
				if engine == Postgres {
					fmt.Fprintf(&script, "CREATE SCHEMA IF NOT EXISTS %[1]s;\nSET search_path = %[1]s;\n", c.Schema(schema))
				}
				for i := first; i < min(first+tablesPerScript, c.Tables); i++ {
					table := c.Table(schema, i)
					table.write(&script, engine)
					if i*c.Views/c.Tables != (i+1)*c.Views/c.Tables {
						table.writeView(&script)
					}
				}
				if !yield(script.String()) {
					return
				}
			}
		}
	}
}

func (t Table) write(script *strings.Builder, engine Engine) {
	var after []string
	// comment returns what goes in the CREATE statement itself.
	comment := func(object, text, assign string) string {
		switch {
		case text == "" || engine == SQLite:
		case engine == MariaDB:
			return " COMMENT" + assign + "'" + text + "'"
		default:
			after = append(after, "COMMENT ON "+object+" IS '"+text+"'")
		}
		return ""
	}
	id := "id " + bigint.types[engine]
	if t.identity {
		id += [engines]string{Postgres: " GENERATED ALWAYS AS IDENTITY", MariaDB: " AUTO_INCREMENT"}[engine]
	}
	parts := []string{id + " PRIMARY KEY"}
	for _, c := range t.columns {
		part := c.name + " " + c.kind.types[engine]
		if c.required {
			part += " NOT NULL"
		}
		if c.preset {
			part += " DEFAULT " + c.kind.preset
		}
		parts = append(parts, part+comment("COLUMN "+t.Name+"."+c.name, c.comment, " "))
	}
	if !t.keyless {
		parts = append(parts, "FOREIGN KEY ("+t.Key+") REFERENCES "+t.Parent+" (id)")
	}
	fmt.Fprintf(script, "CREATE TABLE %s (\n  %s\n)%s;\n", t.Name, strings.Join(parts, ",\n  "), comment("TABLE "+t.Name, t.Comment, "="))
	if t.indexed != "" {
		after = append(after, fmt.Sprintf("CREATE INDEX %s_idx ON %[1]s (%s)", t.Name, t.indexed))
	}
	for _, statement := range after {
		script.WriteString(statement + ";\n")
	}
}

func (t Table) writeView(script *strings.Builder) {
	fmt.Fprintf(script, "CREATE VIEW v_%s AS SELECT t.id, t.%s, t.%s, t.%s, p.id AS parent FROM %[1]s t JOIN %[5]s p ON p.id = t.%[6]s WHERE t.id > 0;\n",
		t.Name, t.columns[2].name, t.columns[3].name, t.columns[4].name, t.Parent, t.Key)
}
