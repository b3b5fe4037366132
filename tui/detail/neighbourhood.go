package detail

import (
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// neighbour is a name in a drawing. Its node is zero if it leads nowhere.
type neighbour struct {
	name paint.Line
	node tree.Node
}

// drawing is a table between those that refer to it and those that it refers to.
type drawing struct {
	lines []paint.Line
	// spots has an entry for each line.
	spots [][]Spot
}

func (d *drawing) newLine() {
	d.lines, d.spots = append(d.lines, nil), append(d.spots, nil)
}

// add continues the last line.
func (d *drawing) add(parts ...paint.Line) {
	last := &d.lines[len(d.lines)-1]
	*last = paint.Join(*last, paint.Join(parts...))
}

func (d *drawing) addName(n neighbour) {
	y := len(d.lines) - 1
	if from := d.lines[y].Width(); n.node != (tree.Node{}) {
		d.spots[y] = append(d.spots[y], Spot{from, from + n.name.Width(), n.node})
	}
	d.add(n.name)
}

// padTo continues the last line with spaces up to a cell.
func (d *drawing) padTo(x int) {
	d.add(paint.Space(x - d.lines[len(d.lines)-1].Width()))
}

func (d *drawing) indent(cells int) {
	d.lines = paint.Indent(cells, d.lines)
	for _, spots := range d.spots {
		for i := range spots {
			spots[i].From, spots[i].To = spots[i].From+cells, spots[i].To+cells
		}
	}
}

func wire(glyphs string) paint.Line {
	return paint.Link.Text(glyphs)
}

func frame(glyphs string) paint.Line {
	return paint.Accent.Text(glyphs)
}

// across draws
//
//	payments ─╮  ╭────────╮  ╭─▶ addresses
//	 refunds ─┴─▶│ orders ├──┴─▶ customers
//	             ╰────────╯
func across(centre paint.Line, from, to []neighbour) (d drawing) {
	middle := max(len(from), len(to), 2) / 2
	names, boxStart := 0, 0
	for _, n := range from {
		names = max(names, n.name.Width())
		boxStart = names + len(" -+->")
	}
	edge, right := paint.Accent.Repeat("─", centre.Width()+2), "│"
	if len(to) > 0 {
		right = "├"
	}
	box := map[int]paint.Line{
		middle - 1: paint.Join(frame("╭"), edge, frame("╮")),
		middle:     paint.Words(frame("│"), centre, frame(right)),
		middle + 1: paint.Join(frame("╰"), edge, frame("╯")),
	}
	for y := range max(middle+2, middle+(max(len(from), len(to))+1)/2) {
		d.newLine()
		if i := y - middle + len(from)/2; 0 <= i && i < len(from) {
			d.padTo(names - from[i].name.Width())
			d.addName(from[i])
			d.add(wire(" ─" + junction(i, len(from), true, y == middle)))
			if y == middle {
				d.add(wire("─▶"))
			}
		}
		d.padTo(boxStart)
		d.add(box[y].Fit(edge.Width() + 2))
		if i := y - middle + len(to)/2; 0 <= i && i < len(to) {
			stem := paint.Space(1)
			if y == middle {
				stem = wire("─")
			}
			d.add(stem, wire(junction(i, len(to), y == middle, true)+"─▶ "))
			d.addName(to[i])
		}
	}
	return d
}

// junction is where the ith of count arms meets the wire that gathers them.
func junction(i, count int, left, right bool) string {
	var glyphs []string
	switch {
	case left && right:
		glyphs = []string{"─", "┬", "┴", "┼"}
	case left:
		glyphs = []string{"─", "╮", "╯", "┤"}
	default:
		glyphs = []string{"─", "╭", "╰", "├"}
	}
	index := 0
	if i < count-1 {
		index++
	}
	if i > 0 {
		index += 2
	}
	return glyphs[index]
}

// downwards draws
//
//	  ╭── payments
//	╭─▼──────╮
//	│ orders │
//	╰─┬──────╯
//	  ╰─▶ customers
func downwards(centre paint.Line, from, to []neighbour) (d drawing) {
	entry, exit := frame("─"), frame("─")
	if len(to) > 0 {
		exit = frame("┬")
	}
	for i, n := range from {
		d.newLine()
		d.add(wire("  " + junction(i, len(from)+1, false, true) + "── "))
		d.addName(n)
		entry = wire("▼")
	}
	edge := paint.Accent.Repeat("─", centre.Width())
	for _, line := range []paint.Line{
		paint.Join(frame("╭─"), entry, edge, frame("╮")),
		paint.Words(frame("│"), centre, frame("│")),
		paint.Join(frame("╰─"), exit, edge, frame("╯")),
	} {
		d.newLine()
		d.add(line)
	}
	for i, n := range to {
		d.newLine()
		d.add(wire("  " + junction(i+1, len(to)+1, false, true) + "─▶ "))
		d.addName(n)
	}
	return d
}
