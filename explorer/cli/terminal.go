package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"schematree/explorer"
	"schematree/explorer/display"
)

// canAsk reports whether there is a person to see a question and answer it.
func canAsk() bool {
	return isTerminal(os.Stdin) && isTerminal(os.Stderr)
}

// ask waits for a line from the terminal, or for ctx to end. It leaves the terminal as it was.
func ask(ctx context.Context, read func(*term.Terminal) (string, error)) (string, error) {
	// Echo goes off before the question shows, so nothing typed in haste is seen.
	input := int(os.Stdin.Fd())
	state, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	defer term.Restore(input, state) //nolint:errcheck // Nothing more could be done.

	var reply string
	done := make(chan error, 1)
	go func() {
		var err error
		reply, err = read(term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{os.Stdin, os.Stderr}, ""))
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil {
			return reply, nil
		}
	case <-ctx.Done():
	}
	// In raw mode Ctrl-C ends the input instead of sending its signal.
	fmt.Fprint(os.Stderr, "\r\n")
	return "", signalError{syscall.SIGINT}
}

func askPassword(ctx context.Context, source explorer.Source) (string, error) {
	address := source.Target.Address()
	return ask(ctx, func(t *term.Terminal) (string, error) {
		return t.ReadPassword(display.Line(fmt.Sprintf("Password for %s@%s: ", address.User, address.Host)))
	})
}

// confirm returns nil if the answer to a question is yes.
func confirm(ctx context.Context, question string) error {
	reply, err := ask(ctx, func(t *term.Terminal) (string, error) {
		t.SetPrompt(question + " [y/N] ")
		return t.ReadLine()
	})
	reply = strings.ToLower(strings.TrimSpace(reply))
	if err == nil && reply != "y" && reply != "yes" {
		return errors.New("nothing was done")
	}
	return err
}

// showProgress keeps one line of a terminal up to date until the result is called.
func showProgress(ctx context.Context, conn *explorer.Connection) (stop func()) {
	if !isTerminal(os.Stderr) || !takesEscapes() {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		drawProgress(ctx, conn)
	}()
	return func() {
		cancel()
		<-done
	}
}

func drawProgress(ctx context.Context, conn *explorer.Connection) {
	var shown string
	draw := func(line string) {
		if line == shown {
			return
		}
		shown = line
		if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
			line = ansi.Truncate(line, width-1, "…")
		}
		fmt.Fprint(os.Stderr, "\r"+line+ansi.EraseLineRight)
	}
	defer draw("")
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			draw(progressLine(conn.State().Progress))
		case <-ctx.Done():
			return
		}
	}
}

func progressLine(progress explorer.Progress) string {
	switch progress.Stage {
	case explorer.Idle, explorer.StageDatabases, explorer.StageCheck:
		// These may log in, when ssh or a password command may be asking something.
		return ""
	case explorer.StageWait:
		return string(progress.Stage)
	}
	line := "reading " + display.Line(progress.Database) + ": " + string(progress.Stage)
	if progress.Total > 0 {
		line += fmt.Sprintf(" %d%%", progress.Done*100/progress.Total)
	}
	return line
}
