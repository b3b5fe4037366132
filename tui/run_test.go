//go:build unix

package tui

import (
	"context"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"strings"
	"testing"

	"schematree/config"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/explorer/workspace"
	"schematree/tui/terminaltest"
)

// childServer makes the test binary run the explorer, on a server that is "up" or "down".
const childServer = "SCHEMATREE_TEST_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(childServer) == "" {
		os.Exit(m.Run())
	}
	server := fake.New("shop")
	server.Put(shop()...)
	if os.Getenv(childServer) == "down" {
		server.Fail(errDown)
	}
	err := Run(context.Background(), Options{
		Workspace: workspace.New(workspace.Settings{}), Config: config.Default(),
		Connections: []*explorer.Connection{explorer.New(explorer.Source{Name: "shop", Target: server}, explorer.Options{})},
	})
	fmt.Println("Run returned", err)
}

// inTerminal types each step's keys and waits for its text, and returns all the output.
func inTerminal(t *testing.T, options terminaltest.Options, steps ...[2]string) string {
	t.Helper()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	terminal, err := terminaltest.Start(exec.Command(os.Args[0]), options)
	check(nil, err)
	defer terminal.Close()
	for _, step := range steps {
		if step[0] != "" {
			check(terminal.Send(step[0]))
		}
		check(terminal.WaitFor(step[1]))
	}
	check(terminal.Exit())
	check(nil, terminal.Restored())
	return terminal.Output()
}

func TestARealTerminalIsDrawnOnCopiedToAndRestored(t *testing.T) {
	output := inTerminal(t, terminaltest.Options{Env: []string{childServer + "=up", "NO_COLOR="}, Background: color.White},
		[2]string{"", "● fresh"}, [2]string{"/注文\r", `bell\a`}, [2]string{"/orders\ry", "copied public.orders"}, [2]string{"q", "Run returned <nil>"})
	const clipboard, lightAccent = "]52;c;cHVibGljLm9yZGVycw==", "38;2;31;95;201"
	if !strings.Contains(output, clipboard) || !strings.Contains(output, lightAccent) || strings.Contains(output, "注文\x1b[2J") {
		t.Errorf("the terminal was sent %q", output)
	}
}

func TestAFatalErrorLeavesTheScreenAndIsReturned(t *testing.T) {
	inTerminal(t, terminaltest.Options{Env: []string{childServer + "=down"}}, [2]string{"", "Run returned connection refused"})
}
