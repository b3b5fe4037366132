package mysql

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// withoutDatabase takes a database's name out of a table or a view as the server printed it.
// A table or an alias may have that name too, so it goes only where it can be neither.
func withoutDatabase(text, database string) string {
	if !strings.Contains(text, policy.AlwaysQuote(database)+".") {
		return text
	}
	tokens, uses := sqltext.Tokenize(policy, text), usesOf(text)
	return dropQualifiers(text, tokens, func(i int) bool {
		name := tokens.At(i + 2).Ident().Text
		hasNamesake := slices.ContainsFunc(uses, func(used catalog.Relation) bool { return used.Name == name && used.Database != database })
		if tokens[i].Ident().Text != database || tokens.At(i-1).Is(".") || hasNamesake {
			return false
		}
		return tokens.At(i+3).IsAny(".", "(") || tokens.At(i-2).IsAny("nextval", "lastval", "setval") ||
			slices.Contains(uses, catalog.Relation{Database: database, Name: name})
	})
}

// unqualifiedTrigger takes the database off the names of a trigger and its table, which MariaDB keeps as they were typed.
func unqualifiedTrigger(text string) string {
	tokens := sqltext.Tokenize(policy, text)
	return dropQualifiers(text, tokens[:tokens.Index("each")], func(int) bool { return true })
}

// dropQualifiers removes, with its dot, each qualifier that is picked.
func dropQualifiers(text string, tokens sqltext.Tokens, picks func(i int) bool) string {
	var kept strings.Builder
	copied := 0
	for i, token := range tokens {
		if dot := tokens.At(i + 1); dot.Is(".") && token.Start >= copied && picks(i) {
			kept.WriteString(text[copied:token.Start])
			copied = dot.End()
		}
	}
	return kept.String() + text[copied:]
}
