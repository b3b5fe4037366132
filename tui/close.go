package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// closeConnection takes the cursor's connection off the screen. Rows know their
// session by its place, so the sessions change together with the scene.
func (m *model) closeConnection() tea.Cmd {
	s, source := m.session(), m.stage.row.Source
	if s == nil {
		return nil
	}
	saved, rest, pane := m.placeIn(source).encode(), slices.Delete(slices.Clone(m.sessions), source, source+1), m.tree.without(source)
	if len(rest) > 1 {
		pane.anchor = tree.NodeOf(min(source, len(rest)-1), catalog.Scope{})
	}
	request := m.requestFor(rest, pane)
	m.stage.loading = true
	return inBackground(func() reply {
		s.connection.SaveView(saved)
		scene := request.load()
		return func(m *model) tea.Cmd {
			m.sessions, m.tree, m.focus = rest, pane, theTree
			m.show(scene)
			m.detail.preview.drop()
			m.overlays = slices.DeleteFunc(m.overlays, s.isAskedFor)
			m.closing.Go(s.connection.Close)
			if len(rest) == 0 {
				return m.openPicker()
			}
			m.flash = paint.Muted.Text("closed " + s.name())
			return nil
		}
	})
}

// without returns the folds and the trail of the other connections, under their new places.
func (t *treePane) without(source int) treePane {
	moved := func(node tree.Node) tree.Node {
		if node.Source > source {
			node.Source--
		}
		return node
	}
	rest := treePane{folds: tree.Folds{}}
	for node, unfolded := range t.folds {
		if node.Source != source {
			rest.folds[moved(node)] = unfolded
		}
	}
	for _, point := range t.trail {
		if point.node.Source != source {
			rest.trail = append(rest.trail, waypoint{moved(point.node), point.at})
		}
	}
	return rest
}

// close stores each connection's place, and closes those that the picker opened.
func (m *model) close() {
	for i, s := range m.sessions {
		s.connection.SaveView(m.placeIn(i).encode())
		if s.picked {
			s.connection.Close()
		}
	}
	m.closing.Wait()
}
