package detail

import (
	"slices"

	"schematree/tui/paint"
)

// neighbourhood draws a table between those that refer to it and those that it
// refers to. Arrows run left to right if there is room, and else top to bottom.
func neighbourhood(centre paint.Line, from, to []paint.Line, width int) []paint.Line {
	if lines := across(centre, from, to); paint.Widest(lines) <= width {
		return paint.Indent((width-paint.Widest(lines))/2, lines)
	}
	return downwards(centre.Cut(width-4), from, to)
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
func across(centre paint.Line, from, to []paint.Line) []paint.Line {
	middle := max(len(from), len(to), 2) / 2
	lines := make([]paint.Line, max(middle+2, middle+(max(len(from), len(to))+1)/2))
	edge, right := paint.Accent.Repeat("─", centre.Width()+2), "│"
	if len(to) > 0 {
		right = "├"
	}
	box := map[int]paint.Line{
		middle - 1: paint.Join(frame("╭"), edge, frame("╮")),
		middle:     paint.Words(frame("│"), centre, frame(right)),
		middle + 1: paint.Join(frame("╰"), edge, frame("╯")),
	}
	for y := range lines {
		var line paint.Line
		if len(from) > 0 {
			var arm paint.Line
			if i := y - middle + len(from)/2; 0 <= i && i < len(from) {
				arm = paint.Join(paint.Space(paint.Widest(from)-from[i].Width()), from[i], wire(" ─"+junction(i, len(from), true, y == middle)))
			}
			if y == middle {
				arm = paint.Join(arm, wire("─▶"))
			}
			line = arm.Fit(paint.Widest(from) + len(" -+->"))
		}
		line = paint.Join(line, box[y].Fit(edge.Width()+2))
		if i := y - middle + len(to)/2; 0 <= i && i < len(to) {
			stem := paint.Space(1)
			if y == middle {
				stem = wire("─")
			}
			line = paint.Join(line, stem, wire(junction(i, len(to), y == middle, true)+"─▶ "), to[i])
		}
		lines[y] = line
	}
	return lines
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
func downwards(centre paint.Line, from, to []paint.Line) []paint.Line {
	var above, below []paint.Line
	entry, exit := frame("─"), frame("─")
	for i, name := range from {
		above = append(above, paint.Join(wire("  "+junction(i, len(from)+1, false, true)+"── "), name))
		entry = wire("▼")
	}
	for i, name := range to {
		below = append(below, paint.Join(wire("  "+junction(i+1, len(to)+1, false, true)+"─▶ "), name))
		exit = frame("┬")
	}
	edge := paint.Accent.Repeat("─", centre.Width())
	return slices.Concat(above, []paint.Line{
		paint.Join(frame("╭─"), entry, edge, frame("╮")),
		paint.Words(frame("│"), centre, frame("│")),
		paint.Join(frame("╰─"), exit, edge, frame("╯")),
	}, below)
}
