package sqlscope

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// Finder finds names by offset in one changing text. It remembers where
// statements start, so that only the one around the offset is read again.
type Finder struct {
	starts []int
}

// Forget says that the text has changed from an offset on.
func (f *Finder) Forget(offset int) {
	kept, _ := slices.BinarySearch(f.starts, offset)
	// Where a piece ends may depend on the first word of the next.
	f.starts = f.starts[:max(0, kept-1)]
}

// NamePart is one part of a dotted name: Parts[Part].
type NamePart struct {
	Reference
	Part int
}

// Token returns the part itself.
func (n NamePart) Token() sqltext.Token {
	return n.Parts[n.Part]
}

// NameAt finds the name that covers an offset, or ends there.
func (f *Finder) NameAt(policy catalog.Policy, text string, offset int) (NamePart, bool) {
	return namePartAt(parse(policy, f.tokensAround(policy, text, offset)), offset)
}

// Typing is a name, a keyword or a string that is being typed.
type Typing struct {
	// NamePart has no Parts where no name fits.
	NamePart
	// Keywords are those that fit, on some engine.
	Keywords []string
	// ExpectsValue says that any expression may begin here.
	ExpectsValue bool
	// Counterpart is nil unless a value fits, and goes with a column.
	Counterpart *Counterpart
	// Typed is the part of the name before the cursor, without its quote.
	Typed string
	// Quote is the quote that the name begins with, if any.
	Quote string
	// Start and End are the offsets of the text that a completion replaces.
	Start, End int
}

// TypingAt finds what is being typed at an offset, even before its first letter.
func (f *Finder) TypingAt(policy catalog.Policy, text string, offset int) (Typing, bool) {
	tokens := f.tokensAround(policy, text, offset)
	i, _ := slices.BinarySearchFunc(tokens, offset, func(t sqltext.Token, offset int) int { return t.Start - offset })
	typing := Typing{Start: offset, End: offset}
	switch previous := tokens.At(i - 1); {
	case previous.Kind == sqltext.Word && offset <= previous.End():
		i--
		typing.Typed, typing.Start, typing.End = text[previous.Start:offset], previous.Start, previous.End()
		tokens = slices.Delete(tokens, i, i+1)
	case (previous.Kind == sqltext.Quoted || strings.HasPrefix(previous.Text, "'")) && (offset < previous.End() || previous.Unclosed):
		i--
		typing.Typed, _, _ = catalog.CutQuoted(text[previous.Start:offset])
		typing.Quote, typing.Start = previous.Text[:1], previous.Start
		if rest := text[offset:previous.End()]; !previous.Unclosed && !strings.ContainsAny(rest, " \r\n") {
			typing.End = previous.End()
		}
		// The quote may have swallowed what follows the cursor.
		rest := cutPiece(policy, text, typing.End, nil)
		tokens = append(tokens[:i], rest.tokens...)
	case offset < previous.End(), previous.Unclosed, previous.Kind != sqltext.Punctuation && offset == previous.End(),
		i == 0 || endsInComment(policy, text[previous.End():offset]):
		return Typing{}, false
	}
	tokens = slices.Insert(tokens, i, sqltext.Token{Kind: sqltext.Quoted, Start: typing.Start, Text: cursorText})
	references := parse(policy, tokens).References
	for _, reference := range references {
		if part := slices.IndexFunc(reference.Parts, isCursor); part >= 0 {
			typing.NamePart = NamePart{reference, part}
			break
		}
	}
	if len(typing.Parts) == 1 && typing.Role == Value && !typing.Scope.ColumnsOnly {
		// Outside a query the parser takes names for values that can only be columns, as after DROP.
		typing.ExpectsValue, typing.Counterpart = levelAfter(tokens[:i]).verb != "", counterpartAfter(tokens[:i], references)
	}
	var mayBeName bool
	if typing.Keywords, mayBeName = keywordsAfter(policy, tokens[:i], typing.ExpectsValue); !mayBeName || typing.Quote == "'" {
		typing.NamePart, typing.ExpectsValue = NamePart{}, false
	}
	return typing, typing.Parts != nil || typing.Counterpart != nil || len(typing.Keywords) > 0 && typing.Quote == ""
}

// cursorText stands for the name being typed. The scanner yields no such token.
const cursorText = "\x00\x00"

func isCursor(token sqltext.Token) bool {
	return token.Kind == sqltext.Quoted && token.Text == cursorText
}

func endsInComment(policy catalog.Policy, gap string) bool {
	for token := range sqltext.Scan(policy, gap) {
		if token.End() == len(gap) && (token.Unclosed || !strings.HasPrefix(token.Text, "/*")) {
			return true
		}
	}
	return false
}

func namePartAt(statement *Statement, offset int) (NamePart, bool) {
	for _, reference := range statement.References {
		for part, token := range reference.Parts {
			if token.Start <= offset && offset <= token.End() {
				return NamePart{reference, part}, true
			}
		}
	}
	return NamePart{}, false
}

// tokensAround returns the statement at an offset. Within dollar quotes, as in
// a routine's body, that is the innermost one.
func (f *Finder) tokensAround(policy catalog.Policy, text string, offset int) sqltext.Tokens {
	known, _ := slices.BinarySearch(f.starts, offset+1)
	from := 0
	if known > 0 {
		from = f.starts[known-1]
	}
	var tokens sqltext.Tokens
	for piece := range split(policy, text, from) {
		if len(f.starts) == 0 || piece.start > f.starts[len(f.starts)-1] {
			f.starts = append(f.starts, piece.start)
		}
		tokens = piece.tokens
		if offset < piece.end {
			break
		}
	}
	for _, token := range tokens {
		if token.Kind != sqltext.String || token.Text[0] != '$' {
			continue
		}
		inside, start := token.Inside()
		end := start + len(inside)
		if start <= offset && offset <= end {
			return (&Finder{starts: []int{start}}).tokensAround(policy, text[:end], offset)
		}
	}
	return tokens
}
