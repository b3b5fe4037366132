package tui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/tree"
	"schematree/tui/detail"
)

// stage holds the scene that is showing, and knows when it needs the next.
//
// Reading a snapshot may decode a page from disk, so each scene is loaded in a
// command. That never waits on a database, and input is held until it is back.
type stage struct {
	scene
	outdated extent
	loading  bool
}

// extent is how much of a scene is out of date.
type extent uint8

const (
	nothing extent = iota
	// theWindow is which rows show, and the page beside them.
	theWindow
	theRows
)

func (s *stage) outdate(extent extent) {
	s.outdated = max(s.outdated, extent)
}

// scene is all that the two panes draw.
type scene struct {
	sizes  sizes
	motion motion
	folds  tree.Folds
	rows   *tree.Rows
	// at is where the cursor and the window are among rows.
	at     list
	window []tree.Row
	// row is under the cursor. It is zero if there are no rows.
	row  tree.Row
	page *detail.Page
}

// sizes are those of the panes' insides.
type sizes struct {
	tree, detail image.Point
}

// request is what a scene is made from. The model keeps no hold on any of it.
type request struct {
	view        tree.View
	connections []*explorer.Connection
	sizes       sizes
	tab         detail.Tab
	at          list
	motion      motion
	// rows, unless nil, are still good, and at says where the cursor is.
	rows *tree.Rows
	// page is the one before, which is kept if it is still good.
	page *detail.Page
}

func (m *model) request() request {
	r := m.requestFor(m.sessions, m.tree)
	if m.stage.outdated < theRows {
		r.rows = m.stage.rows
	}
	return r
}

func (m *model) requestFor(sessions []*session, pane treePane) request {
	r := request{
		view:  tree.View{Folds: pane.folds, Cursor: pane.anchor, Now: time.Now()},
		sizes: m.layout().sizes(), tab: m.detail.tab, at: pane.at, motion: pane.motion, page: m.stage.page,
	}
	for _, s := range sessions {
		r.view.Sources, r.connections = append(r.view.Sources, s.source()), append(r.connections, s.connection)
	}
	return r
}

// reload starts on the next scene, if one is needed and none is on its way.
func (m *model) reload() tea.Cmd {
	if m.stage.loading || m.stage.outdated == nothing && m.stage.sizes == m.layout().sizes() {
		return nil
	}
	request := m.request()
	m.stage.outdated, m.stage.loading, m.tree.motion = nothing, true, resting
	return inBackground(func() reply {
		scene := request.load()
		return func(m *model) tea.Cmd {
			m.show(scene)
			return nil
		}
	})
}

func (m *model) show(next scene) {
	before := m.stage.scene
	m.stage.scene, m.stage.loading = next, false
	m.tree.arrive(next)
	m.detail.arrive(before, next)
}

func (r request) load() scene {
	s := scene{sizes: r.sizes, motion: r.motion, folds: r.view.Folds, rows: r.rows, at: r.at, page: &detail.Page{}}
	if s.rows == nil {
		if r.motion == jumping || r.motion == returning {
			r.view.Folds = tree.Reveal(r.view.Sources[r.view.Cursor.Source], r.view.Folds, r.view.Cursor)
		}
		s.folds, s.rows = r.view.Folds, tree.Build(r.view)
		s.at = r.position(s.rows)
	}
	s.at.settle(s.rows.Len(), r.sizes.tree.Y)
	if s.window = s.rows.Window(s.at.top, s.at.top+r.sizes.tree.Y); len(s.window) == 0 {
		return s
	}
	s.row = s.window[s.at.cursor-s.at.top]

	connection := r.connections[s.row.Source]
	s.page = r.page.Turn(detail.Subject{
		Connection: connection, State: r.view.Sources[s.row.Source].State, Stopped: r.view.Sources[s.row.Source].Stopped,
		Node: subjectOf(s.row), Tab: r.tab, Width: r.sizes.detail.X - 2*margin,
	}, r.view.Now)
	wants := s.rows.Wants
	if s.page.Wants {
		wants = append(slices.Clip(wants), s.page.Node)
	}
	for _, node := range wants {
		r.connections[node.Source].Prioritize(node.Scope())
	}
	return s
}

// position keeps the cursor on its line of the screen, and then scrolls as far
// as it can to show what has just been unfolded.
func (r request) position(rows *tree.Rows) list {
	height := r.sizes.tree.Y
	at := list{cursor: rows.Cursor, top: rows.Cursor - (r.at.cursor - r.at.top)}
	switch isFirstVisit := r.view.Cursor == (tree.Node{}); {
	case isFirstVisit && at.cursor <= height/2:
		at.top = 0
	case isFirstVisit || r.motion == jumping:
		at.top = at.cursor - height/3
	}
	if r.motion == jumping || r.motion == unfolding {
		below := rows.Window(at.cursor, at.cursor+height)
		inside := 1
		for inside < len(below) && below[inside].Depth > below[0].Depth {
			inside++
		}
		at.top = max(at.top, at.cursor+inside-height)
	}
	return at
}

// subjectOf is the node that the detail pane shows for a row: for a link, its other end.
// Merely passing over a link must not load a database.
func subjectOf(row tree.Row) tree.Node {
	if destination, leadsOn := row.Destination(); leadsOn && !row.Link.Unopened {
		return destination
	}
	return tree.NodeOf(row.Source, row.Scope())
}

// subject is the object that keys such as p and Y act on, if there is one.
func (m *model) subject() (catalog.Ref, bool) {
	node := m.stage.page.Node
	return node.Ref, node.Level == tree.AtObject
}
