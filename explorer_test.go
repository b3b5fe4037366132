//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"schematree/tui/terminaltest"
)

func widestLine(screen string) (widest int) {
	for line := range strings.SplitSeq(screen, "\n") {
		widest = max(widest, len([]rune(line)))
	}
	return widest
}

func TestTheExplorerStartsResizesAndQuits(t *testing.T) {
	t.Parallel()
	s := inTerminal(t, command(t.TempDir(), "schematree", "demo"))
	s.expect("Tables", "customers", "orders")
	for _, width := range []int{140, 50, 120} {
		must(t, s.Resize(width, 24))
		s.expectThat("a frame of the new width", func(screen string) bool {
			return strings.Contains(screen, "customers") && widestLine(screen) == width
		})
	}
	s.press("q")
	s.expectExit(0)
}

func TestASignalLeavesTheTerminalRestored(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		s := inTerminal(t, command(t.TempDir(), "schematree", "demo"))
		s.expect("customers")
		must(t, s.Process().Signal(signal))
		s.expectExit(128 + int(signal))
	}
}

func TestTheExplorerIsSuspendedAndResumedByAShell(t *testing.T) {
	t.Parallel()
	s := inTerminal(t, command(t.TempDir(), "sh", "-mc", "schematree demo; echo suspended; read line; fg"))
	s.expect("customers")
	s.press(terminaltest.Ctrl('z'))
	s.expect("suspended")
	must(t, s.Restored())
	s.press(terminaltest.Enter)
	s.expect("customers")
	s.press("q")
	s.expectExit(0)
}

func TestTheExplorerFindsItsTargets(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	makeSQLite(t, filepath.Join(home, "one.db"), "CREATE TABLE apples (id INT)")
	makeSQLite(t, filepath.Join(home, "two.db"), "CREATE TABLE pears (id INT)")
	must(t, os.WriteFile(filepath.Join(home, "config.toml"), []byte("[profiles.orchard]\nurl = 'two.db'\n"), 0o600))
	for _, test := range []struct {
		args, url string
		shows     []string
	}{
		{"", "sqlite:one.db", []string{"apples"}},
		{"orchard", "sqlite:one.db", []string{"pears"}},
		{"one.db orchard", "", []string{"one.db", "orchard"}},
		{"", "", []string{"orchard", "two.db"}},
	} {
		s := inTerminal(t, command(home, "schematree", strings.Fields(test.args)...), "DATABASE_URL="+test.url)
		s.expect(test.shows...)
		must(t, s.Process().Signal(syscall.SIGTERM))
		s.expectExit(128 + int(syscall.SIGTERM))
	}
}

func TestTheExplorerBrowsesAFileThatHasGone(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	makeSQLite(t, filepath.Join(home, "one.db"), "CREATE TABLE apples (ripeness INT)")
	must(t, command(home, "schematree", "refresh", "one.db").Run())
	must(t, os.Remove(filepath.Join(home, "one.db")))
	s := inTerminal(t, command(home, "schematree", "one.db"))
	s.expect("apples")
	s.press("G", terminaltest.Up)
	s.expect("ripeness")
	s.press("q")
	s.expectExit(0)
}

func TestAWatchingExplorerShowsANewTable(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	makeSQLite(t, filepath.Join(home, "one.db"), "CREATE TABLE apples (id INT)")
	s := inTerminal(t, command(home, "schematree", "one.db", "--watch", "200ms"))
	s.expect("apples")
	makeSQLite(t, filepath.Join(home, "one.db"), "CREATE TABLE quinces (id INT)")
	s.expect("quinces")
}

func TestAWrongPathEndsTheExplorerWithOneMessage(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := inTerminal(t, command(home, "schematree", "sqlite:missing.db"))
	s.expectExit(2)
	if created, err := os.ReadDir(home); len(created) > 0 || err != nil || strings.Count(s.Text(), "schematree: ") != 1 {
		t.Errorf("created %v (%v), and printed:\n%s", created, err, s.Text())
	}
}
