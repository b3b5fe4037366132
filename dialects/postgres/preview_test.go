package postgres_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

// preview reads the column c of a relation in public.
func (db database) preview(ctx context.Context, reader dialects.Reader, name string) ([][]dialects.Cell, error) {
	return dialecttest.Preview(ctx, reader, catalog.Ref{Database: db.name, Schema: "public", Kind: catalog.View, Name: name}, []catalog.Column{{Name: "c"}})
}

// pooled returns the same database behind PgBouncer, and a session of another client there.
func (db database) pooled() (database, func(sql string) string) {
	pooler := &servers.Postgres{Port: servers.ForTest(db.t, db.server.StartPgBouncer).Port}
	return db.through(pooler.URL(db.name)), database{t: db.t, server: pooler, name: db.name}.session()
}

// await polls until a query of the database's sessions finds one.
func (db database) await(condition string) {
	db.t.Helper()
	watcher, start := db.session(), time.Now()
	for watcher("SELECT true FROM pg_stat_activity WHERE datname = current_database() AND "+condition) == "" {
		if time.Since(start) > 20*time.Second {
			db.t.Fatal("no session came to " + condition)
		}
		watcher("SELECT pg_sleep(0.01)")
	}
}

// suspended opens a reader that stops reading once it has sent a statement that holds mark, until resume is called.
func (db database) suspended(mark string) (reader dialects.Reader, resume func()) {
	gate := make(chan struct{})
	reader, err := db.Target.Open(db.t.Context(), dialects.Access{Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", db.server.Socket())
		return &stoppingConn{Conn: conn, mark: mark, gate: gate}, err
	}})
	dialecttest.Must(db.t, err)
	resume = sync.OnceFunc(func() { close(gate) })
	db.t.Cleanup(resume)
	return reader, resume
}

type stoppingConn struct {
	net.Conn
	mark      string
	gate      chan struct{}
	isStopped atomic.Bool
}

func (c *stoppingConn) Write(p []byte) (int, error) {
	if strings.Contains(string(p), c.mark) {
		c.isStopped.Store(true)
	}
	return c.Conn.Write(p)
}

func (c *stoppingConn) Read(p []byte) (int, error) {
	if c.isStopped.Load() {
		<-c.gate
	}
	return c.Conn.Read(p)
}

func TestWhatAPreviewSetsOffIsRolledBack(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE docs AS SELECT lo_create(0) AS body;
		CREATE VIEW v AS SELECT lo_unlink(body) AS c FROM docs`)
	s, other := db.open(), db.session()
	_, _ = db.preview(t.Context(), s.Reader, "v") // From version 16 on, lo_unlink is refused.
	dialecttest.Equal(t, "large objects", other("SELECT count(*) FROM pg_largeobject_metadata"), "1")

	s.All()
	for _, statement := range s.Statements() {
		if strings.Contains(statement.SQL, "COMMIT") {
			t.Fatalf("committed:\n%s", statement.SQL)
		}
	}
}

func TestPreviewDeliversNoNotification(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE VIEW v AS SELECT pg_notify('news', 'preview')::text AS c")
	config, err := pgconn.ParseConfig(db.server.URL(db.name))
	dialecttest.Must(t, err)
	var heard []string
	config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { heard = append(heard, n.Payload) }
	listener, err := pgconn.ConnectConfig(t.Context(), config)
	dialecttest.Must(t, err)
	defer listener.Close(t.Context())
	dialecttest.Must(t, listener.Exec(t.Context(), "LISTEN news").Close())

	_, err = db.preview(t.Context(), db.open().Reader, "v")
	dialecttest.Must(t, err)
	dialecttest.Must(t, db.Exec("NOTIFY news, 'last'"))
	dialecttest.Must(t, listener.WaitForNotification(t.Context()))
	dialecttest.Equal(t, "notifications", heard, []string{"last"})
}

func TestPreviewLeavesAPooledSessionAsItWas(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{"succeeds": "0", "fails": "1 / (n - 2)", "times out": "pg_sleep(60)", "is cancelled": "pg_sleep(60)"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, next := newDatabase(t, `CREATE VIEW v AS SELECT concat(set_config('work_mem', '77MB', false),
				pg_advisory_lock(7), pg_advisory_lock_shared(1, 2), `+ending+`) AS c FROM generate_series(1, 2) n`).pooled()
			reader := db.open().Reader
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			done := make(chan error)
			go func() {
				_, err := db.preview(ctx, reader, "v")
				done <- err
			}()
			if name == "is cancelled" {
				db.await("wait_event = 'PgSleep'")
				cancel()
			}
			if err := <-done; (err == nil) != (name == "succeeds") {
				t.Errorf("got %v", err)
			}
			db.session()("SET lock_timeout = '5s'; SELECT pg_advisory_xact_lock(7), pg_advisory_xact_lock(1, 2)")
			dialecttest.Equal(t, "setting", next("SHOW work_mem"), "4MB")
		})
	}
}

func TestPreviewSparesTheAdvisoryLockOfAPoolersOtherClient(t *testing.T) {
	t.Parallel()
	db, other := newDatabase(t, "CREATE TABLE t (c int)").pooled()
	other("SELECT pg_advisory_lock(7)")
	_, err := db.preview(t.Context(), db.open().Reader, "t")
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "still held", other("SELECT pg_advisory_unlock(7)"), "t")
}

func TestSuspendedPreviewHoldsUpNoWriterForTwoSeconds(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ value, state string }{
		"while the server works": {"concat(pg_advisory_lock(7), pg_sleep(60))", "wait_event = 'PgSleep'"},
		"while the server sends": {"concat(pg_advisory_lock(7), repeat('x', 200))", "wait_event = 'ClientWrite'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, "CREATE TABLE t AS SELECT generate_series(1, 100) AS n; CREATE VIEW wide AS SELECT "+test.value+" AS c FROM t")
			reader, resume := db.suspended("schematree.rows")
			go func() {
				defer reader.Close()
				// The rows are larger than a socket's buffers.
				_, _ = dialecttest.Preview(t.Context(), reader, catalog.Ref{Database: db.name, Schema: "public", Name: "wide"}, slices.Repeat([]catalog.Column{{Name: "c"}}, 60))
			}()
			writer := db.session()
			db.await(test.state)
			writer("SET lock_timeout = '2s'; ALTER TABLE t ADD added int; INSERT INTO t VALUES (0)")
			writer("SELECT pg_advisory_lock(7)")
			resume()
		})
	}
}

// smallLockTable has room for about a thousand locks, so that 700 partitions stand for a default server's 5,000.
var smallLockTable = servers.PostgresOptions{Settings: []string{"max_locks_per_transaction=10", "max_connections=20", "autovacuum=off"}}

// each runs a statement for %1$s from 1 to count, in as many transactions.
func each(count int, statement string) string {
	return fmt.Sprintf("DO $do$ BEGIN FOR i IN 1..%d LOOP EXECUTE format($$%s$$, i); COMMIT; END LOOP; END $do$", count, statement)
}

func TestPreviewOfManyPartitionsReadsAFewOrRefuses(t *testing.T) {
	t.Parallel()
	db := newDatabaseOn(t, servers.ForTest(t, smallLockTable.Start), `
		CREATE TABLE top (c int, d int) PARTITION BY RANGE (d);
		CREATE TABLE middle PARTITION OF top DEFAULT PARTITION BY LIST (c);
		CREATE INDEX ON top (c); CREATE INDEX ON top (d); CREATE INDEX ON top (c, d);
		CREATE VIEW over_top AS TABLE top; CREATE VIEW over_view AS TABLE over_top;
		CREATE TABLE parent (c int); INSERT INTO parent VALUES (0);
		CREATE TABLE guarded (c int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
		CREATE POLICY known ON guarded USING (c IN (SELECT c FROM top))`,
		each(700, "CREATE TABLE leaf%1$s PARTITION OF middle FOR VALUES IN (%1$s)"),
		each(700, "CREATE TABLE child%1$s (UNIQUE (c)) INHERITS (parent)"),
		"INSERT INTO leaf654 VALUES (654, 0); INSERT INTO child456 VALUES (456)")
	wantRows := func(reader dialects.Reader, name string, want ...string) {
		t.Helper()
		rows, err := db.preview(t.Context(), reader, name)
		dialecttest.Must(t, err)
		var got []string
		for _, row := range rows {
			got = append(got, row[0].Text)
		}
		dialecttest.Equal(t, name, got, want)
	}
	wantRefusal := func(reader dialects.Reader, name string) {
		t.Helper()
		_, err := db.preview(t.Context(), reader, name)
		wantError(t, err, dialects.Failed, "would lock more than")
	}
	owner := db.open().Reader
	wantRows(owner, "top", "654")
	wantRows(owner, "middle", "654")
	wantRows(owner, "parent", "0", "456")
	wantRefusal(owner, "over_top")
	wantRefusal(owner, "over_view")
	wantRows(owner, "guarded")

	// A leaf must show nothing that its parent would not.
	user := db.as("GRANT SELECT ON top, parent, guarded, child456 TO :role", "ALTER TABLE parent ENABLE ROW LEVEL SECURITY").open().Reader
	wantRefusal(user, "top")
	wantRefusal(user, "parent")
	wantRefusal(user, "guarded")
}

func TestReadOfViewsOverManyTablesFitsTheLockTable(t *testing.T) {
	t.Parallel()
	db := newDatabaseOn(t, servers.ForTest(t, smallLockTable.Start), each(3000, "CREATE TABLE t%s ()"), `DO $$ BEGIN FOR i IN 0..29 LOOP
		EXECUTE format('CREATE VIEW v%s AS %s', i, (SELECT string_agg('TABLE t' || i * 100 + n, ' UNION ALL ') FROM generate_series(1, 100) n));
		COMMIT; END LOOP; END $$`)
	s := db.open()
	s.ReadMarkers(catalog.DatabaseVersion{})
	for _, object := range s.All() {
		if object.Object.Ref.Kind == catalog.View && object.Details.Definition == "" {
			t.Errorf("%s has no text", object.Object.Ref.Name)
		}
	}
}

func TestPrintingOfTextHoldsUpNoWriterForTwoSeconds(t *testing.T) {
	t.Parallel()
	const views = 20
	db := newDatabase(t, each(views, "CREATE TABLE t%1$s (); CREATE VIEW v%1$s AS TABLE t%1$s"))
	var refs []catalog.Ref
	migrations := map[string]func(string) string{}
	for i := 1; i <= views; i++ {
		refs = append(refs, catalog.Ref{Database: db.name, Schema: "public", Kind: catalog.View, Name: fmt.Sprint("v", i)})
		migrations[fmt.Sprint("t", i)] = db.session()
	}
	isLocked, done := make(chan struct{}), make(chan error, 1)
	reader := db.traced(afterRawRows(func() {
		for table, migration := range migrations {
			migration("BEGIN; LOCK " + table)
		}
		close(isLocked)
	})).Reader
	go func() {
		_, err := reader.Details(t.Context(), refs)
		done <- err
	}()
	<-isLocked
	// Each table is let go just before the reader would give up on it, so the waits add up.
	watcher := db.session()
	var first string
	var since time.Time
	for len(done) == 0 {
		const ours = "FROM pg_locks WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND mode = 'AccessShareLock'"
		if first != "" && watcher("SELECT true "+ours+" AND relation = '"+first+"'::regclass") == "" {
			first = ""
		}
		if first != "" && time.Since(since) > 2*time.Second {
			t.Errorf("%s has been locked for %v", first, time.Since(since))
			first = ""
		}
		if table := watcher("SELECT relation::regclass " + ours + " AND NOT granted"); table != "" {
			watcher("SELECT pg_sleep(0.15)")
			migrations[table]("ROLLBACK")
			if first == "" {
				first, since = table, time.Now()
			}
		}
		watcher("SELECT pg_sleep(0.005)")
	}
	dialecttest.Must(t, <-done)
}
