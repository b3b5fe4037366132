// Screenshots runs the real binary on the demo, and writes the README's pictures
// into this folder. Run it through `make screenshots`.
package main

import (
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"schematree/tui/terminaltest"
)

const columns, rows = 120, 31

// shot is a picture, and the steps from launch that lead to it.
type shot struct {
	name  string
	steps []step
}

// step is some keys, and a text that shows once they have had their effect.
type step struct {
	keys, shows string
}

func shots() []shot {
	launch := step{"", "● fresh"}
	toOrders := step{"/orders" + terminaltest.Enter, "Referenced by"}
	return []shot{
		{"tree", []step{launch, toOrders}},
		{"search", []step{launch, {"/cust", "orders.customer_id"}}},
		{"relations", []step{launch, toOrders, {"3", "│ orders ├"}}},
		{"list", []step{launch, {"sls", "↓in"}}},
		{"rows", []step{launch, {"/customers" + terminaltest.Enter + "p" + terminaltest.Tab + "j" + terminaltest.Enter + "lll" + terminaltest.Enter + "ll", "customers › orders"}}},
		{"ddl", []step{launch, toOrders, {"4", "CREATE TABLE"}}},
	}
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "screenshots:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("give the path of the binary, or run: make screenshots")
	}
	renderer, err := newRenderer()
	if err != nil {
		return err
	}
	for _, shot := range shots() {
		if err := shot.take(args[0], renderer); err != nil {
			return fmt.Errorf("%s: %w", shot.name, err)
		}
	}
	return nil
}

func (s shot) take(binary string, renderer *renderer) error {
	home, err := os.MkdirTemp("", "schematree")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	terminal, err := terminaltest.Start(exec.Command(binary, "demo"), terminaltest.Options{
		Width: columns, Height: rows, Background: renderer.background,
		Env: []string{"SCHEMATREE_CACHE_DIR=" + home, "SCHEMATREE_CONFIG=" + filepath.Join(home, "config.toml"), "NO_COLOR="},
	})
	if err != nil {
		return err
	}
	defer terminal.Close()
	for _, step := range s.steps {
		if _, err := terminal.Send(step.keys); err != nil {
			return err
		}
		if _, err := terminal.WaitFor(step.shows); err != nil {
			return err
		}
	}
	awaitStableScreen(terminal)

	file, err := os.Create(filepath.Join("screenshots", s.name+".png"))
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	return errors.Join(encoder.Encode(file, renderer.picture(terminal.Cells())), file.Close())
}

// awaitStableScreen lets the rest of a frame arrive, and any progress end.
func awaitStableScreen(terminal *terminaltest.Terminal) {
	for last := ""; last != terminal.Text(); time.Sleep(200 * time.Millisecond) {
		last = terminal.Text()
	}
}
