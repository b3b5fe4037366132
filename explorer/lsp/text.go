package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// text is one version of a document. It turns byte offsets into the
// protocol's lines and UTF-16 columns, and back.
type text struct {
	content    string
	lineStarts []int
}

func newText(content string) *text {
	return &text{content, appendLineStarts([]int{0}, content, 0, len(content))}
}

// appendLineStarts adds the lines that follow a break within content[from:to].
func appendLineStarts(starts []int, content string, from, to int) []int {
	for i := from; i < to; i++ {
		if content[i] == '\n' || content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// replace returns the text with the bytes from start to end replaced.
func (t *text) replace(start, end int, with string) *text {
	content := t.content[:start] + with + t.content[end:]
	// The byte before the edit may be a carriage return that gains or loses its line feed.
	from := max(0, start-1)
	starts := append(make([]int, 0, len(t.lineStarts)+1), t.lineStarts[:t.line(from)+1]...)
	starts = appendLineStarts(starts, content, from, start+len(with))
	for _, later := range t.lineStarts[t.line(end)+1:] {
		starts = append(starts, later+len(content)-len(t.content))
	}
	return &text{content, starts}
}

func (t *text) line(offset int) int {
	after, _ := slices.BinarySearch(t.lineStarts, offset+1)
	return after - 1
}

// offset takes a position past the end of its line, or of the text, for that end.
func (t *text) offset(position protocol.Position) int {
	if int(position.Line) >= len(t.lineStarts) {
		return len(t.content)
	}
	start, units := t.lineStarts[position.Line], 0
	for i, r := range t.content[start:] {
		if units >= int(position.Character) || r == '\n' || r == '\r' {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return len(t.content)
}

func (t *text) between(start, end int) protocol.Range {
	return (&positionCounter{text: t}).between(start, end)
}

// positionCounter measures on from its last offset, so that many places on one long line cost one pass.
type positionCounter struct {
	text *text
	last int
	// units is the column of last.
	units int
}

func (r *positionCounter) position(offset int) protocol.Position {
	line := r.text.line(offset)
	if start := r.text.lineStarts[line]; r.last < start || r.last > offset {
		r.last, r.units = start, 0
	}
	for _, character := range r.text.content[r.last:offset] {
		r.units += utf16.RuneLen(character)
	}
	r.last = offset
	return protocol.Position{Line: uint32(line), Character: uint32(r.units)}
}

func (r *positionCounter) between(start, end int) protocol.Range {
	return protocol.Range{Start: r.position(start), End: r.position(end)}
}
