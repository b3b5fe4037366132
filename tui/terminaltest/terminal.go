// Package terminaltest runs a program in a pseudo-terminal and reads its
// screen, for tests, the benchmark and the screenshots.
package terminaltest

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// Options describe the terminal. The zero value is a dark one of 100 by 30.
type Options struct {
	Width, Height int
	// Background is what the terminal answers when asked for its colour.
	Background color.Color
	// Env is added to the command's, after TERM and COLORTERM.
	Env []string
	// Timeout bounds each wait. The default is a minute.
	Timeout time.Duration
}

// Terminal is a running program and its screen.
type Terminal struct {
	// Started is the moment before the program was launched.
	Started time.Time

	cmd     *exec.Cmd
	master  *os.File
	timeout time.Duration
	// settings are those of the terminal before the program ran.
	settings term.State
	// exited is closed when the program has ended, and drained when all its output is on the screen.
	exited, drained chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	output strings.Builder
	// drawnAt is when the latest output arrived.
	drawnAt time.Time
	modes   map[ansi.Mode]bool
	waiters []*waiter
}

// Start runs cmd as the foreground job of a new terminal. Standard streams that
// cmd has already are left alone. The caller must call Close.
func Start(cmd *exec.Cmd, options Options) (*Terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	width, height := cmp.Or(options.Width, 100), cmp.Or(options.Height, 30)
	t := &Terminal{
		cmd: cmd, master: master, timeout: cmp.Or(options.Timeout, time.Minute),
		exited: make(chan struct{}), drained: make(chan struct{}),
		screen: vt.NewEmulator(width, height), modes: map[ansi.Mode]bool{},
	}
	if options.Background != nil {
		t.screen.SetDefaultBackgroundColor(options.Background)
	}
	t.screen.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(t.modes, mode) },
	})
	cmd.Env = append(environment(cmd), options.Env...)
	if err := t.launch(slave, width, height); err != nil {
		master.Close()
		return nil, err
	}
	go t.draw()
	go t.answerQueries()
	go func() {
		_ = cmd.Wait() // Exit reports the status.
		close(t.exited)
	}()
	return t, nil
}

// environment drops what describes the terminal that the caller runs in.
func environment(cmd *exec.Cmd) []string {
	inherited := []string{"TMUX", "TERM_PROGRAM", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS", "LINES", "CI"}
	env := slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		own, isOwn := os.LookupEnv(name)
		return isOwn && own == value && slices.Contains(inherited, name)
	})
	return append(env, "TERM=xterm-256color", "COLORTERM=truecolor")
}

func (t *Terminal) launch(slave *os.File, width, height int) error {
	settings, err := term.GetState(int(slave.Fd()))
	if err != nil {
		return err
	}
	t.settings = *settings
	if err := t.Resize(width, height); err != nil {
		return err
	}
	attach(t.cmd, slave)
	t.Started = time.Now()
	return t.cmd.Start()
}

// draw feeds the program's output to the screen. Output is timed as it is read,
// so the time that the screen takes over it is not counted against the program.
func (t *Terminal) draw() {
	type chunk struct {
		text string
		at   time.Time
	}
	chunks := make(chan chunk, 1024)
	go func() {
		defer close(chunks)
		for buffer := make([]byte, 64<<10); ; {
			n, err := t.master.Read(buffer)
			if err != nil {
				return
			}
			chunks <- chunk{at: time.Now(), text: string(buffer[:n])}
		}
	}()
	for c := range chunks {
		t.mu.Lock()
		t.output.WriteString(c.text)
		_, _ = t.screen.WriteString(c.text) // It fails only once closed.
		t.drawnAt = c.at
		t.wake()
		t.mu.Unlock()
	}
	_ = t.screen.InputPipe().(io.Closer).Close()
	close(t.drained)
}

// answerQueries passes on the screen's replies, as to a question about its colours.
func (t *Terminal) answerQueries() {
	_, _ = io.Copy(t.master, t.screen)
	// The screen blocks on a reply that nobody reads.
	_, _ = io.Copy(io.Discard, t.screen)
}

// Send types text and keys, and returns the moment before it did.
func (t *Terminal) Send(keys ...string) (time.Time, error) {
	text := strings.Join(keys, "")
	sent := time.Now()
	_, err := t.master.WriteString(text)
	return sent, err
}

// Resize changes the terminal's size, which signals the program.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	return pty.Setsize(t.master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Process is the program, to signal or to measure.
func (t *Terminal) Process() *os.Process {
	return t.cmd.Process
}

// Exit waits for the program to end and for the last of its output.
func (t *Terminal) Exit() (*os.ProcessState, error) {
	deadline := time.After(t.timeout)
	for _, event := range []chan struct{}{t.exited, t.drained} {
		select {
		case <-event:
		case <-deadline:
			return nil, fmt.Errorf("the program did not let go of the terminal within %s:\n%s", t.timeout, t.Text())
		}
	}
	return t.cmd.ProcessState, nil
}

// Close kills the program if it still runs, and frees the terminal.
func (t *Terminal) Close() {
	_ = t.cmd.Process.Kill() // It may have ended.
	<-t.exited
	t.master.Close()
}
