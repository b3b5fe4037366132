package detail

import (
	"sort"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/explorer/usage"
	"schematree/tui/paint"
)

// holders lists the columns that have a type, or the triggers that run a function.
func (w *writer) holders(details *catalog.Details) error {
	title, holders, err := w.catalog.Holders(details)
	if len(holders) > 0 {
		w.heading(title, len(holders))
	}
	for _, use := range holders {
		column := ""
		if use.PartKind.IsColumn() && use.Kind.IsRelation() {
			column = use.Part
		}
		w.Links[len(w.Lines)] = tree.ObjectNode(w.Node.ConnIndex, use.Ref, column)
		w.add(paint.Plain.Text(use.Title(details.Ref)).Cut(w.width))
	}
	return err
}

// ColumnAt returns the column that begins on a line, or "".
func (p *Page) ColumnAt(line int) string {
	for column, at := range p.columnLines {
		if at == line {
			return column
		}
	}
	return ""
}

// LineOfUse finds the line that shows a use. It leaves out spaces, so that it does not matter how the text is wrapped.
func (p *Page) LineOfUse(use usage.Use) (int, bool) {
	squeeze := func(text string) string {
		return strings.Join(strings.Fields(strings.Join(display.Lines(text), "")), "")
	}
	var shown strings.Builder
	ends := make([]int, len(p.Lines))
	for i, line := range p.Lines {
		shown.WriteString(squeeze(line.String()))
		ends[i] = shown.Len()
	}
	before, after := squeeze(use.Before), squeeze(use.After)
	for _, sought := range [][2]string{{before, after}, {"", after}, {"", squeeze(use.Part)}, {"", squeeze(use.Line)}} {
		if at := strings.Index(shown.String(), sought[0]+sought[1]); at >= 0 && sought[1] != "" {
			return sort.SearchInts(ends, at+len(sought[0])+1), true
		}
	}
	return 0, false
}
