package workspace_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schematree/config"
	"schematree/dialects"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer"
	"schematree/explorer/workspace"
	"schematree/metacache/disk"
	"schematree/tui/terminaltest"
)

const (
	secret = "hunter2"
	// childVariable names the directory of a home for which the test binary plays a front end.
	childVariable = "SCHEMATREE_TEST_HOME"
)

var postgresServer = servers.Shared[*servers.Postgres]{Start: func(dir string) (*servers.Postgres, error) {
	server, err := servers.PostgresOptions{Rules: []string{"host all reader 127.0.0.1/32 scram-sha-256"}}.Start(dir)
	if err == nil {
		err = server.CreateDatabase("shop", "CREATE TABLE orders (id int); CREATE ROLE reader LOGIN PASSWORD '"+secret+"'")
	}
	return server, err
}}

func TestMain(m *testing.M) {
	if dir := os.Getenv(childVariable); dir != "" {
		playFrontEnd(home{dir}, os.Args[1] == "lend")
		return
	}
	defer postgresServer.Close()
	m.Run()
}

// playFrontEnd refreshes the profile p twice, reports each outcome, and waits for a line.
func playFrontEnd(h home, lends bool) {
	w := h.workspace()
	if lends {
		w.LendTerminal(func(use func()) { use() })
	}
	c := must(w.Open("p"))
	defer c.Close()
	for _, round := range []string{"first", "second"} {
		_, err := c.Refresh(context.Background(), explorer.Request{})
		fmt.Printf("%s: %v\n", round, err)
	}
	_, _ = fmt.Scanln()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// home is a directory with a config and a cache.
type home struct{ dir string }

func newHome(t *testing.T, toml string, args ...any) home {
	h := home{must(filepath.EvalSymlinks(t.TempDir()))}
	h.write("config.toml", fmt.Sprintf(toml, args...))
	return h
}

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

func (h home) write(name, content string) {
	must(0, os.WriteFile(h.path(name), []byte(content), 0o600))
}

// database makes a file with one table.
func (h home) database(driver, name string) string {
	db := must(sql.Open(driver, h.path("new")))
	must(db.Exec("CREATE TABLE orders (id int)"))
	must(0, db.Close())
	must(0, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(0, os.Rename(h.path("new"), h.path(name)))
	return h.path(name)
}

func (h home) settings() workspace.Settings {
	return workspace.Settings{
		Dialects: []dialects.Dialect{postgres.Dialect{}, sqlite.Dialect{}, duckdb.Dialect{}, mysql.Dialect{}},
		Config:   must(config.Load(h.path("config.toml"), nil)), Store: disk.NewStore(h.path("cache"), time.Now),
	}
}

func (h home) workspace() *workspace.Workspace { return workspace.New(h.settings()) }

func (h home) offline() *workspace.Workspace {
	settings := h.settings()
	settings.Offline = true
	return workspace.New(settings)
}

// inTerminal runs playFrontEnd in a process and terminal of its own.
func (h home) inTerminal(t *testing.T, mode string) *terminaltest.Terminal {
	terminal := must(terminaltest.Start(exec.Command(must(os.Executable()), mode),
		terminaltest.Options{Width: 300, Env: []string{childVariable + "=" + h.dir}}))
	t.Cleanup(terminal.Close)
	return terminal
}

func open(t *testing.T, w *workspace.Workspace, target string) *explorer.Connection {
	t.Helper()
	c, err := w.Open(target)
	if err != nil {
		t.Fatalf("%s: %v", target, err)
	}
	t.Cleanup(c.Close)
	return c
}

func refresh(t *testing.T, c *explorer.Connection) error {
	_, err := c.Refresh(t.Context(), explorer.Request{Asked: true})
	return err
}

func wantRead(t *testing.T, c *explorer.Connection) {
	t.Helper()
	if err := refresh(t, c); err != nil {
		t.Fatal(err)
	}
}

// wantError also holds that the error is one line with a next step, and keeps the secret.
func wantError(t *testing.T, err error, class dialects.Class, text string) {
	t.Helper()
	message := fmt.Sprint(err)
	if dialects.ClassOf(err) != class || !strings.Contains(message, text) || !strings.Contains(message, "; ") ||
		strings.Contains(message, "\n") || strings.Contains(message, secret) {
		t.Errorf("got %q of class %d, want %q of class %d", message, dialects.ClassOf(err), text, class)
	}
}
