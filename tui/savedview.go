package tui

import (
	"github.com/go-json-experiment/json"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/tui/detail"
)

// savedView is where the user was in one connection, kept from one run to the next.
type savedView struct {
	Unfolded, Folded []tree.Node
	// Cursor is zero if it was in another connection, or never moved.
	Cursor tree.Node
	// Line is how far down the pane the cursor was.
	Line      int
	Tab       detail.Tab
	Shortcuts shortcuts `json:",omitzero"`
}

// decodeSavedView takes what it cannot read for a first visit.
func decodeSavedView(saved []byte) savedView {
	var view savedView
	if err := json.Unmarshal(saved, &view, catalog.Unescaping); err != nil {
		return savedView{}
	}
	return view
}

func (view savedView) encode() []byte {
	encoded, _ := display.JSON(view) // Strings and numbers always encode.
	return encoded
}

func (m *model) savedViewOf(connIndex int) savedView {
	view := savedView{Tab: m.detail.tab, Shortcuts: m.sessions[connIndex].shortcuts}
	if m.tree.selected.ConnIndex == connIndex {
		view.Cursor, view.Line = m.tree.selected, m.tree.at.cursor-m.tree.at.top
	}
	for node, unfolded := range m.tree.folds {
		switch {
		case node.ConnIndex != connIndex || node.Level == tree.AtConnection:
		case unfolded:
			view.Unfolded = append(view.Unfolded, node)
		case node.Level != tree.AtObject: // Objects are folded anyway.
			view.Folded = append(view.Folded, node)
		}
	}
	return view
}

// restoreSession adds a connection to the tree as the user left it. The first that had the cursor gets it.
func (m *model) restoreSession(s *session, view savedView) {
	connIndex := len(m.sessions)
	m.sessions, s.shortcuts = append(m.sessions, s), view.Shortcuts
	own := func(nodes ...tree.Node) []tree.Node {
		for i := range nodes {
			nodes[i].ConnIndex = connIndex
		}
		return nodes
	}
	m.tree.folds = m.tree.folds.With(true, own(view.Unfolded...)...).With(false, own(view.Folded...)...)
	if m.tree.selected == (tree.Node{}) && view.Cursor != (tree.Node{}) {
		m.tree.selected, m.tree.at = own(view.Cursor)[0], list{cursor: view.Line}
	}
	if connIndex == 0 && view.Tab != detail.Data {
		m.detail.tab = view.Tab
	}
}
