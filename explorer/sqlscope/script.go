package sqlscope

import (
	"iter"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// Statements yields the statements of a whole file. Those within a routine's
// body are not Understood, and a client's command is a statement without references.
func Statements(policy catalog.Policy, text string) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		blocks, delimited := 0, false
		for piece := range split(policy, text, 0) {
			// References keep parts of the tokens, which split uses again.
			statement := parse(policy, slices.Clone(piece.tokens))
			if words := strings.Fields(piece.command); len(words) > 0 {
				if strings.EqualFold(words[0], "delimiter") {
					blocks, delimited = 0, words[len(words)-1] != ";"
				} else {
					statement.ChangesResolution = !isHarmless(words[0])
				}
			}
			if blocks > 0 || delimited {
				statement.Understood = false
			}
			if blocks > 0 || beginsRoutine(piece.tokens) {
				blocks = max(0, blocks+blocksOpened(piece.tokens))
			}
			if !yield(statement) {
				return
			}
		}
	}
}

// isHarmless knows the commands of psql and of the SQLite and DuckDB shells
// that neither change the connection nor run other SQL.
func isHarmless(command string) bool {
	return strings.HasPrefix(command, `\d`) || slices.Contains(strings.Fields(`
		\set \unset \pset \echo \qecho \warn \prompt \timing \x \a \t \o \g \G \gx \gset \copy \watch \if \elif \else \endif
		\restrict \unrestrict .mode .headers .header .timer .print .echo .bail .width .nullvalue .output .once .tables .schema`), command)
}

func beginsRoutine(tokens sqltext.Tokens) bool {
	first := tokens.At(0)
	return first.IsAny("create", "alter") && isRoutineKind(tokens.At(createdKind(tokens))) || first.Is("begin") && tokens.At(1).Is("not")
}

// blocksOpened counts BEGIN and CASE against their END.
func blocksOpened(tokens sqltext.Tokens) int {
	opened := 0
	for i, token := range tokens {
		switch previous := tokens.At(i - 1); {
		case previous.Is("."):
		case token.Is("begin"), token.Is("case") && !previous.Is("end"):
			opened++
		case token.Is("end") && !tokens.At(i+1).IsAny("if", "loop", "while", "repeat", "for"):
			opened--
		}
	}
	return opened
}
