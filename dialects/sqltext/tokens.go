package sqltext

import (
	"iter"

	"schematree/dialects/catalog"
)

// Tokens is a run of tokens of one text, without its comments.
type Tokens []Token

// Tokenize returns the tokens of text, leaving out comments.
func Tokenize(policy catalog.Policy, text string) Tokens {
	return Tokens(nil).Append(policy, text)
}

// Append is Tokenize into a slice that the caller wants to use again.
func (ts Tokens) Append(policy catalog.Policy, text string) Tokens {
	for token := range Scan(policy, text) {
		if token.Kind != Comment {
			ts = append(ts, token)
		}
	}
	return ts
}

// At returns token i, or the zero Token when there is none.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// From returns the tokens from i on, which may be none.
func (ts Tokens) From(i int) Tokens {
	return ts[min(i, len(ts)):]
}

// Source returns the part of text, which was tokenized, that ts covers.
func (ts Tokens) Source(text string) string {
	if len(ts) == 0 {
		return ""
	}
	return text[ts[0].Start:ts[len(ts)-1].End()]
}

// Index returns where a keyword or punctuation first stands outside
// parentheses, or len(ts) if it does not.
func (ts Tokens) Index(text string) int {
	depth := 0
	for i := range ts {
		switch token := &ts[i]; {
		case depth == 0 && token.Is(text):
			return i
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		}
	}
	return len(ts)
}

// Group returns what is inside the first parentheses, and what follows them.
func (ts Tokens) Group() (inside, rest Tokens) {
	inside = ts.From(ts.Index("(") + 1)
	end := inside.Index(")")
	return inside[:end], inside.From(end + 1)
}

// Items yields the parts that commas outside parentheses separate.
func (ts Tokens) Items() iter.Seq[Tokens] {
	return func(yield func(Tokens) bool) {
		for rest := ts; len(rest) > 0; {
			comma := rest.Index(",")
			if !yield(rest[:comma]) {
				return
			}
			rest = rest.From(comma + 1)
		}
	}
}
