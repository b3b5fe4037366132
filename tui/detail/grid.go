package detail

import (
	"regexp"
	"slices"

	"schematree/dialects"
	"schematree/explorer/rows"
	"schematree/tui/paint"
)

// widestCell keeps one long value from pushing the other columns out of reach.
const widestCell = 40

// Grid is the columns of a window of rows. Its lines are drawn only as they show.
type Grid []gridColumn

type gridColumn struct {
	heading paint.Line
	width   int
	style   paint.Style
	// hasText says that some value is no number, so the column is aligned to the left.
	hasText bool
}

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// With returns the grid for a window of the same table. No column narrows, so that paging shifts little.
func (g Grid) With(window rows.Window) Grid {
	next := make(Grid, len(window.Columns))
	copy(next, g)
	for x, column := range window.Columns {
		c := &next[x]
		c.heading, c.style = paint.Heading.Text(column.Name), paint.Plain
		if links := window.ReferencesOf(column.Name); len(links) > 0 {
			c.style, c.heading = paint.Link, paint.Join(c.heading, likelyMark(links[0]))
		}
		if column.Name == window.Sort {
			c.heading = paint.Join(c.heading, sortArrow(window.Descending))
		}
		c.width = max(c.width, c.heading.Width())
		for _, row := range window.Rows {
			cell := row.Cells[x]
			c.width = max(c.width, min(drawCell(cell, c.style).Width(), widestCell))
			c.hasText = c.hasText || !cell.Null && !plainNumber.MatchString(cell.Text)
		}
	}
	return next
}

func likelyMark(link rows.Link) paint.Line {
	if link.Reason == "" {
		return nil
	}
	return paint.Warning.Text("?")
}

func sortArrow(isDescending bool) paint.Line {
	if isDescending {
		return paint.Accent.Text("↓")
	}
	return paint.Accent.Text("↑")
}

func drawCell(cell dialects.Cell, style paint.Style) paint.Line {
	if cell.Null {
		return paint.Muted.Text("NULL")
	}
	// The rest would be cut anyway, and may be very long.
	if shown := dialects.NewCell(&cell.Text, widestCell+1); shown.Cut || cell.Cut {
		return style.Text(shown.Text + "…")
	}
	return style.Text(cell.Text)
}

// Reveal returns the first column to show, as near to first as lets all of another one show.
func (g Grid) Reveal(first, column, width int) int {
	for first = min(first, column); first < column && g.span(first, column+1) > width; {
		first++
	}
	return first
}

func (g Grid) span(from, to int) (cells int) {
	for _, c := range g[from:to] {
		cells += c.width + hangingIndent
	}
	return cells - hangingIndent
}

// ColumnAt finds the column under a cell.
func (g Grid) ColumnAt(first, x int) (int, bool) {
	for column := first; column < len(g); column++ {
		if x -= g[column].width + hangingIndent; x < 0 {
			return column, true
		}
	}
	return 0, false
}

// Header is the names of the columns from the first on.
func (g Grid) Header(first, width int) paint.Line {
	return g.line(first, width, -1, func(x int) paint.Line { return g[x].heading })
}

// Line is one row, with the cell of the cursor's column marked, unless that is negative.
func (g Grid) Line(row rows.Row, first, width, cursor int) paint.Line {
	return g.line(first, width, cursor, func(x int) paint.Line { return drawCell(row.Cells[x], g[x].style) })
}

func (g Grid) line(first, width, cursor int, draw func(x int) paint.Line) (line paint.Line) {
	for x := first; x < len(g) && line.Width() < width; x++ {
		cell, room := draw(x), min(g[x].width, width-line.Width())
		if !g[x].hasText {
			cell = paint.Join(paint.Space(room-cell.Width()), cell)
		}
		if cell = cell.Fit(room); x == cursor {
			cell = cell.On(paint.Cursor)
		}
		line = slices.Concat(line, cell, paint.Space(hangingIndent))
	}
	return line.Slice(0, width)
}
