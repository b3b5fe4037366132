package assist_test

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/dialects/sqltext"
	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

var sharedPostgres = servers.Shared[*servers.Postgres]{Start: servers.PostgresOptions{}.Start}

func TestMain(m *testing.M) {
	defer sharedPostgres.Close()
	m.Run()
}

func file(tb testing.TB, path string) string {
	return string(must(os.ReadFile(path))(tb))
}

func readTarget(t *testing.T, dialect dialects.Dialect, target string) *assist.Schema {
	return read(t, must(dialect.Parse(target))(t))
}

func open(t *testing.T, driver, dsn string) *sql.DB {
	db := must(sql.Open(driver, dsn))(t)
	t.Cleanup(func() { db.Close() })
	return db
}

// A runner runs a script and undoes it.
type runner func(script string) error

// An engine makes a database from scripts, and returns its schema and a way to run SQL in it.
type engine func(t *testing.T, scripts ...string) (*assist.Schema, runner)

func onPostgres(t *testing.T, scripts ...string) (*assist.Schema, runner) {
	server := sharedPostgres.Get(t)
	url := server.URL(server.NewDatabase(t, scripts...))
	conn := connect(t, url)
	return readTarget(t, postgres.Dialect{}, url), func(script string) error {
		_, err := conn.Exec(t.Context(), "BEGIN; "+script)
		must(conn.Exec(t.Context(), "ROLLBACK"))(t)
		return err
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	conn := must(pgx.Connect(t.Context(), url))(t)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func onMySQL(t *testing.T, scripts ...string) (*assist.Schema, runner) {
	server := servers.ForTest(t, servers.MySQLOptions{}.Start)
	name := server.NewDatabase(t, scripts...)
	db := must(server.Connect(name))(t)
	t.Cleanup(func() { db.Close() })
	return readTarget(t, mysql.Dialect{}, server.URL(name)), runnerOf(t, db)
}

var (
	onSQLite = onFile(sqlite.Dialect{}, "sqlite3", "")
	onDuckDB = onFile(duckdb.Dialect{}, "duckdb", "?autoinstall_known_extensions=false&threads=1")
)

func onFile(dialect dialects.Dialect, driver, options string) engine {
	return func(t *testing.T, scripts ...string) (*assist.Schema, runner) {
		path := filepath.Join(t.TempDir(), "shop.db")
		db := open(t, driver, path+options)
		must(db.Exec(strings.Join(scripts, "\n")))(t)
		db.Close()
		return readTarget(t, dialect, dialect.Traits().Name+":"+path), runnerOf(t, open(t, driver, path+options))
	}
}

func runnerOf(t *testing.T, db *sql.DB) runner {
	return func(script string) error {
		tx := must(db.Begin())(t)
		defer func() { _ = tx.Rollback() }()
		_, err := tx.Exec(script)
		return err
	}
}

// Each line of a corpus is a script that its engine runs. None may get a
// diagnostic, and nor may any variant with one name changed that still runs.
func TestOnlyWhatTheEngineRefusesIsFlagged(t *testing.T) {
	for _, test := range []struct {
		name   string
		engine engine
		extras string
	}{
		{"postgres", onPostgres, `
			CREATE TYPE address AS (city text, zip text);
			CREATE TYPE mood AS ENUM ('ok');
			CREATE TABLE places (id int, address address);
			CREATE TABLE "Mixed Case" ("Id" int);
			CREATE TABLE lists (n int, items int[]);
			CREATE SCHEMA sales CREATE TABLE targets (amount int);
			CREATE SEQUENCE counter;
			CREATE FUNCTION doubled(orders) RETURNS numeric LANGUAGE sql AS 'SELECT $1.total * 2';
			CREATE FUNCTION make_table() RETURNS void LANGUAGE sql AS 'CREATE TABLE made (n int)'`},
		{"sqlite", onSQLite, `
			CREATE INDEX by_status ON orders (status);
			CREATE VIRTUAL TABLE notes USING fts5(body)`},
		{"duckdb", onDuckDB, `
			CREATE TABLE places (id INT, address STRUCT(city TEXT, zip TEXT));
			CREATE SCHEMA west;
			CREATE TABLE west.orders (own INT);
			CREATE MACRO recent(n) AS TABLE FROM orders LIMIT n`},
		{"mysql", onMySQL, "CREATE TABLE accents (`é` int, 2nd int); CREATE TABLE 2fa (n int)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			schema, run := test.engine(t, file(t, "testdata/shop.sql"), test.extras)
			corpus := file(t, "testdata/common.sql") + file(t, "testdata/"+test.name+".sql")
			t.Chdir(t.TempDir())
			if err := os.WriteFile("rows.csv", []byte("a\n1\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			caught := 0
			for script := range strings.Lines(corpus) {
				if err := run(script); err != nil {
					t.Errorf("the engine refuses %s%v", script, err)
				}
				if names := flagged(t, schema, script); names != "" {
					t.Errorf("%s is flagged in %s", names, script)
				}
				for _, variant := range variants(schema.Policy, script) {
					if names := flagged(t, schema, variant); names != "" {
						caught++
						if run(variant) == nil {
							t.Errorf("%s is flagged in %s", names, variant)
						}
					}
				}
			}
			t.Logf("%d wrong variants were flagged", caught)
			if caught < 1000 {
				t.Error("that is too few")
			}
		})
	}
}

// variants replaces each name of a script by each other one, and by an unknown one.
func variants(policy catalog.Policy, script string) []string {
	names := slices.DeleteFunc(sqltext.Tokenize(policy, script), func(token sqltext.Token) bool {
		return !token.IsName() || token.Text == strings.ToUpper(token.Text)
	})
	others := map[string]bool{"nowhere": true}
	for _, name := range names {
		others[name.Text] = true
	}
	var all []string
	for _, name := range names {
		for _, other := range slices.Sorted(maps.Keys(others)) {
			all = append(all, script[:name.Start]+other+script[name.End():])
		}
	}
	return all
}

func TestNoDDLOfTheDemoOrTheTestSchemasIsFlagged(t *testing.T) {
	const schemas = "../../../testdata/schemas/"
	t.Run("demo", func(t *testing.T) {
		checkDDL(t, sqlite.Dialect{}, readTarget(t, sqlite.Dialect{}, must(sqlite.Demo(t.TempDir()))(t)))
	})
	for dialect, engine := range map[dialects.Dialect]engine{
		postgres.Dialect{}: onPostgres, sqlite.Dialect{}: onSQLite, duckdb.Dialect{}: onDuckDB,
	} {
		t.Run(dialect.Traits().Name, func(t *testing.T) {
			script := file(t, schemas+dialect.Traits().Name+".sql")
			schema, _ := engine(t, script)
			checkDDL(t, dialect, schema)
			if names := flagged(t, schema, script); names != "" {
				t.Errorf("%s is flagged in the script itself", names)
			}
		})
	}
}

func checkDDL(t *testing.T, dialect dialects.Dialect, schema *assist.Schema) {
	checked := 0
	err := schema.Snapshot.Database(schema.Database).Scan(func(object catalog.Description, _ bool) error {
		if object.Details.Error != "" {
			return nil
		}
		checked++
		for _, text := range []string{object.Details.Definition, dialect.DDL(object)} {
			if names := flagged(t, schema, text); names != "" {
				t.Errorf("%s is flagged in %s", names, text)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d objects: %v", checked, err)
	}
}

// The system catalogs are taken for the user's own here, or nothing in them would be checked.
func TestNoViewOfPostgreSQLItselfIsFlagged(t *testing.T) {
	rows := must(connect(t, sharedPostgres.Get(t).URL("postgres")).Query(t.Context(), `
		SELECT replace(relnamespace::regnamespace::text, 'pg_catalog', 'public'), relname,
			(SELECT string_agg(attname, ' ') FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0),
			coalesce(pg_get_viewdef(c.oid), ''), coalesce(pg_get_viewdef(c.oid, true), '')
		FROM pg_class c WHERE relkind IN ('r', 'v')`))(t)
	defer rows.Close()
	server := newServer()
	var definitions []string
	for rows.Next() {
		var schema, name, columns, plain, pretty string
		if err := rows.Scan(&schema, &name, &columns, &plain, &pretty); err != nil {
			t.Fatal(err)
		}
		server.Put(fake.Object(ref(catalog.Table, schema, name), strings.Fields(columns)...))
		definitions = append(definitions, plain, pretty)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	schema := read(t, server)
	schema.System = dialects.SystemNames{Columns: postgres.Dialect{}.Traits().System.Columns}
	spoilt, caught := 0, 0
	for _, definition := range definitions {
		if names := flagged(t, schema, definition); names != "" {
			t.Errorf("%s is flagged in %s", names, definition)
		}
		for statement := range sqlscope.Statements(schema.Policy, definition) {
			for n, reference := range statement.References {
				if last := reference.Parts[len(reference.Parts)-1]; n%5 == 0 && reference.Role != sqlscope.Call && len(reference.Parts) > 1 {
					spoilt++
					caught += strings.Count(flagged(t, schema, fmt.Sprint(definition[:last.Start], "nowhere", definition[last.End():])), "nowhere")
				}
			}
		}
	}
	t.Logf("%d of %d misspelt names were flagged", caught, spoilt)
	if caught < spoilt*3/4 || spoilt == 0 {
		t.Error("that is too few")
	}
}
