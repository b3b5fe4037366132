package detail

import (
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/display"
	"schematree/tui/paint"
)

// ddlWords are keywords of definitions that an engine need not reserve.
const ddlWords = `action add after alter always as autoincrement auto_increment before begin by cascade check collate column
comment constraint create default deferrable deferred delete domain each end enum exclude execute exists for foreign from function
generated identity if include increment index inherits initially insert instead into is join key language macro materialized no not
null of on only or owned partition primary procedure references replace restrict return returns row rowid select sequence set start
stored strict table trigger type unique update using values view virtual when where with without`

const typeWords = `bigint bigserial binary bit blob bool boolean bytea char character date datetime decimal double float hugeint int
integer interval json jsonb numeric precision real serial smallint text time timestamp timestamptz tinyint uuid varchar varying zone`

// SQL highlights text by the engine's own rules for quotes and comments.
func SQL(policy catalog.Policy, text string) []paint.Line {
	text = strings.TrimSpace(text)
	keywords, types := catalog.NewWords(ddlWords), catalog.NewWords(typeWords)
	lines, end := []paint.Line{nil}, 0
	write := func(style paint.Style, text string) {
		for i, piece := range display.Lines(text) {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], style.Text(piece)...)
		}
	}
	for token := range sqltext.Scan(policy, text) {
		var style paint.Style
		switch isWord := token.Kind == sqltext.Word; {
		case token.Kind == sqltext.Comment:
			style = paint.Muted
		case token.Kind == sqltext.String:
			style = paint.Literal
		case token.Kind == sqltext.Number:
			style = paint.Key
		case isWord && types.Has(token.Text):
			style = paint.Type
		case isWord && (keywords.Has(token.Text) || policy.Reserved.Has(token.Text)):
			style = paint.Keyword
		default:
			continue
		}
		write(paint.Plain, text[end:token.Start])
		write(style, token.Text)
		end = token.End()
	}
	write(paint.Plain, text[end:])
	return lines
}
