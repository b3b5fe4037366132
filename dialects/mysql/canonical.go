package mysql

import (
	"strings"

	"schematree/dialects/sqltext"
)

// canonical implements dialects.Traits.Canonical.
func canonical(text string) string {
	// The first release kept a DEFINER in the text.
	text, _ = cutDefiner(text)
	switch tokens := sqltext.Tokenize(policy, text); {
	case !tokens.At(0).Is("create"):
		return text
	case tokens.At(1).Is("table"):
		return withoutImpliedCharsets(text, tokens)
	case tokens.At(1).Is("trigger"), tokens.At(3).Is("trigger"):
		return unqualifiedTrigger(text)
	default:
		return text
	}
}

// withoutImpliedCharsets drops each CHARACTER SET before a COLLATE. MySQL adds it to the columns of a restored table.
func withoutImpliedCharsets(text string, tokens sqltext.Tokens) string {
	var kept strings.Builder
	copied := 0
	for i, token := range tokens {
		if collate := tokens.At(i + 3); token.Is("character") && tokens.At(i+1).Is("set") && collate.Is("collate") {
			kept.WriteString(text[copied:token.Start])
			copied = collate.Start
		}
	}
	return kept.String() + text[copied:]
}
