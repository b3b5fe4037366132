package paint

import (
	"image"
	"iter"
	"slices"
	"strings"
)

// Box is a bordered pane.
type Box struct {
	Title Line
	// Subtitle follows the title if there is room. Footer sits in the lower border.
	Subtitle, Footer Line
	Body             []Line
	Focused          bool
	Scroll           Scroll
}

// Scroll says which part of a longer body is showing.
type Scroll struct {
	Top, Shown, Total int
}

// Inside is the part of a box's area that its body fills.
func Inside(area image.Rectangle) image.Rectangle {
	return area.Inset(1)
}

// Draw returns the box as lines of exactly the given size.
func (b Box) Draw(size image.Point) []Line {
	style := Rule
	if b.Focused {
		style = Accent
	}
	width, height := size.X-2, size.Y-2
	label := func(text Line) Line {
		if len(text) == 0 {
			return nil
		}
		return Join(style.Text("─ "), text.Cut(width-4), Space(1))
	}
	title, subtitle, footer := label(b.Title), label(b.Subtitle), label(b.Footer)
	if title.Width()+subtitle.Width() < width {
		title = Join(title, subtitle)
	}

	lines := []Line{Join(style.Text("╭"), title, style.Repeat("─", width-title.Width()), style.Text("╮"))}
	edge, thumb := style.Text("│"), style.Text("┃")
	thumbTop, thumbEnd := b.Scroll.thumb(height)
	for y := range height {
		var body Line
		if y < len(b.Body) {
			body = b.Body[y]
		}
		right := edge
		if thumbTop <= y && y < thumbEnd {
			right = thumb
		}
		lines = append(lines, Join(edge, body.Fit(width), right))
	}
	return append(lines, Join(style.Text("╰"), style.Repeat("─", width-footer.Width()-1), footer, style.Text("─╯")))
}

func (s Scroll) thumb(height int) (top, end int) {
	if s.Total <= s.Shown {
		return 0, 0
	}
	length := max(height*s.Shown/s.Total, 1)
	top = (height - length) * s.Top / (s.Total - s.Shown)
	return top, top + length
}

// Place draws lines over a screen, with their corner at the given cell.
func Place(screen, lines []Line, at image.Point) {
	for i, line := range lines {
		if y := at.Y + i; 0 <= y && y < len(screen) {
			under := screen[y]
			screen[y] = Join(under.Slice(0, at.X), Space(at.X-under.Width()), line, under.Slice(at.X+line.Width(), under.Width()))
		}
	}
}

const (
	gutter = 2
	// narrowest is the width below which a column is not squeezed.
	narrowest = 10
)

// Table lines up cells in columns, leaving out those that are empty throughout.
// If the rows are too wide, the widest columns before the last are cut first.
func Table(rows [][]Line, width int) []Line {
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(len(row)-len(widths), 0))...)
		for i, cell := range row {
			widths[i] = max(widths[i], cell.Width())
		}
	}
	for len(widths) > 0 && widths[len(widths)-1] == 0 {
		widths = widths[:len(widths)-1]
	}
	squeeze(widths, width)

	lines := make([]Line, len(rows))
	for y, row := range rows {
		gap := 0
		for i, cell := range row[:min(len(row), len(widths))] {
			if i < len(widths)-1 {
				cell = cell.Cut(widths[i])
			}
			if len(cell) > 0 {
				lines[y], gap = Join(lines[y], Space(gap), cell), 0
			}
			if widths[i] > 0 {
				gap += widths[i] - cell.Width() + gutter
			}
		}
	}
	return lines
}

// squeeze narrows the leading columns until the last one has some room.
func squeeze(widths []int, width int) {
	if len(widths) < 2 {
		return
	}
	leading := widths[:len(widths)-1]
	excess := min(widths[len(widths)-1], narrowest) - width
	for _, w := range leading {
		if w > 0 {
			excess += w + gutter
		}
	}
	for ; excess > 0 && slices.Max(leading) > narrowest; excess-- {
		leading[slices.Index(leading, slices.Max(leading))]--
	}
}

// Reflow breaks the lines that are too wide between words. What is carried over
// is indented further than its line. A word that cannot fit stays whole.
func Reflow(lines []Line, width int) []Line {
	const hangingIndent = 4
	var flowed []Line
	for _, line := range lines {
		if line.Width() <= width {
			flowed = append(flowed, line)
			continue
		}
		text := line.String()
		indent := min(len(text)-len(strings.TrimLeft(text, " "))+hangingIndent, width/2)
		var current Line
		for word := range line.words() {
			if used := current.Width(); used > indent && used+Width(strings.TrimRight(word.String(), " ")) > width {
				flowed, current = append(flowed, current.trimmed()), Space(indent)
			}
			current = append(current, word...)
		}
		flowed = append(flowed, current.trimmed())
	}
	return flowed
}

// words yields each run of text with the spaces that follow it.
func (l Line) words() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var word Line
		for _, s := range l {
			for piece := range strings.SplitAfterSeq(s.text, " ") {
				if piece == "" {
					continue
				}
				if piece != " " && len(word) > 0 && strings.HasSuffix(word[len(word)-1].text, " ") {
					if !yield(word) {
						return
					}
					word = nil
				}
				word = append(word, span{piece, Width(piece), s.style, s.background})
			}
		}
		yield(word)
	}
}

func (l Line) trimmed() Line {
	return l.Slice(0, Width(strings.TrimRight(l.String(), " ")))
}

// Widest is the width of the widest line.
func Widest(lines []Line) int {
	width := 0
	for _, line := range lines {
		width = max(width, line.Width())
	}
	return width
}

// Indent moves lines to the right.
func Indent(cells int, lines []Line) []Line {
	indented := make([]Line, len(lines))
	for i, line := range lines {
		indented[i] = Join(Space(cells), line)
	}
	return indented
}
