package rows

import (
	"context"
	"errors"
	"slices"
	"strings"

	"schematree/dialects"
)

// The bounds of what is read and kept.
const (
	PageRows = 100
	// MostRows is how many a window holds. Beyond that, those at its other end are dropped, and read again if need be.
	MostRows = 5 * PageRows
	// CellWidth is the most characters of a value in a page, and WholeWidth in a row that is read by itself.
	CellWidth  = 200
	WholeWidth = 100_000
)

// Reader sends one query.
type Reader func(context.Context, dialects.RowQuery) (dialects.RowPage, error)

// Row is one row of a view.
type Row struct {
	dialects.Row
	// run is its place in View.runs, and offset its own in that run. Only a table with no key is paged by the offset.
	run, offset int
}

// Window is some adjacent rows of a view. It never changes.
type Window struct {
	View
	Rows []Row
	// Start is the place of the first among all the view's rows. If the window was opened at
	// the end, that is not known, and it counts backwards from there: the last row is -1.
	Start int
	// IsSample says that the rows are from a few of many partitions, in no order.
	IsSample bool

	isFromEnd bool
	// metHeirs is the engine's word on what Table.HasHeirs has from the cache.
	metHeirs bool
	// ahead and behind are where the next page in each direction begins.
	ahead, behind edge
	// firstRunRows is the length of the first run, once that has been read to its end.
	firstRunRows int
}

// edge is beyond a row or, if that is nil, at one end of a run.
type edge struct {
	run   int
	row   *Row
	isEnd bool
}

// First reads the view's first page. A view of one row gets its whole values.
func (v View) First(ctx context.Context, read Reader) (Window, error) {
	w, err := Window{View: v, behind: edge{isEnd: true}}.Next(ctx, read)
	if err != nil || !w.metHeirs || v.HasHeirs {
		return w, err
	}
	// The cache knows only the heirs whose details it has read.
	v.Table = new(*v.Table)
	v.HasHeirs = true
	return v.First(ctx, read)
}

// Last reads the view's last page. The table must have a key.
func (v View) Last(ctx context.Context, read Reader) (Window, error) {
	return Window{View: v, isFromEnd: true, ahead: edge{isEnd: true}, behind: edge{run: len(v.runs()) - 1}}.Previous(ctx, read)
}

// HasNext reports whether rows may follow the window's.
func (w Window) HasNext() bool {
	return !w.ahead.isEnd
}

// HasPrevious reports whether rows may come before the window's.
func (w Window) HasPrevious() bool {
	return !w.behind.isEnd
}

// Number is a row's place in the view, counted from one. It is not known in a window that has never reached the start.
func (w Window) Number(place int) (number int, isKnown bool) {
	if !w.HasPrevious() {
		return place - w.Start + 1, true
	}
	return place + 1, !w.isFromEnd
}

// Next returns the window with one more page at its end.
func (w Window) Next(ctx context.Context, read Reader) (Window, error) {
	page, err := w.readPage(ctx, read, &w.ahead, +1)
	w.Rows = slices.Concat(w.Rows, page)
	return w.Around(w.Start+len(w.Rows), MostRows), err
}

// Previous returns the window with one more page at its start.
func (w Window) Previous(ctx context.Context, read Reader) (Window, error) {
	page, err := w.readPage(ctx, read, &w.behind, -1)
	slices.Reverse(page)
	w.Rows, w.Start = slices.Concat(page, w.Rows), w.Start-len(page)
	return w.Around(w.Start, MostRows), err
}

// Around returns the window with at most so many rows, those nearest to a place.
func (w Window) Around(place, most int) Window {
	if len(w.Rows) <= most {
		return w
	}
	from, length := max(min(place-w.Start-most/2, len(w.Rows)-most), 0), len(w.Rows)
	w.Rows, w.Start = slices.Clone(w.Rows[from:from+most]), w.Start+from
	if first := w.Rows[0]; from > 0 {
		w.behind = edge{run: first.run, row: &first}
	}
	if last := w.Rows[most-1]; from+most < length {
		w.ahead = edge{run: last.run, row: &last}
	}
	return w
}

// readPage returns the rows beyond an edge, the nearest first, and moves the edge. It passes over runs that have none left.
func (w *Window) readPage(ctx context.Context, read Reader, at *edge, direction int) (rows []Row, err error) {
	for len(rows) == 0 && !at.isEnd {
		var isLast bool
		if w.IsKeyed() {
			rows, isLast, err = w.readByKey(ctx, read, *at, direction)
		} else {
			rows, isLast, err = w.readByOffset(ctx, read, *at, direction)
		}
		switch next := at.run + direction; {
		case err != nil:
			return nil, err
		case isLast:
			*at = edge{run: next, isEnd: next < 0 || next == len(w.runs()) || w.IsSample}
		default:
			*at = edge{run: at.run, row: new(rows[len(rows)-1])}
		}
	}
	return rows, nil
}

// query asks for one row more than a page, which tells whether there are any.
func (v View) query(run run) dialects.RowQuery {
	q := dialects.RowQuery{
		Relation: v.Ref, Columns: v.Columns, Width: CellWidth, Keys: v.exact(),
		Where: run.where, Order: run.order, Descending: v.Descending, Limit: PageRows + 1,
	}
	// An engine orders ties anew for each page. On a large table, breaking them could cost it its index.
	q.BreaksTies = v.Sort != "" && !v.IsKeyed() && !v.isLarge()
	if v.IsOneRow() {
		q.Width = WholeWidth
	}
	return q
}

func (w *Window) send(ctx context.Context, read Reader, q dialects.RowQuery, run int) (rows []Row, isLast bool, err error) {
	q.AcceptsSample = len(w.Rows) == 0 && !w.isFromEnd && len(w.Filters) == 0 && w.Sort == ""
	page, err := read(ctx, q)
	for i, row := range page.Rows[:min(len(page.Rows), PageRows)] {
		rows = append(rows, Row{row, run, q.Offset + i})
	}
	w.IsSample, w.metHeirs = page.IsSample, page.HasHeirs
	return rows, len(page.Rows) <= PageRows || page.IsSample, err
}

func (w *Window) readByKey(ctx context.Context, read Reader, at edge, direction int) (rows []Row, isLast bool, err error) {
	q := w.query(w.runs()[at.run])
	q.Descending = q.Descending != (direction < 0)
	if at.row != nil {
		if q.After, err = w.valuesOf(*at.row, q.Order); err != nil {
			return nil, false, err
		}
	}
	return w.send(ctx, read, q, at.run)
}

func (w *Window) readByOffset(ctx context.Context, read Reader, at edge, direction int) (rows []Row, isLast bool, err error) {
	q := w.query(w.runs()[at.run])
	if direction > 0 {
		if at.row != nil {
			q.Offset = at.row.offset + 1
		}
		rows, isLast, err = w.send(ctx, read, q, at.run)
		if at.run == 0 {
			w.firstRunRows = q.Offset + len(rows)
		}
		return rows, isLast, err
	}
	end := w.firstRunRows
	if at.row != nil {
		end = at.row.offset
	}
	if end == 0 {
		return nil, true, nil
	}
	q.Offset, q.Limit = max(end-PageRows, 0), min(end, PageRows)
	rows, _, err = w.send(ctx, read, q, at.run)
	slices.Reverse(rows)
	return rows, q.Offset == 0 || len(rows) == 0, err
}

// Whole returns a row with its values up to WholeWidth. It reads the row again only if one was cut.
func (w Window) Whole(ctx context.Context, read Reader, row Row) (Row, error) {
	if w.IsOneRow() || !slices.ContainsFunc(row.Cells, func(c dialects.Cell) bool { return c.Cut }) {
		return row, nil
	}
	q := w.query(w.runs()[row.run])
	q.Width, q.Offset, q.Limit, q.AcceptsSample = WholeWidth, row.offset, 1, w.IsSample
	only, hasKey := w.Only(row)
	isByKey := hasKey && !w.IsSample
	if isByKey {
		q.Where, q.Order, q.Offset = only.runs()[0].where, nil, 0
	}
	page, err := read(ctx, q)
	if err != nil {
		return row, err
	}
	if len(page.Rows) == 0 || !isByKey && !slices.EqualFunc(row.Cells, page.Rows[0].Cells, continues) {
		return row, errors.New("the row has gone or moved since it was read")
	}
	row.Row = page.Rows[0]
	return row, nil
}

func continues(start, whole dialects.Cell) bool {
	return start == whole || start.Cut && strings.HasPrefix(whole.Text, start.Text)
}
