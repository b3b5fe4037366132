package postgres

import (
	"slices"
	"strings"

	"schematree/dialects/sqltext"
)

// group is the places of a pair of parentheses among some tokens.
type group struct {
	open, close int
}

// chainedGroups finds the parentheses that change nothing but how a chain of AND, or of OR, is
// grouped. It relies on the server's habit of putting parentheses round any mixture of the two.
func chainedGroups(tokens sqltext.Tokens) (groups []group) {
	type level struct {
		open int
		// operator is the chain's, or empty if there is none, as in a subquery.
		operator string
		isQuery  bool
	}
	var levels []level
	for i, token := range tokens {
		switch top := len(levels) - 1; {
		case token.Is("("):
			levels = append(levels, level{open: i, isQuery: tokens.At(i+1).IsAny("SELECT", "WITH", "VALUES", "CASE", "WHERE")})
		case top < 0:
		case token.IsAny("AND", "OR") && !levels[top].isQuery:
			levels[top].operator = token.Text
		case token.Is(")"):
			inner, before, after := levels[top], tokens.At(levels[top].open-1), tokens.At(i+1)
			levels = levels[:top]
			isLater := before.Is(inner.operator) && (after.IsAny(inner.operator, ")") || after.IsName() && !after.IsAny("IS", "IN") || after.Kind == sqltext.End)
			if inner.operator != "" && (isLater || before.Is("(") && after.Is(inner.operator)) {
				groups = append(groups, group{inner.open, i})
			}
		}
	}
	return groups
}

// keepGrouping puts back into pretty those parentheses of exact without which it would replay
// as another expression. Those of a chain's first operand are not, as the parser drops them.
func keepGrouping(pretty, exact string) string {
	all := sqltext.Tokenize(policy, exact)
	groups := slices.DeleteFunc(chainedGroups(all), func(g group) bool { return all[g.open-1].Is("(") })
	if len(groups) == 0 {
		return pretty
	}
	// The two differ only in parentheses, so a walk in step shows which of them pretty lacks.
	few := sqltext.Tokenize(policy, pretty)
	isParenthesis := func(t sqltext.Token) bool { return t.IsAny("(", ")") }
	placeInPretty := make([]int, len(all))
	next := 0
	for i, token := range all {
		if isParenthesis(token) {
			placeInPretty[i] = next - 1
			continue
		}
		for isParenthesis(few.At(next)) {
			next++
		}
		if few.At(next).Text != token.Text {
			return exact
		}
		placeInPretty[i], next = next, next+1
	}

	opens, closes := make([]int, len(few)), make([]int, len(few))
	for _, g := range groups {
		first, last, depth := placeInPretty[g.open]+1, placeInPretty[g.close], 0
		for i := first; i <= last || depth > 0 && i < len(few); i++ {
			if few[i].Is("(") {
				depth++
			} else if few[i].Is(")") {
				depth--
			}
			last = max(last, i)
		}
		opens[first]++
		closes[last]++
	}
	var kept strings.Builder
	done := 0
	for i, token := range few {
		kept.WriteString(pretty[done:token.Start] + strings.Repeat("(", opens[i]) + token.Text + strings.Repeat(")", closes[i]))
		done = token.End()
	}
	return kept.String() + pretty[done:]
}
