package detail

import (
	"slices"

	"schematree/explorer/diff"
	"schematree/metacache"
	"schematree/tui/paint"
)

var signStyles = map[diff.Sign]paint.Style{diff.Plus: paint.Good, diff.Minus: paint.Bad, diff.Tilde: paint.Key, diff.Question: paint.Warning, diff.Context: paint.Muted}

// DiffLine is a line of a diff in the style of its sign, wrapped.
func DiffLine(line diff.Line, width int) []paint.Line {
	return paint.Reflow([]paint.Line{signStyles[line.Sign].Text(line.String())}, width)
}

// ChangeMark is the word beside something that the latest change added or altered.
func ChangeMark(change metacache.ChangeType) paint.Line {
	switch change {
	case metacache.Added:
		return paint.Good.Text("new")
	case metacache.Changed:
		return paint.Warning.Text("changed")
	default:
		return nil
	}
}

// change begins an object's page with what the latest change of schema did to it.
func (w *writer) change() {
	if w.input.Change == nil || w.input.Change.Change != metacache.Changed {
		return
	}
	w.rule(paint.Warning.Text("Changed"))
	// The unchanged lines of a definition would crowd out the changed ones.
	lines := slices.DeleteFunc(w.input.Change.Lines(), func(line diff.Line) bool { return line.Sign == diff.Context })
	most := max(w.input.Height/2, 2)
	for _, line := range lines[:min(len(lines), most)] {
		line.Depth--
		w.add(DiffLine(line, w.width)...)
	}
	if len(lines) > most {
		w.add(paint.Muted.Text("… the history has the rest"))
	}
}
