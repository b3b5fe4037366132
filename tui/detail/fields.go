package detail

import (
	"schematree/dialects/catalog"
	"schematree/tui/paint"
)

// fields adds what a column's type nests, each below the field that holds it.
func (w *writer) fields(column string, fields []catalog.Field, indent int) {
	rows := make([][]paint.Line, len(fields))
	for i, field := range fields {
		rows[i] = []paint.Line{paint.Join(paint.Space(hangingIndent*(len(field.Path)-1)), paint.Plain.Text(field.Name())), paint.Type.Text(field.Type)}
	}
	for i, line := range paint.Table(rows, w.width-indent) {
		w.markPart(fields[i].PathFrom(column))
		w.add(paint.Indent(indent, paint.Reflow([]paint.Line{line}, w.width-indent))...)
	}
}
