package usage_test

import (
	"cmp"
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer/lookup"
	"schematree/explorer/snapshottest"
	"schematree/explorer/usage"
)

func must[T any](value T, err error) T { return snapshottest.Must(value, err) }

// engine is a fixture on a real engine, which judges what uses says of it.
type engine struct {
	lookup.Catalog
	script string
	// inventory lists each object as "name", and each part or column as "name.part".
	inventory string
	// fresh returns the untouched fixture, until the test ends.
	fresh func(t *testing.T) session
	// isTransactional says that fresh has begun a transaction, and that drops can cascade.
	isTransactional bool
}

type session interface {
	Exec(statement string, arguments ...any) (sql.Result, error)
	Query(statement string, arguments ...any) (*sql.Rows, error)
}

func fixture(name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata", name+".sql"))))
}

func catalogOf(t *testing.T, dialect dialects.Dialect, target string) lookup.Catalog {
	return lookup.NewCatalog(dialect, snapshottest.Read(t, must(dialect.Parse(target))))
}

func open(t *testing.T, db *sql.DB) *sql.DB {
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestPostgresDoesWhatUsesSays(t *testing.T) {
	server := servers.ForTest(t, servers.PostgresOptions{}.Start)
	db, script := open(t, must(sql.Open("pgx", server.URL("postgres")))), fixture("postgres")
	if counts(t, db, "SELECT (current_setting('server_version_num')::int < 150000)::text")["true"] > 0 {
		script = regexp.MustCompile(`(?m)^.*(atomic_sum|PUBLICATION).*$`).ReplaceAllString(script, "")
	}
	must(db.Exec(script))
	engine{
		Catalog: catalogOf(t, postgres.Dialect{}, server.URL("postgres")), script: script, isTransactional: true,
		fresh: func(t *testing.T) session {
			tx := must(db.Begin())
			t.Cleanup(func() { _ = tx.Rollback() })
			return tx
		},
		inventory: `WITH own AS (SELECT oid, relname, relkind, relispartition FROM pg_class WHERE oid >= 16384 AND relkind NOT IN ('i', 'I', 't'))
			SELECT relname::text FROM own WHERE NOT EXISTS (SELECT FROM pg_depend WHERE objid = own.oid AND deptype = 'i' AND relkind = 'S')
			UNION ALL SELECT relname || '.' || attname FROM own JOIN pg_attribute ON attrelid = own.oid WHERE attnum > 0 AND NOT attisdropped AND relkind <> 'S'
			UNION ALL SELECT relname || '.' || attname || ' default' FROM own JOIN pg_attribute ON attrelid = own.oid WHERE atthasdef AND attgenerated = ''
			UNION ALL SELECT relname || '.PUBLIC' FROM own JOIN pg_attribute ON attrelid = own.oid WHERE attacl IS NOT NULL AND NOT attisdropped
			UNION ALL SELECT relname || '.' || conname FROM own JOIN pg_constraint ON conrelid = own.oid WHERE conislocal AND contype <> 'n'
			UNION SELECT own.relname || '.' || i.relname FROM own JOIN pg_index ON indrelid = own.oid JOIN pg_class i ON i.oid = indexrelid WHERE NOT i.relispartition
			UNION ALL SELECT relname || '.' || tgname FROM own JOIN pg_trigger ON tgrelid = own.oid WHERE NOT tgisinternal
			UNION ALL SELECT relname || '.' || polname FROM own JOIN pg_policy ON polrelid = own.oid
			UNION ALL SELECT relname || '.' || rulename FROM own JOIN pg_rewrite ON ev_class = own.oid WHERE rulename <> '_RETURN'
			UNION ALL SELECT typname FROM pg_type WHERE oid >= 16384 AND typtype IN ('e', 'd', 'r')
			UNION ALL SELECT typname || '.' || conname FROM pg_type t JOIN pg_constraint ON contypid = t.oid WHERE t.oid >= 16384
			UNION ALL SELECT proname FROM pg_proc WHERE oid >= 16384 AND proname NOT LIKE 'amounts%'
			UNION ALL SELECT oprname FROM pg_operator WHERE oid >= 16384
			UNION ALL SELECT 'lonely AS integer' FROM pg_cast WHERE oid >= 16384 AND casttarget = 'integer'::regtype
			UNION ALL SELECT stxname FROM pg_statistic_ext
			UNION ALL SELECT evtname FROM pg_event_trigger
			UNION ALL SELECT 'feed' FROM pg_publication_rel`,
	}.judge(t)
}

func TestMySQLDoesWhatUsesSays(t *testing.T) {
	server, script := servers.ForTest(t, servers.MySQLOptions{}.Start), fixture("mysql")
	engine{
		Catalog: catalogOf(t, mysql.Dialect{}, server.URL(server.NewDatabase(t, script))), script: script,
		fresh: func(t *testing.T) session { return open(t, must(server.Connect(server.NewDatabase(t, script)))) },
		inventory: `SELECT table_name FROM information_schema.tables WHERE table_schema = database()
			UNION ALL SELECT concat(table_name, '.', column_name) FROM information_schema.columns
				WHERE table_schema = database() AND table_name NOT LIKE '%named'
			UNION ALL (SELECT concat(table_name, '.', constraint_name) FROM information_schema.table_constraints
				WHERE table_schema = database() AND constraint_type IN ('CHECK', 'FOREIGN KEY'))
			UNION ALL SELECT concat(table_name, '.', index_name) FROM information_schema.statistics WHERE table_schema = database()
			UNION ALL SELECT concat(event_object_table, '.', trigger_name) FROM information_schema.triggers WHERE trigger_schema = database()`,
	}.judge(t)
}

func onFile(t *testing.T, dialect dialects.Dialect, driver, options, inventory string) engine {
	name := dialect.Traits().Name
	path, script := filepath.Join(t.TempDir(), "shop.db"), fixture(name)
	fill := func(t *testing.T, path string) *sql.DB {
		db := open(t, must(sql.Open(driver, path+options)))
		must(db.Exec(script))
		return db
	}
	fill(t, path).Close()
	return engine{Catalog: catalogOf(t, dialect, name+":"+path), script: script, inventory: inventory, fresh: func(t *testing.T) session { return fill(t, ":memory:") }}
}

func TestSQLiteDoesWhatUsesSays(t *testing.T) {
	onFile(t, sqlite.Dialect{}, "sqlite3", "", `
		SELECT iif(type IN ('table', 'view'), name, tbl_name || '.' || name) FROM sqlite_schema WHERE sql IS NOT NULL
		UNION ALL SELECT s.name || '.' || c.name FROM sqlite_schema s, pragma_table_xinfo(s.name) c WHERE s.sql LIKE 'CREATE TABLE %'
		UNION ALL SELECT s.name || '.foreign key' FROM sqlite_schema s, pragma_foreign_key_list(s.name) WHERE type = 'table'
		UNION ALL SELECT 'orders.check' FROM sqlite_schema WHERE sql LIKE '%CHECK (own_check%'`).judge(t)
}

func TestDuckDBDoesWhatUsesSays(t *testing.T) {
	onFile(t, duckdb.Dialect{}, "duckdb", "?autoinstall_known_extensions=false&threads=1", `
		SELECT table_name FROM duckdb_tables()
		UNION ALL SELECT table_name || '.' || column_name FROM duckdb_tables() JOIN duckdb_columns() USING (table_oid, table_name)
		UNION ALL SELECT table_name || '.' || constraint_name FROM duckdb_constraints() WHERE constraint_type <> 'NOT NULL'
		UNION ALL SELECT table_name || '.' || index_name FROM duckdb_indexes()
		UNION ALL SELECT table_name || '.' || trigger_name FROM duckdb_triggers()`).judge(t)
}

// counts holds how often each text is among the rows of a query.
func counts(t *testing.T, db session, query string) map[string]int {
	rows, found := must(db.Query(query)), map[string]int{}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			t.Fatal(err)
		}
		found[text]++
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return found
}

// try runs a statement, and goes on if it fails. Unless it is kept, a transaction undoes it.
func (e engine) try(db session, statement string, isKept bool) error {
	if !e.isTransactional {
		_, err := db.Exec(statement)
		return err
	}
	must(db.Exec("SAVEPOINT attempt"))
	_, err := db.Exec(statement)
	if err != nil || !isKept {
		must(db.Exec("ROLLBACK TO attempt"))
	}
	return err
}

// judge drops each column of a table, and each table, view, sequence, type and routine.
func (e engine) judge(t *testing.T) {
	runs := map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^-- runs (\S+): (.*)$`).FindAllStringSubmatch(e.script, -1) {
		runs[match[1]] = match[2]
	}
	drops := map[string]usage.Subject{}
	database := e.Snapshot.Database(e.Snapshot.Current)
	for _, ref := range must(database.Refs()) {
		name := strings.TrimPrefix(e.Policy.Qualify(ref.Relation()), e.Policy.Quote(database.Name)+".")
		if ref.Kind.IsView() {
			runs[ref.Name] = "SELECT * FROM " + name
		}
		if ref.Kind.IsRare() || strings.HasPrefix(ref.Name, "page_search_") || strings.HasPrefix(ref.Name, "amounts") && ref.Kind.IsRoutine() {
			continue
		}
		subject, noun := usage.Subject{Objects: []catalog.Ref{ref}}, strings.TrimPrefix(ref.Kind.Noun(), "virtual ")
		switch {
		case ref.Kind.IsRoutine() && e.isTransactional:
			noun, name = "routine", name+"("+ref.Signature+")"
		case ref.Kind == catalog.Macro && must(e.Snapshot.Details(ref)).Returns != "":
			noun = "macro table"
		case ref.Kind == catalog.Table:
			for _, column := range must(e.Snapshot.Details(ref)).Columns {
				drops["alter table "+name+" drop column "+e.Policy.Quote(column.Name)] = usage.Subject{Objects: subject.Objects, Column: column.Name}
			}
		}
		drop := "drop " + noun + " " + name
		drops[drop] = usage.Subject{Objects: append(drops[drop].Objects, ref)}
	}
	t.Run("untouched", func(t *testing.T) {
		db := e.fresh(t)
		for _, statement := range runs {
			if err := e.try(db, statement, false); err != nil {
				t.Errorf("%s: %v", statement, err)
			}
		}
	})
	for _, drop := range slices.Sorted(maps.Keys(drops)) {
		t.Run(drop, func(t *testing.T) { e.judgeDrop(t, drop, drops[drop], runs) })
	}
}

// keyOf names a use as an inventory does.
func keyOf(use usage.Use) string {
	switch use.PartKind {
	case "":
		return use.Name
	case catalog.PartDefault:
		return use.Name + "." + use.Part + " default"
	default:
		return use.Name + "." + cmp.Or(use.Part, string(use.PartKind))
	}
}

func (e engine) judgeDrop(t *testing.T, drop string, subject usage.Subject, runs map[string]string) {
	uses := must(e.Uses(t.Context(), subject)).Uses
	defer func() {
		if t.Failed() {
			t.Logf("uses said:\n%s", summary(uses))
		}
	}()
	said := map[string]dialects.Effect{}
	for _, use := range slices.Backward(uses) {
		said[keyOf(use)] = use.Effect
	}
	db := e.fresh(t)
	before := counts(t, db, e.inventory)
	refusal := e.try(db, drop, true)
	isBlocked := slices.ContainsFunc(uses, func(use usage.Use) bool { return use.Effect == dialects.Blocks })
	if isBlocked != (refusal != nil) {
		t.Errorf("the engine answers %v", refusal)
	}
	if refusal != nil && (!e.isTransactional || e.try(db, drop+" cascade", true) != nil) {
		return
	}

	after := counts(t, db, e.inventory)
	isGone := func(key string) bool { return after[key] < before[key] }
	own := strings.TrimSuffix(subject.Objects[0].Name+"."+subject.Column, ".")
	for key := range before {
		// Columns, their defaults and their grants go without saying when their holder does.
		holder, part, _ := strings.Cut(strings.TrimSuffix(key, " default"), ".")
		column := holder + "." + part
		isImplied := key != column && (column == own || isGone(column)) || part != "" && (holder == own || isGone(holder)) && (part == catalog.Everyone || e.isColumn(holder, part))
		if isGone(key) && said[key] == dialects.Unaffected && key != own && !isImplied {
			t.Errorf("%s is gone", key)
		}
	}
	failing := map[string]bool{}
	for key, statement := range runs {
		holder, _, _ := strings.Cut(key, ".")
		if failing[key] = e.try(db, statement, false) != nil; failing[key] && said[key] == dialects.Unaffected && !isGone(holder) && holder != own &&
			!e.failsForAnother(statement, own, said, runs) {
			t.Errorf("%s fails", key)
		}
	}
	for key, effect := range said {
		switch _, isRun := runs[key]; {
		case (effect == dialects.Blocks || effect == dialects.Dropped) && before[key] > 0 && !isGone(key):
			t.Errorf("%s is still there", key)
		case effect == dialects.Breaks && isRun && !failing[key] && key != "with_quotes":
			t.Errorf("%s still runs", key)
		}
	}
}

func (e engine) isColumn(holder, name string) (found bool) {
	_ = e.Snapshot.Database(e.Snapshot.Current).Scan(func(o catalog.Description, _ bool) error {
		found = found || o.Object.Ref.Name == holder && slices.ContainsFunc(o.Details.Columns, func(c catalog.Column) bool { return c.Name == name })
		return nil
	})
	return found
}

// failsForAnother allows for a statement that names what was dropped, or that also runs something which is said to fail.
func (e engine) failsForAnother(statement, dropped string, said map[string]dialects.Effect, runs map[string]string) bool {
	for key := range said {
		if runs[key] == statement {
			return true
		}
	}
	return slices.Contains(strings.Fields(statement), dropped)
}

func summary(uses []usage.Use) string {
	var lines []string
	for _, use := range uses {
		line := string(use.Effect) + " " + keyOf(use)
		if use.Via != "" {
			line += " via " + use.Via
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
