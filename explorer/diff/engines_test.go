package diff_test

import (
	"database/sql"
	"errors"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/explorer/diff"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

const twin = `
	CREATE TABLE people (id int PRIMARY KEY, name varchar(20));
	CREATE TABLE orders (id int PRIMARY KEY, buyer int, FOREIGN KEY (buyer) REFERENCES people (id));
	CREATE VIEW buyers AS SELECT name FROM OWN.people JOIN orders ON buyer = people.id;`

// These engines write a database's name into its definitions.
func TestRealDatabasesDifferByTheirSchemasAndNotTheirNames(t *testing.T) {
	check := func(t *testing.T, dialect dialects.Dialect, create func(name, script string) (target string)) {
		read := func(name, more string) *metacache.Snapshot {
			target := create(name, strings.ReplaceAll(twin, "OWN", name)+more)
			return snapshottest.Read(t, snapshottest.Must(dialect.Parse(target)))
		}
		result := snapshottest.Must(diff.Targets(t.Context(), diff.Options{Traits: dialect.Traits()},
			read("stage", ""), read("live", "ALTER TABLE orders ADD COLUMN paid date")))
		if got := strings.ToLower(text(result)); len(result.Differences) != 1 || !strings.Contains(got, "+ column paid date") {
			t.Errorf("got %s", got)
		}
	}
	t.Run("mysql", func(t *testing.T) {
		server := servers.ForTest(t, servers.MySQLOptions{}.Start)
		check(t, mysql.Dialect{}, func(name, script string) string {
			dialecttest.Must(t, server.CreateDatabase(name, script))
			return server.URL(name)
		})
	})
	t.Run("duckdb", func(t *testing.T) {
		check(t, duckdb.Dialect{}, func(name, script string) string {
			path := dialecttest.TempPath(t, name+".db")
			writer := snapshottest.Must(sql.Open("duckdb", path))
			_, err := writer.Exec(script)
			dialecttest.Must(t, errors.Join(err, writer.Close()))
			return "duckdb:" + path
		})
	})
}
