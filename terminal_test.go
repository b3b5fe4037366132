//go:build unix

package main

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"schematree/dialects/dialecttest/servers"
	"schematree/tui/terminaltest"
)

// session is the program in a terminal of its own.
type session struct {
	*terminaltest.Terminal
	t *testing.T
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(home, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = home, privateEnv(home)
	return cmd
}

func inTerminal(t *testing.T, cmd *exec.Cmd, env ...string) session {
	t.Helper()
	terminal, err := terminaltest.Start(cmd, terminaltest.Options{Env: env})
	must(t, err)
	t.Cleanup(terminal.Close)
	return session{terminal, t}
}

func (s session) expect(texts ...string) {
	s.t.Helper()
	_, err := s.WaitFor(texts...)
	must(s.t, err)
}

func (s session) expectThat(what string, holds func(screen string) bool) {
	s.t.Helper()
	_, err := s.WaitUntil(what, holds)
	must(s.t, err)
}

func (s session) press(keys ...string) {
	s.t.Helper()
	_, err := s.Send(keys...)
	must(s.t, err)
}

// expectExit also checks that the terminal is as the shell left it.
func (s session) expectExit(status int) {
	s.t.Helper()
	state, err := s.Exit()
	must(s.t, err)
	if state.ExitCode() != status {
		s.t.Fatalf("%v, want exit status %d; the screen:\n%s", state, status, s.Text())
	}
	must(s.t, s.Restored())
}

func makeSQLite(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(script)
	must(t, err)
}

func TestCatalogTextCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	const title, csi = "\x1b]0;owned\a", "\u009b"
	home := t.TempDir()
	makeSQLite(t, filepath.Join(home, "odd.db"), fmt.Sprintf(
		`CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b ("%s" INT DEFAULT '%s' REFERENCES a)`, title+csi, title))
	for _, args := range []string{"show odd.db b", "show odd.db b --ddl", "show odd.db b --json", "path odd.db a b", "search odd.db owned", "erd odd.db", "dump odd.db"} {
		s := inTerminal(t, command(home, "schematree", strings.Fields(args)...))
		_, err := s.Exit()
		must(t, err)
		if !strings.Contains(s.Output(), "owned") || strings.Contains(s.Output(), "\x1b]") || strings.Contains(s.Output(), csi) {
			t.Errorf("%s printed %q", args, s.Output())
		}
	}
}

func TestColourIsForTerminalsThatWantIt(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for env, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		s := inTerminal(t, command(home, "schematree", "show", "demo", "orders"), env)
		s.expectExit(0)
		if got := strings.Contains(s.Output(), "\x1b[1morders"); got != want {
			t.Errorf("under %s, styled = %v", env, got)
		}
	}
}

func TestClearingEverythingAsksFirst(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	must(t, command(home, "schematree", "refresh", "demo").Run())
	for _, step := range []struct {
		reply  string
		status int
	}{{terminaltest.Enter, 2}, {terminaltest.Ctrl('c'), 130}, {"Y" + terminaltest.Enter, 0}} {
		s := inTerminal(t, command(home, "schematree", "cache", "clear"))
		s.expect("Remove 1 cached connection", "[y/N]")
		s.press(step.reply)
		s.expectExit(step.status)
	}
	if command(home, "schematree", "dump", "--offline", "demo").Run() == nil {
		t.Error("the cache outlived a yes")
	}
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	for _, args := range [][]string{{"dump", "demo"}, {"show", "demo", "orders"}} {
		var stderr strings.Builder
		cmd := command(t.TempDir(), "schematree", args...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGPIPE) || stderr.Len() > 0 {
			t.Errorf("%s ended with %v and said %q", args[0], err, &stderr)
		}
	}
}

// isLocked reports whether another process has a lock on any part of a file.
func isLocked(t *testing.T, path string) bool {
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	must(t, syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock))
	return lock.Type != syscall.F_UNLCK
}

func awaitLock(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !isLocked(t, path); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatal("the file was never locked")
		}
	}
}

func makeDuckDB(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("duckdb", path)
	must(t, err)
	defer db.Close()
	_, err = db.Exec(script)
	must(t, err)
}

func TestNoFileIsLockedWhileSuspended(t *testing.T) {
	t.Parallel()
	// These take a while to open, so that Ctrl-Z comes while the file is locked.
	var views strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&views, "CREATE VIEW w%d AS SELECT n IN (%s1) AS n FROM t;", i, strings.Repeat("0, ", 200))
	}
	script := `BEGIN; CREATE TABLE t (n BIGINT);
		CREATE VIEW endless AS WITH RECURSIVE up (n) AS (SELECT 1::BIGINT UNION ALL SELECT n + 1 FROM up) SELECT max(n) AS top FROM up;` + views.String() + "COMMIT"
	for engine, create := range map[string]func(t *testing.T, path string){
		"duckdb": func(t *testing.T, path string) { makeDuckDB(t, path, script) },
		"sqlite": func(t *testing.T, path string) { makeSQLite(t, path, strings.Replace(script, "::BIGINT", "", 1)) },
	} {
		t.Run(engine, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "app.db")
			create(t, path)
			start := func(args string, files ...*os.File) session {
				shell := command(filepath.Dir(path), "sh", "-mc", "schematree "+args+"; echo suspended; read line; fg")
				shell.ExtraFiles = files
				return inTerminal(t, shell)
			}
			suspendAndResume := func(s session) {
				awaitLock(t, path)
				s.press(terminaltest.Ctrl('z'))
				s.expect("suspended")
				if isLocked(t, path) {
					t.Error("the file is locked")
				}
				s.press(terminaltest.Enter)
			}

			// The dump overfills the pipe, so the command cannot end before Ctrl-Z.
			output, input, err := os.Pipe()
			must(t, err)
			defer output.Close()
			s := start("dump app.db >&3", input)
			must(t, input.Close())
			suspendAndResume(s)
			if dump, _ := io.ReadAll(output); !strings.Contains(string(dump), `"top"`) {
				t.Errorf("the dump has %d bytes, and lacks the view's column", len(dump))
			}
			s.expectExit(0)

			s = start("app.db")
			s.expect("Views")
			s.press("/", "endless")
			s.expect("› endless")
			s.press(terminaltest.Enter)
			s.expect("top")
			s.press("p")
			suspendAndResume(s)
			s.expect("endless")
			s.press("q")
			s.expectExit(0)
		})
	}
}

func TestCommandsOnAServer(t *testing.T) {
	t.Parallel()
	server := startPostgres(t)
	must(t, server.Exec("postgres", "CREATE ROLE guarded LOGIN PASSWORD 'hunter2'; CREATE TABLE witness (id int)"))
	prompted := func(t *testing.T) session {
		s := inTerminal(t, command(t.TempDir(), "schematree", "show", servers.PostgresURL(server.Port, "guarded", "postgres"), "witness"))
		s.expect("Password for guarded@")
		return s
	}

	t.Run("a password is asked for and not shown", func(t *testing.T) {
		s := prompted(t)
		s.press("hunter2", terminaltest.Enter)
		s.expectExit(0)
		if !strings.Contains(s.Text(), "public.witness") || strings.Contains(s.Output(), "hunter2") {
			t.Errorf("printed %q", s.Output())
		}
	})
	t.Run("a wrong password is not asked for again", func(t *testing.T) {
		s := prompted(t)
		s.press("guess", terminaltest.Enter)
		s.expectExit(2)
	})
	t.Run("ctrl+c at the prompt gives the echo back", func(t *testing.T) {
		s := prompted(t)
		s.press(terminaltest.Ctrl('c'))
		s.expectExit(130)
	})
	t.Run("ctrl+c ends a slow read and wipes its progress", func(t *testing.T) {
		proxy, home := servers.NewProxy(t, server.Port), t.TempDir()
		proxy.SetDelay(400 * time.Millisecond)
		s := inTerminal(t, command(home, "schematree", "refresh", servers.PostgresURL(proxy.Port, servers.Superuser, "postgres")))
		s.expect("reading postgres: ")
		proxy.SetSilent(true)
		s.press(terminaltest.Ctrl('c'))
		s.expectExit(130)
		if strings.Contains(s.Text(), "reading") {
			t.Errorf("the screen still shows:\n%s", s.Text())
		}
	})
}
