// Package sqltext reads SQL text without parsing it. It serves every engine,
// as told by a catalog.Policy, and accepts any text, however unfinished.
package sqltext

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// Kind is a type of token.
type Kind uint8

// The kinds of token. The zero Token stands for the end of the text.
const (
	End Kind = iota
	// Word is a keyword or an unquoted name.
	Word
	// Quoted is a quoted name.
	Quoted
	String
	Number
	// Parameter is $1, $name, ? or ?1. The forms :name and @name are punctuation and a word.
	Parameter
	Comment
	// Punctuation is "::", or else one byte.
	Punctuation
)

// Token is a piece of SQL text.
type Token struct {
	// Text is as written, with its quotes.
	Text string
	// Start is a byte offset.
	Start int
	Kind  Kind
	// Unclosed marks a quote or block comment that runs to the end of the text.
	Unclosed bool
}

// End is the offset of the first byte after the token.
func (t Token) End() int {
	return t.Start + len(t.Text)
}

// Is reports whether t is the given keyword, in any case, or the given punctuation.
func (t Token) Is(text string) bool {
	return len(t.Text) == len(text) && (t.Kind == Word || t.Kind == Punctuation) && strings.EqualFold(t.Text, text)
}

// IsAny reports whether t Is one of the given texts.
func (t Token) IsAny(texts ...string) bool {
	return slices.ContainsFunc(texts, t.Is)
}

// IsName reports whether t is a word or a quoted name.
func (t Token) IsName() bool {
	return t.Kind == Word || t.Kind == Quoted
}

// Ident returns the name that a word, a quoted name or a plain string spells.
func (t Token) Ident() catalog.Ident {
	if t.Kind == Quoted || t.Kind == String && t.Text[0] == '\'' {
		name, _, _ := catalog.CutQuoted(t.Text)
		return catalog.Ident{Text: name, Quoted: true}
	}
	return catalog.Ident{Text: t.Text}
}

// Inside returns what a string has between its quotes, with any escapes as they are, and the offset of that.
func (t Token) Inside() (text string, start int) {
	opening, closing := strings.IndexAny(t.Text, `'"`)+1, 1
	if t.Text[0] == '$' {
		opening = strings.IndexByte(t.Text[1:], '$') + 2
		closing = opening
	}
	if t.Unclosed {
		closing = 0
	}
	return t.Text[opening : len(t.Text)-closing], t.Start + opening
}

// Literal returns text as a standard SQL string.
func Literal(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Script ends each statement with a semicolon and a newline, and puts blank lines between them. Empty ones are left out.
func Script(statements ...string) string {
	var script strings.Builder
	for _, statement := range statements {
		if statement == "" {
			continue
		}
		if script.Len() > 0 {
			script.WriteByte('\n')
		}
		script.WriteString(statement)
		script.WriteString(";\n")
	}
	return script.String()
}
