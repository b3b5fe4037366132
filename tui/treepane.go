package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// treePane is where the user is in the tree. The rows themselves are in viewData.
type treePane struct {
	folds tree.Folds
	// selected is the node that the user chose. It stays while that node is
	// missing, so that the cursor returns when it does.
	selected tree.Node
	at       list
	action   cursorAction
	// backStack holds where each jump came from.
	backStack []jumpOrigin
	// glanced is the object that the last search hit unfolded, until the user works in it.
	glanced tree.Node
}

// cursorAction is what the next view has to do about the cursor.
type cursorAction uint8

const (
	cursorStays cursorAction = iota
	cursorMoves
	cursorUnfolds
	cursorJumps
	cursorReturns
)

type jumpOrigin struct {
	node  tree.Node
	at    list
	focus pane
}

func (t *treePane) viewLoaded(data viewData) {
	if data.action == cursorMoves || t.selected == (tree.Node{}) && data.row.Object != nil {
		t.selected = data.row.Node
	}
	t.folds, t.at = data.folds, data.at
	t.keepIfUsed(data)
}

func (t *treePane) move(m *model, by int) {
	t.at.cursor += by
	t.moved(m)
}

func (t *treePane) scroll(m *model, by int) {
	t.at.scroll(by, m.view.rows.Len(), m.view.sizes.tree.Y)
	t.moved(m)
}

func (t *treePane) moved(m *model) {
	t.action = cursorMoves
	m.view.invalidate(staleWindow)
}

func (t *treePane) step(m *model, by int) {
	switch row := m.view.row; {
	case by > 0 && row.Fold == tree.Folded, by < 0 && row.Fold == tree.Unfolded:
		t.toggle(m)
	case by > 0 && row.Fold == tree.Unfolded:
		t.move(m, +1)
	case by > 0 && row.Link != nil:
		t.open(m)
	case by < 0:
		if parent, hasParent := m.view.rows.Parent(t.at.cursor); hasParent {
			t.move(m, parent-t.at.cursor)
		}
	}
}

func (t *treePane) open(m *model) tea.Cmd {
	row := m.view.row
	switch destination, hasTarget := row.Destination(); {
	case hasTarget:
		m.jump(destination)
	case row.Link != nil:
		m.flash = paint.Warning.Text(display.ShortName(row.Link.Target, row.Ref) + " is not in the loaded catalog")
	case row.Fold != tree.Leaf:
		t.toggle(m)
	case row.Object != nil:
		m.focus = inDetail
	}
	return nil
}

func (t *treePane) toggle(m *model) {
	row := m.view.row
	t.selected, t.folds = row.Node, t.folds.With(row.Fold == tree.Folded, row.Node)
	if row.Fold == tree.Folded {
		t.action = cursorUnfolds
	}
	m.view.invalidate(staleRows)
}

// foldAll folds every object. If none is unfolded, it folds the schemas, or where there are none the groups.
func (m *model) foldAll() tea.Cmd {
	t, level := &m.tree, tree.AtObject
	if len(m.view.rows.Unfolded(level)) == 0 {
		level = tree.AtSchema
	}
	if len(m.view.rows.Unfolded(level)) == 0 {
		level = tree.AtGroup
	}
	for t.selected = m.view.row.Node; t.selected.Level > level || t.selected.IsNote; {
		t.selected = t.selected.Parent()
	}
	t.folds = t.folds.WithoutObjects().With(false, m.view.rows.Unfolded(level)...)
	m.focus = inTree
	m.view.invalidate(staleRows)
	return nil
}

// jump reveals a node, unfolds it, and remembers the way back.
func (m *model) jump(to tree.Node) {
	t := &m.tree
	if m.view.row.Node != (tree.Node{}) {
		t.backStack = append(t.backStack, jumpOrigin{m.view.row.Node, t.at, m.focus})
	}
	t.selected, t.action, t.folds = to, cursorJumps, t.folds.With(true, to)
	m.view.invalidate(staleRows)
}

// goTo jumps to an object or a part of one, on the tab that shows it.
func (m *model) goTo(connIndex int, place catalog.Place) {
	m.jump(tree.PlaceNode(connIndex, place))
	m.chooseTab(detail.TabOf(place))
	if place.Column() == "" {
		m.detail.sought = &place
	}
}

func (m *model) jumpBack() tea.Cmd {
	t := &m.tree
	if len(t.backStack) == 0 {
		m.flash = paint.Muted.Text("no jump to go back from")
		return nil
	}
	last := t.backStack[len(t.backStack)-1]
	t.backStack = t.backStack[:len(t.backStack)-1]
	t.selected, t.at, t.action = last.node, last.at, cursorReturns
	m.focus = last.focus
	m.view.invalidate(staleRows)
	return nil
}

func (t *treePane) draw(m *model, size image.Point) []paint.Line {
	data, inside := &m.view.viewData, size.Sub(border)
	box := paint.Box{
		Title: paint.Strong.Text("Schema"), Focused: m.hasFocus(inTree),
		Scroll: paint.Scroll{Top: data.at.top, Shown: len(data.window), Total: data.rows.Len()},
	}
	background := paint.InactiveCursor
	if box.Focused {
		background = paint.Cursor
	}
	box.Body = data.at.draw(data.at.top+len(data.window), inside.X, inside.Y, background, func(place int) paint.Line {
		row := data.window[place-data.at.top]
		return m.sessions[row.ConnIndex].drawRow(row, inside.X-2*margin)
	})
	return box.Draw(size)
}
