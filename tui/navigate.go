package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/detail"
	"schematree/tui/paint"
)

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

// widget is the body of a page that has a life of its own: a list of objects, or rows.
type widget interface {
	navigable
	sideways
	scroll(m *model, by int)
	// click takes a cell below the tabs.
	click(m *model, cell image.Point) tea.Cmd
	sort(m *model) tea.Cmd
	filter(m *model) tea.Cmd
	copyName(m *model) tea.Cmd
	hints(m *model) []paint.Line
	// drawIn adds the widget to the page's box.
	drawIn(m *model, box *paint.Box, width int)
}

// widget returns nil for a page of plain lines.
func (m *model) widget() widget {
	switch page := m.view.page; {
	case page.Tab == detail.List:
		return &m.list
	case page.Tab == detail.Data && page.Description != nil:
		return &m.walk
	default:
		return nil
	}
}

// widgetOrList is where keys go that sort or filter.
func (m *model) widgetOrList() widget {
	if m.widget() == nil {
		return &m.list
	}
	return m.widget()
}

func (m *model) sort() tea.Cmd   { return m.widgetOrList().sort(m) }
func (m *model) filter() tea.Cmd { return m.widgetOrList().filter(m) }

// back retraces a step of the rows that show, or else a jump in the tree.
func (m *model) back() tea.Cmd {
	if m.widget() == &m.walk && m.walk.back() {
		return nil
	}
	return m.jumpBack()
}

func (m *model) focused() navigable {
	switch {
	case m.overlay() != nil:
		return m.overlay()
	case m.focus == inDetail && m.widget() != nil:
		return m.widget()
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
	if top, takesTab := m.overlay().(tabHandler); takesTab {
		top.tab()
	} else if m.overlay() == nil {
		m.focus = inDetail - m.focus
	}
	return nil
}

func (m *model) zoom() tea.Cmd {
	m.zoomed = !m.zoomed
	return nil
}
