// Package tui is the explorer's screen.
//
// There is one model. Its panes and overlays are plain structs, each in a file of
// its own, and every key comes from the table in actions.go. Update and View do
// no I/O: whatever may read the cache runs in a command, and comes back as a callback.
package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"schematree/config"
	"schematree/explorer"
	"schematree/explorer/workspace"
)

// framesPerSecond is the most that Bubble Tea allows. It stops ticking when idle.
const framesPerSecond = 120

// Options say what the explorer shows.
type Options struct {
	// Workspace supplies the picker.
	Workspace *workspace.Workspace
	// Connections are started by Run, and closed by the caller, including any that the user
	// has closed already. With none, the picker opens.
	Connections []*explorer.Connection
	Config      *config.Config
}

// Run shows the explorer until the user quits or ctx ends. If the only connection
// fails with nothing to show, Run leaves the screen and returns its error.
func Run(ctx context.Context, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	terminal, err := findTerminal()
	if err != nil {
		return err
	}
	m := newModel(ctx, options, terminal)
	if m.failure != nil {
		return m.failure
	}
	program := tea.NewProgram(timedModel{m}, tea.WithFilter(m.holdBursts), tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithColorProfile(terminal.profile))
	options.Workspace.LendTerminal(lender(ctx, program))
	defer options.Workspace.LendTerminal(nil)

	m.startUncached()
	_, err = program.Run()
	interrupted := ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted)
	stop()
	m.close()
	if err == nil || interrupted {
		return m.failure
	}
	return err
}
