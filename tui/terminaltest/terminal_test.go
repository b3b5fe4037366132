package terminaltest_test

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"schematree/tui/terminaltest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, script string) *terminaltest.Terminal {
	terminal := must(terminaltest.Start(exec.Command("sh", "-c", script), terminaltest.Options{}))
	t.Cleanup(terminal.Close)
	return terminal
}

func TestKeysSizesAndSignalsReachTheProgram(t *testing.T) {
	terminal := start(t, `trap 'exit 7' TERM; while read -r word; do echo "$word is $(stty size)"; done`)
	sent := must(terminal.Send("one", terminaltest.Enter))
	if shown := must(terminal.WaitFor("one is 30 100")); !shown.After(sent) {
		t.Errorf("shown at %v, before it was sent at %v", shown, sent)
	}
	must(0, terminal.Resize(40, 10))
	must(terminal.Send("two", terminaltest.Enter))
	must(terminal.WaitFor("two is 10 40"))
	must(0, terminal.Process().Signal(syscall.SIGTERM))
	if code := must(terminal.Exit()).ExitCode(); code != 7 {
		t.Errorf("exit code %d", code)
	}
	must(0, terminal.Restored())
}

func TestCellsKeepTheirColourAndWidth(t *testing.T) {
	terminal := start(t, `printf '\033[31m表\033[m.'`)
	must(terminal.Exit())
	if row := terminal.Cells()[0]; row[0].Width != 2 || row[0].Style.Fg != ansi.Red || row[2].Content != "." || row[2].Style.Fg != nil {
		t.Errorf("got %+v", row[:3])
	}
}

func TestAWaitEndsWithTheProgramAndShowsTheScreen(t *testing.T) {
	if _, err := start(t, "echo goodbye").WaitFor("hello"); err == nil || !strings.Contains(err.Error(), "goodbye") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAProgramLeavesBehindIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		`stty raw`: "line settings", `printf '\033[?1049h'`: "alternate", `printf '\033[?25l'`: "cursor", `printf '\033[?1002h'`: "mouse",
	} {
		terminal := start(t, script)
		must(terminal.Exit())
		if err := terminal.Restored(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}
