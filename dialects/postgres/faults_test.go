package postgres_test

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

const lockEverything = `BEGIN; DO $$ DECLARE t regclass; BEGIN
	FOR t IN SELECT oid FROM pg_class WHERE relkind IN ('r', 'p') AND oid >= 16384 LOOP
		EXECUTE format('LOCK %s IN ACCESS EXCLUSIVE MODE', t);
	END LOOP; END $$`

// traced opens a reader that calls hook after each round trip.
func (db database) traced(hook func(dialects.Statement)) *dialecttest.Session {
	s := db.open()
	s.Close()
	var err error
	s.Reader, err = db.Target.Open(db.t.Context(), dialects.Access{Trace: hook})
	dialecttest.Must(db.t, err)
	db.t.Cleanup(func() { _ = s.Reader.Close() })
	return s
}

// afterRawRows runs change once, between the reading of rows and the printing of text.
func afterRawRows(change func()) func(dialects.Statement) {
	change = sync.OnceFunc(change)
	return func(statement dialects.Statement) {
		if strings.Contains(statement.SQL, "pg_locks") {
			change()
		}
	}
}

func wantAllButText(t *testing.T, locked, free []catalog.Description) {
	t.Helper()
	var blocked []string
	free = slices.Clone(free)
	for i := range locked {
		if locked[i].Details.Blocked {
			blocked = append(blocked, locked[i].Object.Ref.Name)
		}
		locked[i].Details, _ = catalog.Comparable(&locked[i].Details, &free[i].Details)
		free[i].Details.Permissions = free[i].Details.Stated()
	}
	dialecttest.Equal(t, "blocked", blocked, []string{"plan", "reading", "staff", "cheap"})
	dialecttest.Equal(t, "objects", locked, free)
}

func TestLockedTablesGiveNamesColumnsAndKeysWithoutWaiting(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, awkward(t))
	s, migration := db.open(), db.session()
	free := s.All()
	migration(lockEverything)
	s.ReadMarkers(catalog.DatabaseVersion{})
	wantAllButText(t, s.All(), free)
	if slices.ContainsFunc(s.Statements(), func(statement dialects.Statement) bool { return statement.Err != nil }) {
		t.Error("a statement waited for a lock")
	}
	_, err := dialecttest.Preview(t.Context(), s.Reader, s.Ref(catalog.Table, "plan"), nil)
	wantError(t, err, dialects.TimedOut, "lock")

	migration("ROLLBACK")
	dialecttest.Equal(t, "objects afterwards", s.All(), free)
}

func TestLockTakenDuringAReadCostsOnlyItsText(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, awkward(t))
	free, migration := db.open().All(), db.session()
	wantAllButText(t, db.traced(afterRawRows(func() { migration(lockEverything) })).All(), free)
}

func TestPartsDroppedDuringAReadAreLeftOut(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, awkward(t))
	migration := db.session()
	s := db.traced(afterRawRows(func() { migration("DROP TYPE tier CASCADE; DROP TRIGGER touch ON staff") }))
	refs := []catalog.Ref{s.Ref(catalog.Table, "plan"), s.Ref(catalog.Table, "staff"), s.Ref(catalog.View, "cheap")}
	details, err := s.Reader.Details(t.Context(), refs)
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "details", details, []catalog.Details{s.Describe(refs[0]).Details, s.Describe(refs[1]).Details},
		cmpopts.SortSlices(func(a, b catalog.Details) bool { return a.Ref.Name < b.Ref.Name }))
}

func TestReaderIsNamedLimitedReadOnlyAndIdleBetweenCalls(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, awkward(t), `
		CREATE VIEW limits AS SELECT concat_ws(' ', current_setting('statement_timeout'), current_setting('lock_timeout'),
			current_setting('idle_in_transaction_session_timeout'), current_setting('jit')) AS value;
		CREATE VIEW writing AS SELECT nextval('meter_id_seq')`)
	s := db.open()
	s.ReadMarkers(catalog.DatabaseVersion{})
	s.All()
	dialecttest.Equal(t, "limits", s.Preview(s.Ref(catalog.View, "limits")), [][]dialects.Cell{{{Text: "1500ms 250ms 5s off"}}})
	_, err := dialecttest.Preview(t.Context(), s.Reader, s.Ref(catalog.View, "writing"), []catalog.Column{{Name: "nextval"}})
	if err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a preview that writes gave %v", err)
	}
	dialecttest.Equal(t, "state and locks", db.session()(`
		SELECT string_agg(concat(state, ' ', (SELECT count(*) FROM pg_locks l WHERE l.pid = a.pid)), ',')
		FROM pg_stat_activity a WHERE datname = current_database() AND application_name = 'schematree'`), "idle 0")
}

// suspendable is a connection whose reads wait while its gate is locked.
type suspendable struct {
	net.Conn
	gate *sync.Mutex
}

func (s suspendable) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	s.gate.Lock()
	defer s.gate.Unlock()
	return n, err
}

func TestSuspendedClientHoldsUpNoMigration(t *testing.T) {
	t.Parallel()
	// The view's text is larger than a socket's buffers.
	db := newDatabase(t, `CREATE TABLE t (); DO $$ BEGIN EXECUTE format('CREATE VIEW v AS SELECT %L AS c FROM t', repeat('x', 2000000)); END $$`)
	var gate sync.Mutex
	reader, err := db.Target.Open(t.Context(), dialects.Access{
		Trace: afterRawRows(gate.Lock),
		Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, "unix", db.server.Socket())
			return suspendable{conn, &gate}, err
		},
	})
	dialecttest.Must(t, err)
	defer reader.Close()
	done := make(chan error, 1)
	go func() {
		_, err := reader.Details(t.Context(), []catalog.Ref{{Database: db.name, Schema: "public", Kind: catalog.View, Name: "v"}})
		done <- err
	}()
	migration := db.session()
	for migration("SELECT true FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'ClientWrite'") == "" && len(done) == 0 {
		migration("SELECT pg_sleep(0.01)")
	}
	err = db.Exec("LOCK t, v NOWAIT; SELECT")
	gate.Unlock()
	dialecttest.Must(t, err)
	dialecttest.Must(t, <-done)
}

func TestServerKilledDuringAReadIsUnreachable(t *testing.T) {
	t.Parallel()
	db := newDatabaseOn(t, servers.ForTest(t, servers.PostgresOptions{}.Start), awkward(t))
	s := db.traced(afterRawRows(db.server.Kill))
	_, err := s.Reader.Details(t.Context(), []catalog.Ref{s.Ref(catalog.Table, "plan")})
	wantError(t, err, dialects.Unreachable, "lost the connection")
	_, err = s.Reader.Databases(t.Context())
	wantError(t, err, dialects.Unreachable, "cannot reach")
}

func TestServerThatNeverAnswersTimesOut(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	proxy := servers.NewProxy(t, db.server.Port)
	target := servers.PostgresURL(proxy.Port, servers.Superuser, db.name)
	s := db.through(target).open()
	proxy.SetSilent(true)

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := s.Reader.Databases(ctx)
	wantError(t, err, dialects.TimedOut, "did not answer")
	_, err = logIn(t, target+"?connect_timeout=1", dialects.Access{})
	wantError(t, err, dialects.Unreachable, "no answer")
}

func TestFirstScreenTakesFiveRoundTrips(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, awkward(t))
	proxy := servers.NewProxy(t, db.server.Port)
	s := db.through(servers.PostgresURL(proxy.Port, servers.Superuser, db.name)).open()
	s.Objects(catalog.Selection{Schemas: []string{s.Schema}})
	// Asking for TLS, logging in, databases, schemas, objects.
	dialecttest.Equal(t, "round trips", proxy.RoundTrips(), 5)
}
