package tui

import (
	"context"
	"errors"
	"image"
	"io"
	"os" //nolint:depguard // For the terminal and its environment, not for files.

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"schematree/config"
	"schematree/explorer/workspace"
	"schematree/tui/paint"
)

// terminal is what is known of the screen without asking it anything.
type terminal struct {
	size    image.Point
	profile colorprofile.Profile
}

// findTerminal goes by the environment alone: full detection runs `tmux info`.
func findTerminal() (terminal, error) {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return terminal{}, errors.New("the explorer needs a terminal; in a script, use dump, show or search")
	}
	profile := colorprofile.Env(os.Environ())
	if os.Getenv("NO_COLOR") != "" {
		profile = colorprofile.ASCII
	}
	// Below ASCII the cursor's reverse video would go too.
	return terminal{image.Pt(width, height), max(profile, colorprofile.ASCII)}, nil
}

func (t terminal) theme(choice config.Theme) *paint.Theme {
	switch {
	case t.profile == colorprofile.ASCII:
		return paint.Colourless()
	case t.profile == colorprofile.ANSI:
		return paint.Basic()
	case choice == config.Light:
		return paint.Light()
	default:
		return paint.Dark()
	}
}

// lender steps off the screen while ssh or a password command asks a question.
func lender(ctx context.Context, program *tea.Program) workspace.Lender {
	return func(use func()) {
		returned := make(chan struct{})
		program.Send(callback(func(*model) tea.Cmd {
			return tea.Exec(funcCommand(func() {
				defer close(returned)
				use()
			}), nil)
		}))
		select {
		case <-returned:
		case <-ctx.Done():
		}
	}
}

// funcCommand is a tea.ExecCommand that finds the terminal by itself.
type funcCommand func()

func (l funcCommand) Run() error {
	l()
	return nil
}

func (funcCommand) SetStdin(io.Reader)  {}
func (funcCommand) SetStdout(io.Writer) {}
func (funcCommand) SetStderr(io.Writer) {}
