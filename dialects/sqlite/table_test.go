package sqlite

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

// randomTable writes the odd corners of CREATE TABLE, not all of them valid.
func randomTable(random *rand.Rand, name string) string {
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	reference := func() string {
		return "REFERENCES " + one("p", "'p'", "[p]") + " (k) " +
			one("", "ON DELETE SET DEFAULT", "ON UPDATE SET NULL ON DELETE CASCADE", "MATCH FULL ON DELETE NO ACTION", "ON INSERT RESTRICT") +
			one("", " NOT DEFERRABLE", " DEFERRABLE INITIALLY IMMEDIATE")
	}
	var definitions []string
	for _, column := range []string{one("a", "'a'", `"A"`), one("key", "[key]", "`key`"), one("generated", `"generated"`)} {
		column += " " + one("", "integer", "INTEGER", "Int", "text", `"INTEGER"`, "integer(5)", "unsigned /**/ big int", "DECIMAL(10, -2)", "any")
		for range random.IntN(4) {
			column += " " + one("", "", "CONSTRAINT c ") + one(
				"PRIMARY KEY", "PRIMARY KEY DESC", "PRIMARY KEY ASC ON CONFLICT FAIL AUTOINCREMENT", "UNIQUE", "UNIQUE ON CONFLICT IGNORE",
				"NOT NULL", "NULL", "NOT NULL ON CONFLICT ROLLBACK", "COLLATE nocase", "CHECK (a IS NOT NULL)", reference(),
				"DEFAULT "+one("1", "- 1.5e+3", "x'00'", "'it''s'", "(1 + (2))", "NULL", "CURRENT_TIME", "word", `"word"`, "+'1'"),
				one("AS (1)", "GENERATED ALWAYS AS (2) STORED", "AS (3) VIRTUAL"),
			)
		}
		definitions = append(definitions, column)
	}
	var constraints strings.Builder
	for i := range random.IntN(3) {
		parts := one("a", "A DESC", "'a'", "(a)", "key, a", "a COLLATE NOCASE", "key COLLATE binary, generated", "a AUTOINCREMENT")
		constraints.WriteString([]string{", ", one(", ", " ")}[i] + one("", "CONSTRAINT d ") +
			one("PRIMARY KEY ("+parts+")", "UNIQUE ("+parts+")", "CHECK (1)", "FOREIGN KEY (KEY) "+reference()))
	}
	return fmt.Sprintf("CREATE TABLE %s (%s%s) %s", name, strings.Join(definitions, ", -- ,\n"), &constraints, one("", "", "WITHOUT ROWID", "STRICT"))
}

// engineFacts has the engine describe every table in the words of facts.
const engineFacts = `
	WITH t AS (SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 't%')
	SELECT t.name, format('column %d %s <%s> default <%s> key %d hidden %d required %d', cid, c.name, type, dflt_value, pk, hidden,
		"notnull" OR pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name) WHERE origin = 'pk'))
	FROM t, pragma_table_xinfo(t.name) AS c
	UNION ALL
	SELECT t.name, format('index %s primary %d part %d %s', i.name, origin = 'pk', seqno, p.name)
	FROM t, pragma_index_list(t.name) AS i, pragma_index_info(i.name) AS p
	UNION ALL
	SELECT t.name, format('key %s %s %s <%s> <%s>', "from", "table", "to", lower(nullif(on_delete, 'NO ACTION')), lower(nullif(on_update, 'NO ACTION')))
	FROM t, pragma_foreign_key_list(t.name)`

func facts(table catalog.Description) (lines []string) {
	number := map[bool]int{true: 1}
	for i, c := range table.Details.Columns {
		hidden := 2*number[c.Generated != ""] + number[c.Stored]
		lines = append(lines, fmt.Sprintf("column %d %s <%s> default <%s> key %d hidden %d required %d",
			i, c.Name, c.Type, c.Default, slices.Index(table.Details.PrimaryKey, c.Name)+1, hidden, number[!c.Nullable]))
	}
	for _, index := range table.Details.Indexes {
		for i, part := range index.Parts {
			lines = append(lines, fmt.Sprintf("index %s primary %d part %d %s", index.Name, number[index.Primary], i, part.Column))
		}
	}
	for _, key := range table.Links.ForeignKeys {
		lines = append(lines, fmt.Sprintf("key %s %s %s <%s> <%s>", key.Columns[0], key.Target.Name, key.TargetColumns[0], key.OnDelete, key.OnUpdate))
	}
	return lines
}

func TestTablesReadFromTextAgreeWithTheEngine(t *testing.T) {
	path := tempPath(t)
	db := writer(path)
	defer db.Close()
	random := rand.New(rand.NewPCG(1, 0))
	for i := range 4000 {
		_, _ = db.Exec(randomTable(random, fmt.Sprint("t", i))) // The engine decides which are valid.
	}
	want := engineFactsOf(t, db)
	tables := dialecttest.Open(t, dialecttest.Database{Target: files.Target(t, path)}).All()
	if len(tables) < 500 {
		t.Fatalf("only %d tables were valid", len(tables))
	}
	for _, table := range tables {
		got := slices.Sorted(slices.Values(facts(table)))
		dialecttest.Equal(t, table.Details.Definition, got, slices.Sorted(slices.Values(want[table.Object.Ref.Name])))
	}
}

func engineFactsOf(t *testing.T, db *sql.DB) map[string][]string {
	rows, err := db.Query(engineFacts)
	dialecttest.Must(t, err)
	defer rows.Close()
	byTable := map[string][]string{}
	for rows.Next() {
		var table, fact string
		dialecttest.Must(t, rows.Scan(&table, &fact))
		byTable[table] = append(byTable[table], fact)
	}
	dialecttest.Must(t, rows.Err())
	return byTable
}
