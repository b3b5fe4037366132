package sqltext

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// HoldsWithoutNulls reports whether a predicate is sure to hold for every row in which none of the columns is null.
func HoldsWithoutNulls(policy catalog.Policy, predicate string, columns []string) bool {
	return holdsWithoutNulls(policy, Tokenize(policy, predicate), columns)
}

func holdsWithoutNulls(policy catalog.Policy, predicate Tokens, columns []string) bool {
	if or := predicate.Index("or"); or < len(predicate) {
		return holdsWithoutNulls(policy, predicate[:or], columns) || holdsWithoutNulls(policy, predicate[or+1:], columns)
	}
	if and := predicate.Index("and"); and < len(predicate) {
		return holdsWithoutNulls(policy, predicate[:and], columns) && holdsWithoutNulls(policy, predicate[and+1:], columns)
	}
	if inside, rest := predicate.Group(); predicate.At(0).Is("(") && len(rest) == 0 {
		return holdsWithoutNulls(policy, inside, columns)
	}
	var test []string
	names := 0
	for i, token := range predicate {
		switch {
		case token.IsAny("(", ")", ".", "::"), predicate.At(i + 1).Is("."), predicate.At(i - 1).Is("::"):
		case token.IsAny("is", "not", "null", "notnull", "isnull"):
			test = append(test, catalog.Lower(token.Text))
		case token.IsName() && slices.ContainsFunc(columns, func(name string) bool { return policy.Matches(token.Ident(), name) }):
			names++
		default:
			return false
		}
	}
	return names == 1 && slices.Contains([]string{"isnotnull", "notnull", "notisnull"}, strings.Join(test, ""))
}
