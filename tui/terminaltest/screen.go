package terminaltest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Text is the screen's lines, without styles or trailing spaces.
func (t *Terminal) Text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.String()
}

// Cells is the screen by row and column. The cell after a wide one has no width.
func (t *Terminal) Cells() [][]uv.Cell {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows := make([][]uv.Cell, t.screen.Height())
	for y := range rows {
		rows[y] = make([]uv.Cell, t.screen.Width())
		for x := range rows[y] {
			rows[y][x] = *t.screen.CellAt(x, y)
		}
	}
	return rows
}

// Output is every byte that the program has written.
func (t *Terminal) Output() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output.String()
}

// ErrTimeout is in the error of a wait that outlasted Options.Timeout.
var ErrTimeout = errors.New("timed out")

type waiter struct {
	holds func(screen string) bool
	met   chan time.Time
}

// wake tells the waiters whose condition holds. The caller has the lock.
func (t *Terminal) wake() {
	if len(t.waiters) == 0 {
		return
	}
	screen := t.screen.String()
	t.waiters = slices.DeleteFunc(t.waiters, func(w *waiter) bool {
		if w.holds(screen) {
			w.met <- t.drawnAt
			return true
		}
		return false
	})
}

// WaitFor waits until the screen shows all of the texts at once. See WaitUntil.
func (t *Terminal) WaitFor(texts ...string) (time.Time, error) {
	return t.WaitUntil(fmt.Sprintf("%q", texts), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// WaitUntil tries holds on the screen's text now and after each piece of output,
// and returns when the output that satisfied it arrived. Its error names what
// was awaited and shows the screen. holds must not call the Terminal.
func (t *Terminal) WaitUntil(what string, holds func(screen string) bool) (time.Time, error) {
	w := &waiter{holds: holds, met: make(chan time.Time, 1)}
	t.mu.Lock()
	t.waiters = append(t.waiters, w)
	t.wake()
	t.mu.Unlock()

	var why error
	select {
	case at := <-w.met:
		return at, nil
	case <-t.drained:
		why = errors.New("the program ended")
	case <-time.After(t.timeout):
		why = fmt.Errorf("%w after %s", ErrTimeout, t.timeout)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(w.met) > 0 {
		return <-w.met, nil
	}
	t.waiters = slices.DeleteFunc(t.waiters, func(other *waiter) bool { return other == w })
	return time.Time{}, fmt.Errorf("%w while waiting for %s:\n%s", why, what, t.screen.String())
}

// Restored returns nil if the terminal is as a shell expects it, and else says what is not.
func (t *Terminal) Restored() error {
	settings, err := term.GetState(int(t.master.Fd()))
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var faults []error
	for fault, present := range map[string]bool{
		"its line settings have changed": *settings != t.settings,
		"it is on the alternate screen":  t.screen.IsAltScreen(),
		"its cursor is hidden":           t.screen.CursorHidden(),
		"it reports the mouse":           t.modes[ansi.ModeMouseNormal] || t.modes[ansi.ModeMouseButtonEvent] || t.modes[ansi.ModeMouseAnyEvent],
		"it reports focus":               t.modes[ansi.ModeFocusEvent],
		"it brackets pasted text":        t.modes[ansi.ModeBracketedPaste],
	} {
		if present {
			faults = append(faults, errors.New("the terminal is not restored: "+fault))
		}
	}
	return errors.Join(faults...)
}
