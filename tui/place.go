package tui

import (
	"github.com/go-json-experiment/json"

	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/tui/detail"
)

// place is where the user was in one connection, kept from one run to the next.
type place struct {
	Unfolded, Folded []tree.Node
	// Cursor is zero if it was in another connection, or never moved.
	Cursor tree.Node
	// Line is how far down the pane the cursor was.
	Line int
	Tab  detail.Tab
}

// decodePlace takes what it cannot read for a first visit.
func decodePlace(saved []byte) place {
	unescape := json.UnmarshalFunc(func(quoted []byte, text *string) error {
		err := json.Unmarshal(quoted, text)
		*text = display.UnescapeBytes(*text)
		return err
	})
	var p place
	if err := json.Unmarshal(saved, &p, json.WithUnmarshalers(unescape)); err != nil {
		return place{}
	}
	return p
}

func (p place) encode() []byte {
	encoded, _ := display.JSON(p) // Strings and numbers always encode.
	return encoded
}

func (m *model) placeIn(source int) place {
	p := place{Tab: m.detail.tab}
	if m.tree.anchor.Source == source {
		p.Cursor, p.Line = m.tree.anchor, m.tree.at.cursor-m.tree.at.top
	}
	for node, unfolded := range m.tree.folds {
		switch {
		case node.Source != source || node.Level == tree.AtConnection:
		case unfolded:
			p.Unfolded = append(p.Unfolded, node)
		case node.Level != tree.AtObject: // Objects are folded anyway.
			p.Folded = append(p.Folded, node)
		}
	}
	return p
}

// adopt adds a connection to the tree as the user left it. The first that had the cursor gets it.
func (m *model) adopt(s *session, p place) {
	source := len(m.sessions)
	m.sessions = append(m.sessions, s)
	own := func(nodes ...tree.Node) []tree.Node {
		for i := range nodes {
			nodes[i].Source = source
		}
		return nodes
	}
	m.tree.folds = m.tree.folds.With(true, own(p.Unfolded...)...).With(false, own(p.Folded...)...)
	if m.tree.anchor == (tree.Node{}) && p.Cursor != (tree.Node{}) {
		m.tree.anchor, m.tree.at = own(p.Cursor)[0], list{cursor: p.Line}
	}
	if source == 0 && p.Tab != detail.Data {
		m.detail.tab = p.Tab
	}
}
