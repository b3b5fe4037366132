// Package mysql reads MySQL and MariaDB servers.
//
// Each table of information_schema is read once, and the rows are joined here.
// Those tables garble or omit some SQL text, so SHOW CREATE supplies it for the
// objects that have any. Neither server keeps a version of its catalog, so a
// marker is the hash of all that is read of an object.
package mysql

import (
	"embed"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// revision is raised when this package's Go code reads a database differently.
const revision = "3"

//go:embed queries/*.sql
var queries embed.FS

// query returns the embedded statement of the given name.
func query(name string) string {
	text, _ := queries.ReadFile("queries/" + name + ".sql") // The names are constants.
	return strings.TrimSpace(string(text))
}

// The options that objects may have.
const (
	engineOption    catalog.OptionName = "engine"
	collationOption catalog.OptionName = "collation"
)

var policy = catalog.Policy{
	// Where tables differ by case alone, the exact spelling wins.
	Folding:   catalog.IgnoreCase,
	Qualifier: catalog.ByDatabase,
	Quotes:    "`",
	Syntax:    catalog.BackslashEscapes | catalog.HashComments | catalog.FlatComments | catalog.PlainStrings,
	Reserved:  catalog.NewWords(reservedWords),
}

var system = dialects.SystemNames{
	Schemas: []string{"information_schema", "mysql", "performance_schema", "sys"},
	// MariaDB makes up tables such as seq_1_to_10 when they are named.
	TablePrefixes: []string{"dual", "seq_"},
	// The last two are those of a table WITH SYSTEM VERSIONING that declares none.
	Columns: []string{"_rowid", "row_start", "row_end"},
}

// Dialect is MySQL and MariaDB.
type Dialect struct{}

// Traits implements dialects.Dialect.
func (Dialect) Traits() dialects.Traits {
	return dialects.Traits{
		Name:         "mysql",
		Title:        "MySQL",
		Policy:       policy,
		Kinds:        []catalog.Kind{catalog.Table, catalog.View, catalog.Sequence, catalog.Function, catalog.Procedure},
		DefaultKinds: []catalog.Kind{catalog.Table, catalog.View},
		System:       system,
	}
}

// ReaderVersion implements dialects.Dialect.
func (Dialect) ReaderVersion() string {
	return dialects.ReaderVersion(queries, revision)
}
