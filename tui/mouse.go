package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// wheelStep is how many lines one notch scrolls.
const wheelStep = 3

// paneAt finds the pane that shows at a cell, and the cell's place in its inside.
func (m *model) paneAt(cell image.Point) (found pane, inside image.Point, ok bool) {
	l := m.layout()
	found, area := m.focus, l.body
	if l.isSplit() {
		found, area = inTree, l.tree
		if cell.In(l.detail) {
			found, area = inDetail, l.detail
		}
	}
	area = paint.Inside(area)
	return found, cell.Sub(area.Min), cell.In(area) && len(m.sessions) > 0
}

func (m *model) click(mouse tea.Mouse) tea.Cmd {
	cell := image.Pt(mouse.X, mouse.Y)
	if mouse.Button != tea.MouseLeft {
		return nil
	}
	if top, isDialog := m.overlay().(dialog); isDialog {
		return m.clickDialog(top, cell)
	}
	m.remove(m.overlay()) // A prompt keeps what was typed.
	found, inside, ok := m.paneAt(cell)
	if !ok {
		return nil
	}
	m.focus = found
	if found == inTree {
		return m.clickTree(inside)
	}
	return m.clickDetail(inside)
}

// clickTree selects a row. A click on its arrow, or a second click, opens it.
func (m *model) clickTree(cell image.Point) tea.Cmd {
	if cell.Y >= len(m.view.window) {
		return nil
	}
	row, by := m.view.window[cell.Y], m.tree.at.top+cell.Y-m.tree.at.cursor
	arrow := cell.X - margin - row.Depth*indent
	if by != 0 && (row.Fold == tree.Leaf || arrow < 0 || arrow >= indent) {
		m.tree.move(m, by)
		return nil
	}
	m.tree.at.cursor, m.view.row = m.tree.at.cursor+by, row
	return m.tree.open(m)
}

func (m *model) clickDetail(cell image.Point) tea.Cmd {
	page, inside := m.view.page, m.view.sizes.detail
	if tab, isTab := tabAt(page.Tabs, cell.X, inside.X); isTab && cell.Y == 0 {
		m.chooseTab(tab)
	}
	line := cell.Y - tabLines(page, inside)
	if body := m.widget(); body != nil && line >= 0 {
		return body.click(m, image.Pt(cell.X, line))
	}
	if line < 0 || !page.HasCursor() {
		return nil
	}
	for side, spot := range page.Spots[m.detail.at.top+line] {
		if x := cell.X - margin + m.detail.at.left; spot.From <= x && x < spot.To {
			m.detail.at.cursor, m.detail.side = m.detail.at.top+line, side
		}
	}
	if by := m.detail.at.top + line - m.detail.at.cursor; by != 0 {
		m.detail.move(m, by)
		return nil
	}
	return m.detail.open(m)
}

// clickDialog opens the entry under the pointer. A click outside closes the dialog.
func (m *model) clickDialog(top dialog, cell image.Point) tea.Cmd {
	panel, area := m.place(top)
	if !cell.In(area) {
		return m.dismiss()
	}
	line := cell.Y - paint.Inside(area).Min.Y
	if entries := panel.entries; entries != nil && entries.first <= line && line < entries.end {
		m.overlay().move(m, line-entries.cursor)
		return m.overlay().open(m)
	}
	return nil
}

// wheel scrolls what is under the pointer, whichever pane has the focus.
func (m *model) wheel(mouse tea.Mouse) {
	by := wheelStep
	if mouse.Button == tea.MouseWheelUp || mouse.Button == tea.MouseWheelLeft {
		by = -by
	}
	isSideways := mouse.Button == tea.MouseWheelLeft || mouse.Button == tea.MouseWheelRight || mouse.Mod.Contains(tea.ModShift)
	switch found, _, ok := m.paneAt(image.Pt(mouse.X, mouse.Y)); {
	case m.overlay() != nil && isSideways:
		m.step(by / wheelStep)
	case m.overlay() != nil:
		m.overlay().move(m, by)
	case ok && found == inDetail && m.widget() != nil && isSideways:
		m.widget().step(m, by/wheelStep)
	case ok && found == inDetail && m.widget() != nil:
		m.widget().scroll(m, by)
	case ok && found == inDetail && isSideways:
		m.detail.step(m, by/wheelStep)
	case ok && found == inDetail:
		m.detail.scroll(m, by)
	case ok && !isSideways:
		m.tree.scroll(m, by)
	}
}
