// Package postgres reads the catalogs of PostgreSQL 13 to 18.
package postgres

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/embedded"
	"schematree/dialects/internal/sqlrows"
	"schematree/dialects/sqltext"
)

//go:embed *.go queries
var ownCode embed.FS

// inclusion stands for the SQL of another file.
var inclusion = regexp.MustCompile(`\{\{\w+\}\}`)

func query(name string) string {
	return inclusion.ReplaceAllStringFunc(embedded.Query(ownCode, name), func(match string) string { return query(strings.Trim(match, "{}")) })
}

// batchSize bounds a read's memory while keeping its round trips few.
const batchSize = 4000

var policy = catalog.Policy{
	Folding:   catalog.FoldLower,
	Qualifier: catalog.BySchema,
	Quotes:    `"`,
	Reserved: catalog.NewWords(`all analyse analyze and any array as asc asymmetric authorization binary both
		case cast check collate collation column concurrently constraint create cross current_catalog
		current_date current_role current_schema current_time current_timestamp current_user default
		deferrable desc distinct do else end except false fetch for foreign freeze from full grant group
		having ilike in initially inner intersect into is isnull join lateral leading left like limit
		localtime localtimestamp natural not notnull null offset on only or order outer overlaps placing
		primary references returning right select session_user similar some symmetric system_user table
		tablesample then to trailing true union unique user using variadic verbose when where window with`),
}

var allKinds = func() []catalog.Kind {
	kinds := []catalog.Kind{
		catalog.Table, catalog.View, catalog.MaterializedView, catalog.ForeignTable,
		catalog.Sequence, catalog.Type, catalog.Function, catalog.Procedure,
	}
	for _, rare := range rareKinds {
		kinds = append(kinds, rare.kind)
	}
	return kinds
}()

// Dialect is PostgreSQL.
type Dialect struct{}

// Traits implements dialects.Dialect.
func (Dialect) Traits() dialects.Traits {
	return dialects.Traits{
		Name:   "postgres",
		Title:  "PostgreSQL",
		Policy: policy,
		Kinds:  allKinds, CreationOrder: creationOrder, Canonical: canonical,
		Parts:         []catalog.Aspect{catalog.AspectOwners, catalog.AspectGrants, catalog.AspectPolicies, catalog.AspectMembership, catalog.AspectSettings},
		DefaultKinds:  []catalog.Kind{catalog.Table, catalog.View},
		DefaultSchema: publicSchema,
		Rows:          rowRules,
		Drops:         dropRules,
		Flaws:         flawRules,
		System: dialects.SystemNames{
			Schemas:       []string{"pg_catalog", "information_schema", "pg_toast", "pg_temp"},
			TablePrefixes: []string{"pg_"},
			Columns:       []string{"tableoid", "ctid", "xmin", "xmax", "cmin", "cmax"},
			Functions:     functions,
			Keywords:      []string{"ilike", "returning"},
		},
		Batch: batchSize,
	}
}

// ReaderVersion implements dialects.Dialect.
func (Dialect) ReaderVersion() string { return readerVersion() }

var readerVersion = sync.OnceValue(func() string {
	return embedded.Version([]fs.FS{ownCode, sqlrows.Code, sqltext.Code})
})
