package sqlscope

import (
	"slices"

	"schematree/dialects/sqltext"
)

// Counterpart is the column that a value is compared with or assigned to.
type Counterpart struct {
	// Reference names the column, or else the table of an INSERT that has no list of them.
	Reference
	// Place is that of the column in such a table.
	Place int
}

// counterpartAfter finds that of the value which follows some tokens, or nil.
func counterpartAfter(tokens sqltext.Tokens, references []Reference) *Counterpart {
	endingAt := func(i, place int) *Counterpart {
		at := slices.IndexFunc(references, func(r Reference) bool { return r.Parts[len(r.Parts)-1] == tokens.At(i) })
		if at < 0 {
			return nil
		}
		return &Counterpart{references[at], place}
	}
	before := func(i int, texts ...string) int {
		for tokens.At(i).IsAny(texts...) {
			i--
		}
		return i
	}
	last := len(tokens) - 1
	if operand := before(last, "=", "<", ">", "!"); operand < last {
		return endingAt(operand, 0)
	}
	if !tokens.At(last).IsAny("(", ",") {
		return nil
	}
	open, place := opening(tokens)
	if tokens.At(open - 1).Is("in") {
		return endingAt(before(open-2, "not"), 0)
	}
	for tokens.At(open-1).Is(",") && tokens.At(open-2).Is(")") {
		open, _ = opening(tokens[:open-2])
	}
	if !tokens.At(open - 1).Is("values") {
		return nil
	}
	if !tokens.At(open - 2).Is(")") {
		return endingAt(open-2, place)
	}
	list, _ := opening(tokens[:open-2])
	if name := list + 1 + 2*place; name < open-2 {
		return endingAt(name, 0)
	}
	return nil
}

// opening finds the parenthesis that is open at the end of some tokens, or -1, and counts the commas since.
func opening(tokens sqltext.Tokens) (open, commas int) {
	depth := 0
	for i, token := range slices.Backward(tokens) {
		switch {
		case token.IsAny(")", "]"):
			depth++
		case token.IsAny("(", "[") && depth == 0:
			return i, commas
		case token.IsAny("(", "["):
			depth--
		case token.Is(",") && depth == 0:
			commas++
		}
	}
	return -1, commas
}
