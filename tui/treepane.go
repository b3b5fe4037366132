package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// treePane is where the user is in the tree. What is there is in the scene.
type treePane struct {
	folds tree.Folds
	// anchor is the node that the user chose. It stays while that node is
	// missing, so that the cursor returns when it does.
	anchor tree.Node
	at     list
	motion motion
	// trail holds where each jump came from.
	trail []waypoint
}

// motion is what the next scene has to do about the cursor.
type motion uint8

const (
	resting motion = iota
	moving
	unfolding
	jumping
	returning
)

type waypoint struct {
	node tree.Node
	at   list
}

func (t *treePane) arrive(s scene) {
	if s.motion == moving || t.anchor == (tree.Node{}) && s.row.Object != nil {
		t.anchor = s.row.Node
	}
	t.folds, t.at = s.folds, s.at
}

func (t *treePane) move(m *model, by int) {
	t.at.cursor += by
	t.moved(m)
}

func (t *treePane) scroll(m *model, by int) {
	t.at.scroll(by, m.stage.rows.Len(), m.stage.sizes.tree.Y)
	t.moved(m)
}

func (t *treePane) moved(m *model) {
	t.motion = moving
	m.stage.outdate(theWindow)
}

func (t *treePane) step(m *model, by int) {
	switch row := m.stage.row; {
	case by > 0 && row.Fold == tree.Folded, by < 0 && row.Fold == tree.Unfolded:
		t.toggle(m)
	case by > 0 && row.Fold == tree.Unfolded:
		t.move(m, +1)
	case by > 0 && row.Link != nil:
		t.open(m)
	case by < 0:
		if parent, hasParent := m.stage.rows.Parent(t.at.cursor); hasParent {
			t.move(m, parent-t.at.cursor)
		}
	}
}

func (t *treePane) open(m *model) tea.Cmd {
	row := m.stage.row
	switch destination, leadsOn := row.Destination(); {
	case leadsOn:
		m.jump(destination)
	case row.Link != nil:
		m.flash = paint.Warning.Text(display.ShortName(row.Link.Target, row.Ref) + " is not in the loaded catalog")
	case row.Fold != tree.Leaf:
		t.toggle(m)
	case row.Object != nil:
		m.focus = theDetail
	}
	return nil
}

func (t *treePane) toggle(m *model) {
	row := m.stage.row
	t.anchor, t.folds = row.Node, t.folds.With(row.Fold == tree.Folded, row.Node)
	if row.Fold == tree.Folded {
		t.motion = unfolding
	}
	m.stage.outdate(theRows)
}

// jump reveals a node, unfolds it, and remembers the way back.
func (m *model) jump(to tree.Node) {
	t := &m.tree
	if m.stage.row.Node != (tree.Node{}) {
		t.trail = append(t.trail, waypoint{m.stage.row.Node, t.at})
	}
	t.anchor, t.motion, t.folds = to, jumping, t.folds.With(true, to)
	m.stage.outdate(theRows)
}

func (m *model) jumpBack() tea.Cmd {
	t := &m.tree
	if len(t.trail) == 0 {
		m.flash = paint.Muted.Text("no jump to go back from")
		return nil
	}
	last := t.trail[len(t.trail)-1]
	t.trail = t.trail[:len(t.trail)-1]
	t.anchor, t.at, t.motion = last.node, last.at, returning
	m.stage.outdate(theRows)
	return nil
}

func (t *treePane) draw(m *model, size image.Point) []paint.Line {
	s, inside := &m.stage.scene, size.Sub(border)
	box := paint.Box{
		Title: paint.Strong.Text("Schema"), Focused: m.hasFocus(theTree),
		Scroll: paint.Scroll{Top: s.at.top, Shown: len(s.window), Total: s.rows.Len()},
	}
	ground := paint.Trace
	if box.Focused {
		ground = paint.Cursor
	}
	box.Body = s.at.draw(s.at.top+len(s.window), inside.X, inside.Y, ground, func(place int) paint.Line {
		row := s.window[place-s.at.top]
		return m.sessions[row.Source].drawRow(row, inside.X-2*margin)
	})
	return box.Draw(size)
}
