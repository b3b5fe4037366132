package tui

import tea "charm.land/bubbletea/v2"

// pane names one of the two panes.
type pane uint8

const (
	inTree pane = iota
	inDetail
)

// navigable is whatever the movement keys go to: a pane or an overlay.
type navigable interface {
	// move goes down by some lines, or up if they are negative.
	move(m *model, by int)
	// open acts on what is under the cursor.
	open(m *model) tea.Cmd
}

// sideways is a navigable that also has a use for left and right.
type sideways interface {
	step(m *model, by int)
}

func (m *model) focused() navigable {
	switch {
	case m.overlay() != nil:
		return m.overlay()
	case m.focus == inDetail && m.showsList():
		return &m.list
	case m.focus == inDetail:
		return &m.detail
	default:
		return &m.tree
	}
}

func moveBy(lines int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.focused().move(m, lines)
		return nil
	}
}

func moveByHalfPages(halves int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		// A page is a little short, so that it fits every pane and leaves some context.
		m.focused().move(m, halves*max((m.view.sizes.tree.Y-3)/2, 1))
		return nil
	}
}

func (m *model) open() tea.Cmd {
	return m.focused().open(m)
}

func (m *model) left() tea.Cmd  { return m.step(-1) }
func (m *model) right() tea.Cmd { return m.step(+1) }

func (m *model) step(by int) tea.Cmd {
	if target, canStep := m.focused().(sideways); canStep {
		target.step(m, by)
	}
	return nil
}

func (m *model) switchPane() tea.Cmd {
	if form, isForm := m.overlay().(*profileForm); isForm {
		form.switchField()
	} else if m.overlay() == nil {
		m.focus = inDetail - m.focus
	}
	return nil
}

func (m *model) zoom() tea.Cmd {
	m.zoomed = !m.zoomed
	return nil
}
