package tui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/diff"
	"schematree/explorer/tree"
	"schematree/tui/detail"
)

// viewLoader holds the view that is showing, and knows when it needs the next.
//
// Reading a snapshot may decode a page from disk, so each view is loaded in a
// command. That never waits on a database, and input is held until it is back.
type viewLoader struct {
	viewData
	stale   staleness
	loading bool
}

// staleness is how much of a view is out of date.
type staleness uint8

const (
	upToDate staleness = iota
	// staleWindow is which rows show, and the page beside them.
	staleWindow
	staleRows
)

func (v *viewLoader) invalidate(level staleness) {
	v.stale = max(v.stale, level)
}

// viewData is all that the two panes draw.
type viewData struct {
	sizes  sizes
	action cursorAction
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

// viewRequest is what a view is made from. The model changes none of it, so a command may read it.
type viewRequest struct {
	treeView    tree.View
	connections []*explorer.Connection
	changes     []map[catalog.Scope]*diff.Difference
	sizes       sizes
	tab         detail.Tab
	at          list
	action      cursorAction
	// rows, unless nil, are still good, and at says where the cursor is.
	rows *tree.Rows
	// page is the one before, which is kept if it is still good.
	page *detail.Page
}

func (m *model) request() viewRequest {
	r := m.requestFor(m.sessions, m.tree)
	if m.view.stale < staleRows {
		r.rows = m.view.rows
	}
	return r
}

func (m *model) requestFor(sessions []*session, pane treePane) viewRequest {
	r := viewRequest{
		treeView: tree.View{Folds: pane.folds, Cursor: pane.selected, Now: time.Now()},
		sizes:    m.layout().sizes(), tab: m.detail.tab, at: pane.at, action: pane.action, page: m.view.page,
	}
	for _, s := range sessions {
		r.treeView.Connections, r.connections = append(r.treeView.Connections, s.treeConnection()), append(r.connections, s.connection)
		r.changes = append(r.changes, s.lastChange.differences)
	}
	return r
}

// reload starts on the next view, if one is needed and none is on its way.
func (m *model) reload() tea.Cmd {
	if m.view.loading || m.view.stale == upToDate && m.view.sizes == m.layout().sizes() {
		return nil
	}
	request := m.request()
	m.view.stale, m.view.loading, m.tree.action = upToDate, true, cursorStays
	return inBackground(func() callback {
		data := request.load()
		return func(m *model) tea.Cmd {
			m.show(data)
			return nil
		}
	})
}

func (m *model) show(next viewData) {
	before := m.view.viewData
	m.view.viewData, m.view.loading = next, false
	m.tree.viewLoaded(next)
	m.noteVisit(next)
	m.detail.viewLoaded(before, next)
	if before.page != nil && before.page.Node != next.page.Node {
		m.walk.drop()
	}
}

func (r viewRequest) load() viewData {
	data := viewData{sizes: r.sizes, action: r.action, folds: r.treeView.Folds, rows: r.rows, at: r.at, page: &detail.Page{}}
	if data.rows == nil {
		if r.action == cursorJumps || r.action == cursorReturns {
			r.treeView.Folds = tree.Reveal(r.treeView.Connections[r.treeView.Cursor.ConnIndex], r.treeView.Folds, r.treeView.Cursor)
		}
		data.folds, data.rows = r.treeView.Folds, tree.Build(r.treeView)
		data.at = r.position(data.rows)
	}
	data.at.keepCursorInView(data.rows.Len(), r.sizes.tree.Y)
	data.window = data.rows.Window(data.at.top, data.at.top+r.sizes.tree.Y)
	if len(data.window) == 0 {
		return data
	}
	data.row = data.window[data.at.cursor-data.at.top]

	connection := r.connections[data.row.ConnIndex]
	data.page = r.page.Update(detail.Input{
		Connection: connection, State: r.treeView.Connections[data.row.ConnIndex].State, Stopped: r.treeView.Connections[data.row.ConnIndex].Stopped,
		Node: detailNodeOf(data.row), Tab: r.tab, Width: r.sizes.detail.X - 2*margin, Height: r.sizes.detail.Y,
		Change: r.changes[data.row.ConnIndex][detailNodeOf(data.row).Scope()],
	}, r.treeView.Now)
	wants := data.rows.ToLoad
	if data.page.NeedsLoad {
		wants = append(slices.Clip(wants), data.page.Node)
	}
	for _, node := range wants {
		r.connections[node.ConnIndex].Prioritize(node.Scope())
	}
	return data
}

// position keeps the cursor on its line of the screen, and then scrolls as far
// as it can to show what has just been unfolded.
func (r viewRequest) position(rows *tree.Rows) list {
	height := r.sizes.tree.Y
	at := list{cursor: rows.Cursor, top: rows.Cursor - (r.at.cursor - r.at.top)}
	switch isFirstVisit := r.treeView.Cursor == (tree.Node{}); {
	case isFirstVisit && at.cursor <= height/2:
		at.top = 0
	case isFirstVisit || r.action == cursorJumps:
		at.top = at.cursor - height/3
	}
	if r.action == cursorJumps || r.action == cursorUnfolds {
		below := rows.Window(at.cursor, at.cursor+height)
		inside := 1
		for inside < len(below) && below[inside].Depth > below[0].Depth {
			inside++
		}
		at.top = max(at.top, at.cursor+inside-height)
	}
	return at
}

// detailNodeOf is the node that the detail pane shows for a row: for a link, its other end.
// Merely passing over a link must not load a database.
func detailNodeOf(row tree.Row) tree.Node {
	if destination, hasTarget := row.Destination(); hasTarget && !row.Link.Unopened {
		return destination
	}
	return tree.NodeOf(row.ConnIndex, row.Scope())
}

// selectedObject is the object that keys such as p and Y act on, if there is one.
func (m *model) selectedObject() (catalog.Ref, bool) {
	node := m.view.page.Node
	return node.Ref, node.Level == tree.AtObject
}
