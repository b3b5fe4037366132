package detail

import (
	"slices"
	"strings"

	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/tui/paint"
)

// ListLayout is the columns of a list of objects, for one width. Its lines are drawn only as they show.
type ListLayout struct {
	// Columns begins with the name.
	Columns []lookup.ListColumn
	widths  []int
	width   int
}

// NewListLayout measures the entries.
func NewListLayout(entries []*lookup.Entry) ListLayout {
	l := ListLayout{Columns: slices.Insert(lookup.FiguresOf(entries), 0, lookup.ByName)}
	for _, column := range l.Columns {
		widest := len(column)
		for _, entry := range entries {
			widest = max(widest, paint.Width(cell(column, entry)))
		}
		l.widths = append(l.widths, widest)
	}
	return l
}

func cell(column lookup.ListColumn, entry *lookup.Entry) string {
	if column == lookup.ByName {
		return strings.TrimSuffix(display.Name(entry.Ref)+" "+entry.Version, " ")
	}
	return column.Figure(entry)
}

// Within returns the layout with the columns that fit beside names of a useful length. Those in needed stay.
func (l ListLayout) Within(width int, needed ...lookup.ListColumn) ListLayout {
	const usefulName, longestName = 20, 48
	l.Columns, l.widths, l.width = slices.Clone(l.Columns), slices.Clone(l.widths), width
	room := width
	for _, figures := range l.widths[1:] {
		room -= figures + hangingIndent
	}
	for _, spare := range []lookup.ListColumn{lookup.ByColumns, lookup.ByKeysOut, lookup.ByRows, lookup.BySize, lookup.ByKeysIn} {
		if i := slices.Index(l.Columns, spare); i > 0 && room < min(l.widths[0], usefulName) && !slices.Contains(needed, spare) {
			room += l.widths[i] + hangingIndent
			l.Columns, l.widths = slices.Delete(l.Columns, i, i+1), slices.Delete(l.widths, i, i+1)
		}
	}
	l.widths[0] = max(min(l.widths[0], room, longestName), len(lookup.ByName)+1)
	return l
}

// Header marks the cursor's column, and with an arrow the one that the list is sorted by.
func (l ListLayout) Header(order lookup.Arrangement, cursor lookup.ListColumn) paint.Line {
	return l.line(func(column lookup.ListColumn) paint.Line {
		label := paint.Muted.Text(string(column))
		if column == cursor {
			label = label.In(paint.Active)
		}
		arrow := sortArrow(order.Reversed == (column == lookup.ByName))
		switch {
		case column != order.By:
			return label
		case column == lookup.ByName:
			return paint.Join(label, arrow)
		default:
			return paint.Join(arrow, label)
		}
	})
}

// ColumnAt finds the column under a cell.
func (l ListLayout) ColumnAt(x int) (lookup.ListColumn, bool) {
	for i, width := range l.widths {
		if x -= width + min(i, 1)*hangingIndent; x < 0 {
			return l.Columns[i], true
		}
	}
	return "", false
}

// Line is one entry, with as much of its comment as is worth showing.
func (l ListLayout) Line(entry *lookup.Entry, sortedBy lookup.ListColumn) paint.Line {
	const usefulComment = 12
	line := l.line(func(column lookup.ListColumn) paint.Line {
		style := paint.Muted
		switch {
		case column == lookup.ByName && entry.Kind.IsView():
			style = paint.Type
		case column == lookup.ByName || column == sortedBy:
			style = paint.Plain
		}
		return style.Text(cell(column, entry))
	})
	if l.width-line.Width() < usefulComment {
		return line
	}
	return paint.Join(line, paint.Space(hangingIndent), paint.Muted.Text(display.Inline(entry.Comment)))
}

func (l ListLayout) line(draw func(lookup.ListColumn) paint.Line) paint.Line {
	line := draw(lookup.ByName).Fit(l.widths[0])
	for i, column := range l.Columns[1:] {
		figure := draw(column)
		line = paint.Join(line, paint.Space(hangingIndent+l.widths[i+1]-figure.Width()), figure)
	}
	return line
}
