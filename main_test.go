package main

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"

	"schematree/dialects/dialecttest/servers"
)

// TestMain puts the test binary on PATH as schematree.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"schematree": main})
}

// privateEnv keeps a run away from the user's own cache, config and databases.
func privateEnv(dir string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + dir,
		"SCHEMATREE_CACHE_DIR=" + filepath.Join(dir, "cache"),
		"SCHEMATREE_CONFIG=" + filepath.Join(dir, "config.toml"),
		// The race detector would otherwise idle for a second at each exit.
		"GORACE=atexit_sleep_ms=0",
	}
}

// TestCommands runs the scripts of testdata/script, which have these commands beside the usual ones:
//
//	status N PROGRAM ARGS...   exec, expecting that exit status
//	sqlite FILE SQL            run SQL, or the .sql file of that name, on a database file
//	duckdb FILE SQL            the same
//	start postgres|mysql       start a server, and set $PORT; the role guarded needs a password
//	sql DATABASE SQL           run SQL on that server; "" is its first database
//	lock DATABASE TABLE        hold an exclusive lock on a table until unlock
//	halt                       stop that server
//	forward                    set $FORWARDED to a port that leads to that server, the same port each time
//	silent [N]                 have that port stop answering, at once or after N round trips
//	absent TEXT PATH           no file under PATH holds TEXT, compressed or not
//	damage                     flip a bit in each of the cache's payloads
func TestCommands(t *testing.T) {
	schemas, err := filepath.Abs("testdata/schemas")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("SCHEMATREE_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, privateEnv(env.WorkDir)...), "SCHEMAS="+schemas)
			env.Values[serverKey{}] = &scriptServer{tb: env.T().(testing.TB)}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "absent": absent, "damage": damage,
			"sqlite": onFile("sqlite3"), "duckdb": onFile("duckdb"),
			"start": onServer((*scriptServer).start), "sql": onServer((*scriptServer).sql), "halt": onServer((*scriptServer).halt),
			"lock": onServer((*scriptServer).lock), "unlock": onServer((*scriptServer).unlock), "forward": onServer((*scriptServer).forward), "silent": onServer((*scriptServer).silent),
		},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func sqlOf(ts *testscript.TestScript, argument string) string {
	if strings.HasSuffix(argument, ".sql") {
		return ts.ReadFile(argument)
	}
	return argument
}

func onFile(driver string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		db, err := sql.Open(driver, ts.MkAbs(args[0]))
		ts.Check(err)
		_, err = db.Exec(sqlOf(ts, args[1]))
		ts.Check(errors.Join(err, db.Close()))
	}
}

func eachFile(ts *testscript.TestScript, root string, visit func(path string, content []byte)) {
	ts.Check(filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			visit(path, []byte(ts.ReadFile(path)))
		}
		return err
	}))
}

func absent(ts *testscript.TestScript, neg bool, args []string) {
	const frameMagic = "\x28\xb5\x2f\xfd"
	decoder, err := zstd.NewReader(nil)
	ts.Check(err)
	defer decoder.Close()
	var holder string
	eachFile(ts, args[1], func(path string, content []byte) {
		for frame := range bytes.SplitSeq(bytes.Clone(content), []byte(frameMagic)) {
			// What follows a frame fails to decode, after the frame has.
			content, _ = decoder.DecodeAll(append([]byte(frameMagic), frame...), content)
		}
		if bytes.Contains(content, []byte(args[0])) {
			holder = path
		}
	})
	if (holder != "") != neg {
		ts.Fatalf("%q is in %s", args[0], cmp.Or(holder, "no file"))
	}
}

func damage(ts *testscript.TestScript, _ bool, _ []string) {
	eachFile(ts, "cache", func(path string, content []byte) {
		if filepath.Ext(path) == ".payload" {
			content[len(content)/2] ^= 1
			ts.Check(os.WriteFile(path, content, 0o600))
		}
	})
}

// scriptServer is the server of one script.
type scriptServer struct {
	tb     testing.TB
	server interface {
		Exec(database string, scripts ...string) error
		Stop()
	}
	port    int
	first   string
	proxy   *servers.Proxy
	release func() error
}

type serverKey struct{}

func onServer(run func(*scriptServer, *testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		run(ts.Value(serverKey{}).(*scriptServer), ts, args)
	}
}

func startPostgres(tb testing.TB) *servers.Postgres {
	return servers.ForTest(tb, servers.PostgresOptions{
		Rules: []string{"host all guarded all scram-sha-256"},
		// A vacuum would make an idle server busy, and so change the counts of statements.
		Settings: []string{"autovacuum=off"},
	}.Start)
}

func (s *scriptServer) start(ts *testscript.TestScript, args []string) {
	if args[0] == "postgres" {
		server := startPostgres(s.tb)
		s.server, s.port, s.first = server, server.Port, "postgres"
	} else {
		server := servers.ForTest(s.tb, servers.MySQLOptions{}.Start)
		s.server, s.port = server, server.Port
	}
	ts.Setenv("PORT", strconv.Itoa(s.port))
}

func (s *scriptServer) sql(ts *testscript.TestScript, args []string) {
	ts.Check(s.server.Exec(cmp.Or(args[0], s.first), sqlOf(ts, args[1])))
}

func (s *scriptServer) halt(*testscript.TestScript, []string) {
	s.server.Stop()
}

func (s *scriptServer) lock(ts *testscript.TestScript, args []string) {
	if server, ok := s.server.(*servers.MySQL); ok {
		var err error
		s.release, err = server.Lock(args[0], args[1])
		ts.Check(err)
		return
	}
	locking, err := pgx.Connect(s.tb.Context(), servers.PostgresURL(s.port, servers.Superuser, args[0]))
	ts.Check(err)
	_, err = locking.Exec(s.tb.Context(), "BEGIN; LOCK "+args[1])
	ts.Check(err)
	s.release = func() error {
		_, err := locking.Exec(s.tb.Context(), "ROLLBACK")
		return errors.Join(err, locking.Close(s.tb.Context()))
	}
}

func (s *scriptServer) unlock(ts *testscript.TestScript, _ []string) {
	ts.Check(s.release())
}

func (s *scriptServer) forward(ts *testscript.TestScript, _ []string) {
	if s.proxy == nil {
		s.proxy = servers.NewProxy(s.tb, s.port)
	}
	s.proxy.SetUpstream(s.port)
	ts.Setenv("FORWARDED", strconv.Itoa(s.proxy.Port))
}

func (s *scriptServer) silent(ts *testscript.TestScript, args []string) {
	if len(args) == 0 {
		s.proxy.SetSilent(true)
		return
	}
	roundTrips, err := strconv.Atoi(args[0])
	ts.Check(err)
	s.proxy.SilenceAfter(roundTrips)
}
