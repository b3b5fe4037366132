package detail

import (
	"sort"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// TabOf is the tab that shows a place.
func TabOf(place catalog.Place) Tab {
	switch {
	case place.Column() != "":
		return Columns
	case place.PartKind == catalog.PartForeignKey:
		return Relations
	case place.PartKind == catalog.PartIndex:
		return Indexes
	case place.After != "":
		return DDL
	default:
		return Columns
	}
}

// ColumnAt returns the column that a line tells of, or "".
func (p *Page) ColumnAt(line int) (found string) {
	nearest := -1
	for column, at := range p.columnLines {
		if nearest < at && at <= line && line < p.columnsEnd {
			found, nearest = column, at
		}
	}
	return found
}

// LineOfPlace finds the line that shows a place. It leaves out spaces, so that it does not matter how the text is wrapped.
func (p *Page) LineOfPlace(place catalog.Place) (int, bool) {
	if line, isShown := p.columnLines[place.Part]; isShown && place.PartKind == catalog.PartColumn {
		return line, true
	}
	if line, isShown := p.partLines[place.Part]; isShown && p.Tab != DDL {
		return line, true
	}
	squeeze := func(text string) string {
		return strings.Join(strings.Fields(strings.Join(display.Lines(text), "")), "")
	}
	var shown strings.Builder
	ends := make([]int, len(p.Lines))
	for i, line := range p.Lines {
		shown.WriteString(squeeze(line.String()))
		ends[i] = shown.Len()
	}
	before, after := squeeze(place.Before), squeeze(place.After)
	for _, sought := range [][2]string{{before, after}, {"", after}, {"", squeeze(place.Part)}} {
		if at := strings.Index(shown.String(), sought[0]+sought[1]); at >= 0 && sought[1] != "" {
			return sort.SearchInts(ends, at+len(sought[0])+1), true
		}
	}
	return 0, false
}

// markPart notes that the next line begins a named part.
func (w *writer) markPart(name string) {
	if _, isMarked := w.partLines[name]; name != "" && !isMarked {
		w.partLines[name] = len(w.Lines)
	}
}
