package relations_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer/relations"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

var (
	postgresServer = servers.Shared[*servers.Postgres]{Start: servers.PostgresOptions{}.Start}
	mysqlServer    = servers.Shared[*servers.MySQL]{Start: servers.MySQLOptions{}.Start}
)

func TestMain(m *testing.M) {
	defer postgresServer.Close()
	defer mysqlServer.Close()
	m.Run()
}

// database is a real one, as it was read and for running queries.
type database struct {
	snapshot *metacache.Snapshot
	policy   catalog.Policy
	count    func(query string) (rows int, err error)
}

func open(t *testing.T, engine, script string) database {
	read := func(dialect dialects.Dialect, target string, count func(string) (int, error)) database {
		return database{snapshottest.Read(t, snapshottest.Must(dialect.Parse(target))), dialect.Traits().Policy, count}
	}
	file := func(dialect dialects.Dialect, driver string) database {
		path := dialecttest.TempPath(t, "shop.db")
		writer := snapshottest.Must(sql.Open(driver, path))
		_, err := writer.Exec(script)
		dialecttest.Must(t, errors.Join(err, writer.Close()))
		return read(dialect, engine+":"+path, func(query string) (int, error) { return countRows(snapshottest.Must(sql.Open(driver, path)), query) })
	}
	switch engine {
	case "postgres":
		server := postgresServer.Get(t)
		url := server.URL(server.NewDatabase(t, script))
		return read(postgres.Dialect{}, url, func(query string) (int, error) {
			conn := snapshottest.Must(pgconn.Connect(t.Context(), url))
			defer conn.Close(t.Context())
			result := conn.ExecParams(t.Context(), query, nil, nil, nil, nil).Read()
			return len(result.Rows), result.Err
		})
	case "mysql":
		server := mysqlServer.Get(t)
		url := server.URL(server.NewDatabase(t, strings.ReplaceAll(script, `"`, "`")))
		return read(mysql.Dialect{}, url, func(query string) (int, error) { return countRows(snapshottest.Must(server.Connect("")), query) })
	case "sqlite":
		return file(sqlite.Dialect{}, "sqlite3")
	default:
		return file(duckdb.Dialect{}, "duckdb")
	}
}

// countRows closes db.
func countRows(db *sql.DB, query string) (count int, err error) {
	defer db.Close()
	rows, err := db.Query(query)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for rows.Next() {
		count++
	}
	return count, rows.Err()
}

func awkwardSchema(engine string) string {
	return string(snapshottest.Must(os.ReadFile("../../testdata/schemas/" + engine + ".sql")))
}

// Each table has one row that joins and, where it holds a key, one that does not.
const joinable = `
	CREATE TABLE "a bin" (aisle int, slot int, PRIMARY KEY (slot, aisle));
	CREATE TABLE "select" ("Key, ""x"" (1)" int PRIMARY KEY, a int, s int, FOREIGN KEY (s, a) REFERENCES "a bin" (slot, aisle));
	CREATE TABLE "在庫" (id int PRIMARY KEY, "from" int, boss int,
		FOREIGN KEY ("from") REFERENCES "select" ("Key, ""x"" (1)"), FOREIGN KEY (boss) REFERENCES "在庫" (id));
	INSERT INTO "a bin" VALUES (1, 2), (1, 3), (4, 2);
	INSERT INTO "select" VALUES (10, 1, 2), (11, NULL, NULL);
	INSERT INTO "在庫" VALUES (20, NULL, NULL);
	INSERT INTO "在庫" VALUES (21, 10, 20);`

const joinableInPostgres = `
	CREATE SCHEMA "x.y";
	CREATE TABLE "x.y"."select" (id int PRIMARY KEY, s int REFERENCES "select") PARTITION BY LIST (id);
	CREATE TABLE "Select" PARTITION OF "x.y"."select" DEFAULT;
	CREATE TABLE LONG (id int PRIMARY KEY, s int REFERENCES "x.y"."select");
	CREATE TABLE "x.y".LONG (l int REFERENCES LONG);
	INSERT INTO "x.y"."select" VALUES (30, 10), (31, NULL);
	INSERT INTO LONG VALUES (40, 30), (41, NULL);
	INSERT INTO "x.y".LONG VALUES (40), (NULL);`

func TestEveryRouteRunsAndJoinsTheRightRows(t *testing.T) {
	for engine, more := range map[string]string{
		"postgres": strings.ReplaceAll(joinableInPostgres, "LONG", strings.Repeat("n", 63)), "sqlite": "", "duckdb": "", "mysql": "",
	} {
		t.Run(engine, func(t *testing.T) {
			db := open(t, engine, joinable+more)
			tables := snapshottest.Must(db.snapshot.Prefetched()[0].Refs())
			ran := 0
			for _, from := range tables {
				for _, to := range tables {
					route, err := best(t.Context(), db.snapshot, from, to)
					if from == to && from.Name != "在庫" {
						continue
					}
					dialecttest.Must(t, err)
					if rows, err := db.count(route.SQL(db.policy)); rows != 1 {
						t.Errorf("got %d rows and %v from\n%s", rows, err, route.SQL(db.policy))
					}
					ran++
				}
			}
			dialecttest.Equal(t, "routes", ran, max(len(tables), 3)*(len(tables)-1)+1)
		})
	}
}

// No key is declared. The member has borrowed one of the shop's three copies.
const keylessVideoShop = `
	CREATE TABLE shops (id int PRIMARY KEY);
	CREATE TABLE members (id bigint PRIMARY KEY, shop_id int NOT NULL);
	CREATE TABLE "Title" ("TitleCode" varchar(9) PRIMARY KEY);
	CREATE TABLE copies (id int, shop_id smallint, "Title
Code" varchar(9));
	CREATE TABLE loans (member_id int, copy_id int);
	INSERT INTO shops VALUES (1), (2);
	INSERT INTO members VALUES (10, 1);
	INSERT INTO "Title" VALUES ('a'), ('b');
	INSERT INTO copies VALUES (20, 1, 'a'), (21, 1, 'a'), (22, 1, 'b'), (23, 2, 'b');
	INSERT INTO loans VALUES (10, 21);`

func TestRoutesByLikelyKeysRunWithTheirComments(t *testing.T) {
	for _, engine := range []string{"postgres", "sqlite", "duckdb", "mysql"} {
		t.Run(engine, func(t *testing.T) {
			db := open(t, engine, keylessVideoShop)
			tables := map[string]catalog.Ref{}
			for _, table := range snapshottest.Must(db.snapshot.Prefetched()[0].Refs()) {
				tables[table.Name] = table
			}
			request := relations.Request{From: tables["members"], To: tables["Title"], All: true}
			var got []string
			for _, route := range snapshottest.Must(relations.Routes(t.Context(), db.snapshot, likelyIn(db.snapshot), request)) {
				got = append(got, fmt.Sprint(stops(route), ": ", snapshottest.Must(db.count(route.SQL(db.policy))), ", ", route.Caveats()))
			}
			dialecttest.Equal(t, "routes and their rows", got, []string{
				"members < loans > copies > Title: 1, inferred", "members > shops < copies > Title: 3, inferred, multiplies rows",
			})
		})
	}
}
