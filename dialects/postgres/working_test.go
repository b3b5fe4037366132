package postgres_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func isWorking(t *testing.T, reader dialects.Reader) bool {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	return reader.(dialects.ServerReader).IsWorking(ctx)
}

// inBackground makes a call that lasts until the test ends.
func inBackground(t *testing.T, call func(context.Context)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		call(t.Context())
	}()
	t.Cleanup(func() { <-done })
}

func TestSlowStatementIsWorking(t *testing.T) {
	t.Parallel()
	for name, route := range map[string]func(database) database{
		"direct":       func(db database) database { return db.as() },
		"no room":      func(db database) database { return db.as("ALTER ROLE :role CONNECTION LIMIT 1") },
		"untracked":    func(db database) database { return db.as("ALTER ROLE :role SET track_activities = off") },
		"view revoked": func(db database) database { return db.as("REVOKE SELECT ON pg_stat_activity FROM PUBLIC") },
		"pool is full": func(db database) database { pooled, _ := db.pooled(); return pooled },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := route(newDatabase(t))
			s := db.open()
			s.ReadMarkers(catalog.DatabaseVersion{})
			dialecttest.Equal(t, "working before", isWorking(t, s.Reader), false)
			// Every statement that lists the databases now takes long.
			s.Exec(`ALTER FUNCTION has_database_privilege(oid, text) RENAME TO former; SET allow_system_table_mods = on;
				CREATE FUNCTION pg_catalog.has_database_privilege(oid, text) RETURNS bool LANGUAGE sql
				AS 'SELECT pg_advisory_xact_lock(1); SELECT pg_sleep(60) IS NULL'`)
			inBackground(t, func(ctx context.Context) { _, _ = s.Reader.Databases(ctx) })
			// Version 13 shows no wait of a session that is not tracked.
			db.await("pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')")
			dialecttest.Equal(t, "working", isWorking(t, s.Reader), true)
		})
	}
}

func TestStatementOnADeadLinkIsNotWorking(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ columns, state string }{
		"answered":    {"c", "state = 'idle' AND query LIKE '%schematree.rows%'"},
		"stuck there": {"wide", "wait_event = 'ClientWrite'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, "CREATE VIEW slow AS SELECT 1 AS c, repeat('x', 200) AS wide FROM generate_series(1, 100)")
			reader, resume := db.suspended("schematree.rows")
			defer resume()
			inBackground(t, func(ctx context.Context) {
				defer reader.Close()
				_, _ = dialecttest.Preview(ctx, reader, catalog.Ref{Database: db.name, Schema: "public", Name: "slow"}, slices.Repeat([]catalog.Column{{Name: test.columns}}, 60))
			})
			db.await("application_name = 'schematree' AND " + test.state)
			dialecttest.Equal(t, "working", isWorking(t, reader), false)
		})
	}
}

func TestStatementIsFoundBehindAPoolerWithRoom(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE VIEW slow AS SELECT pg_sleep(60)::text AS c")
	port := servers.ForTest(t, func(dir string) (*servers.PgBouncer, error) { return db.server.StartPool(dir, 3) }).Port
	proxy := servers.NewProxy(t, port)
	lost := db.through(servers.PostgresURL(proxy.Port, servers.Superuser, db.name)).open().Reader
	busy := db.through(servers.PostgresURL(port, servers.Superuser, db.name)).open().Reader

	proxy.SetSilent(true)
	sent := proxy.RoundTrips()
	inBackground(t, func(ctx context.Context) { _, _ = lost.Databases(ctx) })
	inBackground(t, func(ctx context.Context) { _, _ = db.preview(ctx, busy, "slow") })
	db.await("wait_event = 'PgSleep'")
	dialecttest.Equal(t, "working on the one", isWorking(t, busy), true)
	for proxy.RoundTrips() == sent {
		time.Sleep(time.Millisecond)
	}
	proxy.SetSilent(false)
	// On a busy machine the pooler may be slow to open a connection, and then counts as full.
	for start := time.Now(); isWorking(t, lost); {
		if time.Since(start) > 10*time.Second {
			t.Fatal("working on a statement that was lost")
		}
	}
}

func TestSilentServerIsNotWorkingAndSendsNothing(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	proxy := servers.NewProxy(t, db.server.Port)
	var received atomic.Int64
	reader, err := parse(t, servers.PostgresURL(proxy.Port, servers.Superuser, db.name)).Open(t.Context(), dialects.Access{Received: func() { received.Add(1) }})
	dialecttest.Must(t, err)
	if received.Swap(0) == 0 {
		t.Error("the login's bytes went unreported")
	}
	proxy.SetSilent(true)
	sent := proxy.RoundTrips()
	inBackground(t, func(ctx context.Context) {
		defer reader.Close()
		_, _ = reader.Databases(ctx)
	})
	for proxy.RoundTrips() == sent {
		time.Sleep(time.Millisecond)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	dialecttest.Equal(t, "working while silent", reader.(dialects.ServerReader).IsWorking(ctx), false)
	proxy.SetSilent(false)
	dialecttest.Equal(t, "working on a statement that was lost", isWorking(t, reader), false)
	dialecttest.Equal(t, "received", received.Load(), 0)
}
