package sqlscope

import (
	"iter"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// piece is one statement, or one line that is meant for a client such as psql.
type piece struct {
	// tokens has no comments and no semicolon. It is valid until the next piece.
	tokens sqltext.Tokens
	// start is where the piece before ended. Scanning may begin again from there.
	start, end int
	// command is the whole line of a client's command, which has no tokens.
	command string
	// last marks the piece that the text ends in.
	last bool
}

// split yields the pieces of text from an offset at which one starts. They cover the rest of the text.
func split(policy catalog.Policy, text string, from int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var tokens sqltext.Tokens
		from = len(text) - len(strings.TrimPrefix(text[from:], "\ufeff"))
		for {
			next := cutPiece(policy, text, from, tokens[:0])
			if !yield(next) || next.last {
				return
			}
			from, tokens = next.end, next.tokens
		}
	}
}

func cutPiece(policy catalog.Policy, text string, from int, tokens sqltext.Tokens) piece {
	depth, hasBody := 0, false
	for token := range sqltext.Scan(policy, text[from:]) {
		token.Start += from
		switch {
		case token.Kind == sqltext.Comment:
			continue
		case len(tokens) == 0 && (token.IsAny("\\", ".") || token.Is("delimiter")):
			end := endOfLine(text, token.Start)
			command := text[token.Start:end]
			if token.Is("\\") {
				end = endOfData(text, end, sqltext.Tokenize(policy, command[1:]))
			}
			return piece{tokens: tokens, start: from, end: end, command: command, last: end == len(text)}
		case token.Is("delimiter") && text[token.Start-1] == '\n' && strings.HasPrefix(text[token.End():], " ;"):
			return piece{tokens: tokens, start: from, end: token.Start}
		case token.Kind == sqltext.Word && depth == 0:
			if hasBody && beginsAnother(text, tokens, token) {
				return piece{tokens: tokens, start: from, end: token.Start}
			}
			hasBody = hasBody || token.IsAny("select", "values") || len(tokens) == 0 && token.IsAny("update", "delete")
		case token.Kind != sqltext.Punctuation:
		case token.Text == ";":
			return piece{tokens: tokens, start: from, end: endOfData(text, token.End(), tokens)}
		case token.Text == "\\":
			return piece{tokens: tokens, start: from, end: token.Start}
		case token.Text == "(":
			depth++
		case token.Text == ")":
			depth--
		}
		tokens = append(tokens, token)
	}
	return piece{tokens: tokens, start: from, end: len(text), last: true}
}

// beginsAnother finds the start of a statement after a blank line, in a file without semicolons.
func beginsAnother(text string, before sqltext.Tokens, token sqltext.Token) bool {
	previous := before[len(before)-1]
	return strings.Count(text[previous.End():token.Start], "\n") >= 2 &&
		token.IsAny("select", "with", "insert", "update", "delete", "create", "alter", "drop") &&
		!previous.IsAny("union", "except", "intersect", "all", "distinct", "name", "as", "then", "do", "key", "for")
}

func endOfLine(text string, from int) int {
	if at := strings.IndexAny(text[from:], "\r\n"); at >= 0 {
		return from + at
	}
	return len(text)
}

// endOfData passes the rows that follow COPY ... FROM STDIN, which are no SQL.
func endOfData(text string, from int, statement sqltext.Tokens) int {
	if !statement.At(0).Is("copy") || !statement.At(statement.Index("from")+1).Is("stdin") {
		return from
	}
	if at := strings.Index(text[from:], "\n\\."); at >= 0 {
		return from + at + len("\n\\.")
	}
	return len(text)
}
