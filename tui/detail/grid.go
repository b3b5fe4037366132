package detail

import (
	"math"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/tui/paint"
)

// widestCell keeps one long value from pushing the other columns out of reach.
const widestCell = 48

// Grid lays out previewed rows below their column names.
func Grid(columns []catalog.Column, rows [][]dialects.Cell) (header, lines []paint.Line) {
	cells := make([][]paint.Line, len(rows)+1)
	for _, column := range columns {
		cells[0] = append(cells[0], paint.Heading.Text(column.Name))
	}
	for y, row := range rows {
		for _, cell := range row {
			cells[y+1] = append(cells[y+1], drawCell(cell).Cut(widestCell))
		}
	}
	table := paint.Table(cells, math.MaxInt32)
	count := display.Count(len(rows), "row")
	if len(rows) == dialects.PreviewRows {
		count = "the first " + count
	}
	return table[:1], append(table[1:], paint.Muted.Text("("+count+")"))
}

func drawCell(cell dialects.Cell) paint.Line {
	switch {
	case cell.Null:
		return paint.Muted.Text("NULL")
	case cell.Cut:
		return paint.Join(paint.Plain.Text(cell.Text), paint.Muted.Text("…"))
	default:
		return paint.Plain.Text(cell.Text)
	}
}
