// Package mysql reads MySQL and MariaDB servers.
//
// Each table of information_schema is read once, and the rows are joined here.
// Those tables garble or omit some SQL text, so SHOW CREATE supplies it for the
// objects that have any. Neither server keeps a version of its catalog, so a
// marker is the hash of all that is read of an object.
package mysql

import (
	"embed"
	"io/fs"
	"sync"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/contenthash"
	"schematree/dialects/internal/embedded"
	"schematree/dialects/internal/sqlrows"
	"schematree/dialects/sqltext"
)

//go:embed *.go queries
var ownCode embed.FS

func query(name string) string { return embedded.Query(ownCode, name) }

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
		Drops:        dialects.DropRules{Effect: dropEffect},
		System:       system,
	}
}

// ReaderVersion implements dialects.Dialect.
func (Dialect) ReaderVersion() string { return readerVersion() }

var readerVersion = sync.OnceValue(func() string {
	return embedded.Version([]fs.FS{ownCode, contenthash.Code, sqlrows.Code, sqltext.Code})
})
