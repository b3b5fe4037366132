package tui

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/explorer/rows"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// walk is the Data tab: the rows of the object in the detail pane, and those reached from
// them. It lasts until the tree's cursor leaves that object.
type walk struct {
	// steps holds the way so far. The last one shows.
	steps []*walkStep
	// stop is set while a read is under way, and isPaging says that keys need not wait for it.
	stop     context.CancelFunc
	isPaging bool
	// problem is why the last read changed nothing.
	problem string
}

// mostSteps bounds what a walk keeps. Beyond it, the oldest are forgotten.
const mostSteps = 100

// walkStep is a grid of rows, or the record of one of them.
type walkStep struct {
	window rows.Window
	grid   detail.Grid
	// at counts rows as window.Start does, or in a record its lines.
	at list
	// column is the cursor's, and firstColumn the one at the left edge.
	column, firstColumn int
	// wanted is farthest or its negative while the cursor is to go to an end that the window lacks.
	wanted int
	// row is set for a record, which is laid out for width.
	row    *rows.Row
	record detail.Record
	width  int
	// via is the key that led here, if one did.
	via *rows.Link
	// isSort says that only the order differs from the step before.
	isSort bool
}

func newWalkStep(window rows.Window) *walkStep {
	return &walkStep{window: window, grid: detail.Grid{}.With(window), at: list{window.Start, window.Start}}
}

// current is nil until rows have been read.
func (w *walk) current() *walkStep {
	if len(w.steps) == 0 {
		return nil
	}
	return w.steps[len(w.steps)-1]
}

func (w *walk) push(next *walkStep) {
	if last := w.current(); last != nil && last.isSort && next.isSort {
		w.steps = w.steps[:len(w.steps)-1]
	} else if last != nil && last.row == nil {
		last.window = last.window.Around(last.at.cursor, 2*rows.PageRows)
	}
	w.steps = append(slices.Delete(w.steps, 0, max(len(w.steps)+1-mostSteps, 0)), next)
}

// back reports whether there was a step to go back to.
func (w *walk) back() bool {
	if len(w.steps) < 2 {
		return false
	}
	w.cancel()
	w.steps, w.problem = slices.Delete(w.steps, len(w.steps)-1, len(w.steps)), ""
	return true
}

// isAwaited reports whether a read is under way that will change what keys act on.
func (w *walk) isAwaited() bool {
	return w.stop != nil && !w.isPaging
}

func (w *walk) cancel() {
	if w.stop != nil {
		w.stop()
	}
	w.stop, w.isPaging = nil, false
}

func (w *walk) drop() {
	w.cancel()
	*w = walk{}
}

// read runs work in place of any other read. If it fails, the rows stay.
func (w *walk) read(m *model, work func(context.Context, rows.Reader) (callback, error)) tea.Cmd {
	w.cancel()
	ctx, stop := context.WithCancel(m.ctx)
	w.stop, w.problem = stop, ""
	connection := m.session().connection
	return inBackground(func() callback {
		then, err := work(ctx, connection.Rows)
		return func(m *model) tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			w.cancel()
			if err != nil {
				w.problem = err.Error()
			}
			if then == nil {
				return nil
			}
			return then(m)
		}
	})
}

// opening is the way to a new step.
type opening struct {
	// table is read from the cache, unless view needs none.
	table catalog.Ref
	view  func(*rows.Table) (rows.View, error)
	// arrive makes the step of the first page, and fail, if set, follows a failure.
	arrive      func(rows.Window) (*walkStep, error)
	fail        callback
	isConfirmed bool
}

// begin reads the first page of a new step. It asks first if that may go through a large table.
func (w *walk) begin(m *model, o opening) tea.Cmd {
	connection := m.session().connection
	return w.read(m, func(ctx context.Context, read rows.Reader) (then callback, err error) {
		var table *rows.Table
		if o.table != (catalog.Ref{}) {
			if table, err = lookup.RowTable(ctx, connection, o.table); err != nil {
				return o.fail, err
			}
		}
		view, err := o.view(table)
		if err != nil {
			return o.fail, err
		}
		if scan := view.Scan(); scan != "" && !o.isConfirmed {
			o.isConfirmed = true
			return func(m *model) tea.Cmd {
				m.push(&scanWarning{text: scan, proceed: func(m *model) tea.Cmd { return w.begin(m, o) }})
				return nil
			}, nil
		}
		window, err := view.First(ctx, read)
		if err != nil {
			return o.fail, err
		}
		next, err := o.arrive(window)
		if err != nil {
			return o.fail, err
		}
		return func(*model) tea.Cmd {
			w.push(next)
			return nil
		}, nil
	})
}

// startWalk shows the Data tab. It reads the first rows, unless it only returns to those of a walk.
func (m *model) startWalk() tea.Cmd {
	ref, isObject := m.selectedObject()
	if !isObject || !ref.Kind.IsRelation() {
		m.flash = paint.Muted.Text("only tables and views have rows")
		return nil
	}
	isReturn := m.view.page.Tab != detail.Data && m.walk.current() != nil
	if m.chooseTab(detail.Data); isReturn {
		return nil
	}
	m.walk.drop()
	return m.walk.begin(m, opening{
		table:  ref,
		view:   func(table *rows.Table) (rows.View, error) { return rows.View{Table: table}, nil },
		arrive: func(window rows.Window) (*walkStep, error) { return newWalkStep(window), nil },
	})
}

// rearrange goes to other rows of the same table, with the cursor in the same column.
func (w *walk) rearrange(m *model, view rows.View, isSort bool, fail callback) tea.Cmd {
	column, firstColumn := w.current().column, w.current().firstColumn
	return w.begin(m, opening{
		view: func(*rows.Table) (rows.View, error) { return view, nil },
		arrive: func(window rows.Window) (*walkStep, error) {
			next := newWalkStep(window)
			next.column, next.firstColumn, next.isSort = column, firstColumn, isSort
			return next, nil
		},
		fail: fail,
	})
}

// follow goes along a key from a row: to a record if the key is unique at the other end, and else to a grid.
func (w *walk) follow(m *model, row rows.Row, link rows.Link) tea.Cmd {
	from, name := w.current().window.View, display.ShortName(link.Table.Relation(), w.current().window.Ref)
	if link.Table.Kind == "" {
		w.problem = name + " is not in the loaded catalog"
		return nil
	}
	return w.begin(m, opening{
		table: link.Table,
		view:  func(target *rows.Table) (rows.View, error) { return from.Follow(row, link, target) },
		arrive: func(window rows.Window) (*walkStep, error) {
			next := newWalkStep(window)
			next.via = &link
			switch {
			case len(window.Rows) == 0:
				return nil, errors.New("no row of " + name + " has " + describeFilters(window.Filters))
			case window.IsOneRow() && len(window.Rows) == 1:
				next.row = &window.Rows[0]
			}
			return next, nil
		},
	})
}

// withWhole passes on the row under the cursor with its whole values.
func (w *walk) withWhole(m *model, use func(*model, rows.Row) tea.Cmd) tea.Cmd {
	s := w.current()
	row, isRow := s.selected()
	if !isRow {
		return nil
	}
	if s.row != nil {
		return use(m, row)
	}
	window := s.window
	return w.read(m, func(ctx context.Context, read rows.Reader) (callback, error) {
		whole, err := window.Whole(ctx, read, row)
		if err != nil {
			return nil, err
		}
		return func(m *model) tea.Cmd { return use(m, whole) }, nil
	})
}

// turnPage puts another window in place of the step's. then, if set, follows.
func (w *walk) turnPage(m *model, next func(context.Context, rows.Reader) (rows.Window, error), then func()) tea.Cmd {
	s := w.current()
	grid := s.grid
	command := w.read(m, func(ctx context.Context, read rows.Reader) (callback, error) {
		window, err := next(ctx, read)
		if err != nil {
			return nil, err
		}
		grid = grid.With(window)
		return func(*model) tea.Cmd {
			if s.window, s.grid = window, grid; then != nil {
				then()
			}
			return nil
		}, nil
	})
	w.isPaging = then == nil
	return command
}

// readAhead asks for the page that the cursor is nearing, or that the screen has room for.
func (m *model) readAhead() tea.Cmd {
	w := &m.walk
	s := w.current()
	if s == nil || s.row != nil || w.stop != nil || w.problem != "" || m.widget() != w {
		return nil
	}
	switch reach, window := min(w.height(m), rows.PageRows), s.window; {
	case s.wanted == farthest:
		s.wanted = 0
		return w.turnPage(m, window.Last, func() { w.moveTo(m, s.window.Start+len(s.window.Rows)-1) })
	case s.wanted == -farthest:
		s.wanted = 0
		return w.turnPage(m, window.First, func() { w.moveTo(m, 0) })
	case window.HasNext() && s.at.cursor+reach >= window.Start+len(window.Rows):
		return w.turnPage(m, window.Next, nil)
	case window.HasPrevious() && s.at.cursor-reach < window.Start:
		return w.turnPage(m, window.Previous, nil)
	default:
		return nil
	}
}
