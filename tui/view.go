package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/paint"
)

const (
	// splitWidth is the least at which both panes show.
	splitWidth = 76
	// The tree takes a little under half of the width, within these bounds, and a third of a wide screen.
	narrowestTree, widestTree = 36, 44
	// Below this size there is no room for a pane.
	leastWidth, leastHeight = 20, 7
)

// border is what a box adds to the size of its inside.
var border = image.Pt(2, 2)

// layout is where the parts of the screen go. Where only one pane fits, both have the same area.
type layout struct {
	tree, detail image.Rectangle
	// body is the two together.
	body image.Rectangle
}

func (m *model) layout() layout {
	size := image.Pt(max(m.terminal.size.X, leastWidth), max(m.terminal.size.Y, leastHeight))
	body := image.Rect(0, 1, size.X, size.Y-1)
	if m.noticeOf() != nil {
		body.Max.Y--
	}
	l := layout{tree: body, detail: body, body: body}
	if size.X >= splitWidth && !m.zoomed {
		l.tree.Max.X = clamp(size.X*9/20, narrowestTree, max(widestTree, size.X/3))
		l.detail.Min.X = l.tree.Max.X
	}
	return l
}

func (l layout) isSplit() bool {
	return l.tree != l.detail
}

func (l layout) sizes() sizes {
	return sizes{paint.Inside(l.tree).Size(), paint.Inside(l.detail).Size()}
}

func (m *model) hasFocus(p pane) bool {
	_, isCovered := m.overlay().(dialog)
	return m.focus == p && !isCovered
}

func (m *model) View() tea.View {
	screen, caret := m.draw()
	view := tea.NewView(m.theme.Render(screen))
	view.AltScreen, view.ReportFocus, view.MouseMode = true, true, tea.MouseModeCellMotion
	if caret != nil {
		view.Cursor = tea.NewCursor(caret.X, caret.Y)
	}
	return view
}

// draw returns the screen's lines, and where the caret is if something takes text.
func (m *model) draw() (screen []paint.Line, caret *image.Point) {
	size := m.terminal.size
	if size.X < leastWidth || size.Y < leastHeight {
		return []paint.Line{paint.Muted.Text("too small").Cut(size.X)}, nil
	}
	l := m.layout()
	screen = append([]paint.Line{m.header(size.X)}, m.drawPanes(l)...)
	if top, isDialog := m.overlay().(dialog); isDialog {
		for y := l.body.Min.Y; y < l.body.Max.Y; y++ {
			screen[y] = screen[y].In(paint.Rule).On(paint.NoBackground)
		}
		panel, area := m.place(top)
		paint.Place(screen, panel.Draw(area.Size()), area.Min)
		if panel.caret != nil {
			caret = new(panel.caret.Add(paint.Inside(area).Min))
		}
	}
	if notice := m.noticeOf(); notice != nil {
		screen = append(screen, m.drawNotice(notice, size.X))
	}
	if top, isPrompt := m.overlay().(prompt); isPrompt {
		line, x := m.drawPrompt(top, size.X)
		return append(screen, line), new(image.Pt(x, len(screen)))
	}
	return append(screen, m.footer(size.X)), caret
}

func (m *model) drawPanes(l layout) []paint.Line {
	switch {
	case len(m.sessions) == 0:
		return make([]paint.Line, l.body.Dy())
	case l.isSplit():
		lines := m.tree.draw(m, l.tree.Size())
		for y, right := range m.detail.draw(m, l.detail.Size()) {
			lines[y] = paint.Join(lines[y], right)
		}
		return lines
	case m.focus == inTree:
		return m.tree.draw(m, l.body.Size())
	default:
		return m.detail.draw(m, l.body.Size())
	}
}
