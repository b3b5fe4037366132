package generate_test

import (
	"database/sql"
	"slices"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"schematree/dialects/dialecttest/generate"
)

func TestTheSeedAloneDecidesTheCatalog(t *testing.T) {
	scripts := func(seed uint64) []string {
		return slices.Collect(generate.Catalog{Shape: generate.Small, Seed: seed}.Scripts(generate.Postgres))
	}
	if first := scripts(1); !slices.Equal(first, scripts(1)) || slices.Equal(first, scripts(2)) {
		t.Error("equal seeds must give equal scripts, and different seeds different ones")
	}
}

func TestTablesAndTheirOwnColumnsAreNamedOnce(t *testing.T) {
	catalog, seen := generate.Catalog{Shape: generate.OneSchema, Seed: 3}, map[string]bool{}
	for i := range catalog.Tables {
		table := catalog.Table(0, i)
		if seen[table.Name] || seen[table.Own] {
			t.Fatalf("%s or %s is there twice", table.Name, table.Own)
		}
		seen[table.Name], seen[table.Own] = true, true
	}
}

func TestAnEngineFindsTheShapeThatWasAskedFor(t *testing.T) {
	const counts = `SELECT count(*) FILTER (WHERE type = 'table'), count(*) FILTER (WHERE type = 'view'),
		(SELECT count(*) FROM sqlite_schema s, pragma_foreign_key_list(s.name)),
		(SELECT count(*) FROM sqlite_schema s, pragma_table_info(s.name) WHERE s.type = 'table') FROM sqlite_schema`
	for shape, width := range map[generate.Shape][2]int{generate.Small: {19, 21}, generate.Wide: {1600, 1600}} {
		db, err := sql.Open("sqlite3", ":memory:")
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		for script := range (generate.Catalog{Shape: shape, Seed: 1}).Scripts(generate.SQLite) {
			if _, err := db.Exec(script); err != nil {
				t.Fatal(err)
			}
		}
		var tables, views, keys, columns int
		if err := db.QueryRow(counts).Scan(&tables, &views, &keys, &columns); err != nil {
			t.Fatal(err)
		}
		if tables != shape.Tables || views != shape.Views || keys != tables || columns < width[0]*tables || columns > width[1]*tables {
			t.Errorf("%s has %d tables, %d views, %d keys and %d columns", shape.Name, tables, views, keys, columns)
		}
	}
}
