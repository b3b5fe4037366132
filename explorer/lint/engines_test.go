package lint_test

import (
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	_ "github.com/jackc/pgx/v5/stdlib"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer/lint"
	"schematree/explorer/lookup"
	"schematree/explorer/snapshottest"
)

func must[T any](value T, err error) T { return snapshottest.Must(value, err) }

func fixture(name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata", name+".sql"))))
}

func catalogOf(t *testing.T, dialect dialects.Dialect, target string) lookup.Catalog {
	return lookup.NewCatalog(dialect, snapshottest.Read(t, must(dialect.Parse(target))))
}

func open(t *testing.T, driver, dsn, script string) *sql.DB {
	db := must(sql.Open(driver, dsn))
	t.Cleanup(func() { db.Close() })
	must(db.Exec(script))
	return db
}

func texts(db *sql.DB, query string) (found []string) {
	rows := must(db.Query(query))
	defer rows.Close()
	for rows.Next() {
		var text string
		must(0, rows.Scan(&text))
		found = append(found, text)
	}
	return must(found, rows.Err())
}

// findings gives each as its rule, object and part.
func findings(t *testing.T, c lookup.Catalog) (lines []string, found lookup.Lint) {
	found = must(c.Lint(t.Context(), lint.Rules()))
	for _, group := range found.Groups {
		for i := range group.Len() {
			f := group.At(i)
			lines = append(lines, strings.TrimSpace(string(f.Rule)+" "+f.Name+" "+f.Part))
		}
	}
	return lines, found
}

func agree(t *testing.T, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// holdToComments also holds each finding against those of its object alone.
func holdToComments(t *testing.T, c lookup.Catalog, script string) []string {
	t.Helper()
	var want []string
	for _, match := range regexp.MustCompile(`(?m)-- finds (.*)$`).FindAllStringSubmatch(script, -1) {
		want = append(want, match[1])
	}
	got, found := findings(t, c)
	agree(t, want, got)
	agree(t, nil, found.Gaps.Lines())
	for _, group := range found.Groups {
		for i := range group.Len() {
			finding := group.At(i)
			own := must(c.Findings(must(c.Snapshot.Describe(finding.Ref))))
			if !slices.ContainsFunc(own, func(f lint.Finding) bool {
				return f.Place == finding.Place && strings.HasPrefix(finding.Message, f.Message)
			}) {
				t.Errorf("%v is not among %v", finding, own)
			}
		}
	}
	return got
}

func TestPostgres(t *testing.T) {
	server, script := servers.ForTest(t, servers.PostgresOptions{}.Start), fixture("postgres")
	target := server.URL("postgres")
	db := open(t, "pgx", target, script)
	c := catalogOf(t, postgres.Dialect{}, target)
	agree(t, texts(db, fixture("findings")), holdToComments(t, c, script))

	_, found := findings(t, c)
	var messages []string
	for i := range found.Groups[0].Len() {
		if f := found.Groups[0].At(i); f.Name == "each_1" || f.Name == "broken" {
			messages = append(messages, f.Message)
		}
	}
	agree(t, []string{
		"(p) refers to p, and its index unfinished is invalid",
		"(q) refers to p, and no index begins with it; likewise in 1 other partition of each",
	}, messages)

	t.Run("a role that may not see indexes", func(t *testing.T) {
		must(db.Exec("CREATE ROLE blind; REVOKE SELECT ON pg_index FROM PUBLIC; ALTER ROLE CURRENT_USER SET role = blind"))
		got, found := findings(t, catalogOf(t, postgres.Dialect{}, target))
		agree(t, []string{"row-security-off bare"}, got)
		if gaps := found.Gaps.Of(lookup.Withheld).Lines(); !strings.Contains(strings.Join(gaps, "\n"), "pg_index") {
			t.Errorf("the gaps are %q", gaps)
		}
	})
}

func TestMySQL(t *testing.T) {
	server, script := servers.ForTest(t, servers.MySQLOptions{}.Start), fixture("mysql")
	name := server.NewDatabase(t, script)
	holdToComments(t, catalogOf(t, mysql.Dialect{}, server.URL(name)), script)

	t.Run("a user who may see some columns", func(t *testing.T) {
		db := must(server.Connect(name))
		defer db.Close()
		must(db.Exec(`CREATE USER partly; GRANT SELECT (a, c) ON r TO partly; GRANT SELECT (p) ON automatic TO partly; GRANT INSERT ON p TO partly`))
		target := must(url.Parse(server.URL(name)))
		target.User = url.User("partly")
		got, found := findings(t, catalogOf(t, mysql.Dialect{}, target.String()))
		agree(t, nil, got)
		if len(found.Gaps.Of(lookup.Withheld)) == 0 {
			t.Error("no gap is told")
		}
	})
}

func TestDuckDB(t *testing.T) {
	path, script := filepath.Join(t.TempDir(), "shop.db"), fixture("duckdb")
	open(t, "duckdb", path+"?autoinstall_known_extensions=false&threads=1", script).Close()
	holdToComments(t, catalogOf(t, duckdb.Dialect{}, "duckdb:"+path), script)
}

// A key is unindexed just where SQLite's planner cannot look its rows up by all of its columns.
func TestSQLite(t *testing.T) {
	path, script := filepath.Join(t.TempDir(), "shop.db"), fixture("sqlite")
	db := open(t, "sqlite3", path, script)
	c := catalogOf(t, sqlite.Dialect{}, "sqlite:"+path)
	got := slices.DeleteFunc(holdToComments(t, c, script), func(line string) bool { return !strings.HasPrefix(line, string(lint.UnindexedForeignKey)) })
	var scanned []string
	for _, search := range texts(db, `SELECT name || ' WHERE ' || group_concat("from" || ' = 1', ' AND ')
		FROM sqlite_schema, pragma_foreign_key_list(name) WHERE type = 'table' GROUP BY name, id`) {
		var plan string
		must(0, db.QueryRow("EXPLAIN QUERY PLAN SELECT 1 FROM "+search).Scan(new(int), new(int), new(int), &plan))
		if strings.Count(plan, "=?") < strings.Count(search, "=") {
			scanned = append(scanned, string(lint.UnindexedForeignKey)+" "+strings.Fields(search)[0])
		}
	}
	agree(t, scanned, got)

	t.Run("a table that is not read", func(t *testing.T) {
		ref := catalog.Ref{Database: "main", Schema: "main", Kind: catalog.Table, Name: "bare"}
		c.LintMemo = new(lint.Memo)
		before, _ := findings(t, c)
		c.Flaws.IndexesKeys = true // Only a second run would notice.
		again, _ := findings(t, c)
		agree(t, before, again)
		c.Flaws.IndexesKeys = false
		c.Snapshot = snapshottest.Undescribed(c.Snapshot, ref)
		after, found := findings(t, c)
		agree(t, before, append(after, "unindexed-foreign-key bare"))
		if len(found.Gaps.Unread()) == 0 {
			t.Error("no gap is told")
		}
	})
}
