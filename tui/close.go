package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// closeConnection takes the cursor's connection off the screen. Rows refer to their
// session by index, so the sessions and the rows are replaced in the same Update.
func (m *model) closeConnection() tea.Cmd {
	s, connIndex := m.session(), m.view.row.ConnIndex
	if s == nil {
		return nil
	}
	saved, rest, pane := m.savedViewOf(connIndex).encode(), slices.Delete(slices.Clone(m.sessions), connIndex, connIndex+1), m.tree.without(connIndex)
	if len(rest) > 1 {
		pane.selected = tree.NodeOf(min(connIndex, len(rest)-1), catalog.Scope{})
	}
	request := m.requestFor(rest, pane)
	m.view.loading = true
	return inBackground(func() callback {
		s.connection.SaveView(saved)
		data := request.load()
		return func(m *model) tea.Cmd {
			m.sessions, m.tree, m.focus = rest, pane, inTree
			m.show(data)
			m.walk.drop()
			m.list.drop()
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

// without returns the folds and the back stack of the other connections, under their new indexes.
func (t *treePane) without(connIndex int) treePane {
	moved := func(node tree.Node) tree.Node {
		if node.ConnIndex > connIndex {
			node.ConnIndex--
		}
		return node
	}
	rest := treePane{folds: tree.Folds{}}
	for node, unfolded := range t.folds {
		if node.ConnIndex != connIndex {
			rest.folds[moved(node)] = unfolded
		}
	}
	for _, origin := range t.backStack {
		if origin.node.ConnIndex != connIndex {
			rest.backStack = append(rest.backStack, jumpOrigin{moved(origin.node), origin.at, origin.focus})
		}
	}
	return rest
}

// close stores each connection's saved view, and closes those that the picker opened.
func (m *model) close() {
	for i, s := range m.sessions {
		s.connection.SaveView(m.savedViewOf(i).encode())
		if s.picked {
			s.connection.Close()
		}
	}
	m.closing.Wait()
}
