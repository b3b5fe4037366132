package postgres

import (
	"slices"
	"strings"

	"schematree/dialects/sqltext"
)

// canonical undoes what a dump and a restore do to the way that an expression is printed.
func canonical(sql string) string {
	tokens := sqltext.Tokens(slices.Collect(sqltext.Scan(policy, sql)))
	for _, g := range chainedGroups(tokens) {
		tokens[g.open].Kind, tokens[g.close].Kind = sqltext.End, sqltext.End
	}
	tokens = slices.DeleteFunc(tokens, func(t sqltext.Token) bool { return t.Kind == sqltext.End })
	return strings.Join(canonicalWords(tokens), " ")
}

func canonicalWords(tokens sqltext.Tokens) (words []string) {
	for i := 0; i < len(tokens); i++ {
		switch elements, length := castArray(tokens[i:]); {
		case length > 0:
			words, i = append(words, "ARRAY["+strings.Join(elements, ", ")+"]"), i+length-1
		case tokens[i].Is("AS") && isNamedAfterCast(tokens[:i], tokens.At(i+1)):
			i++
		default:
			words = append(words, tokens[i].Text)
		}
	}
	return words
}

// castArray reads an array constructor at the start of tokens, and gives its elements each with its own
// cast. ARRAY[a, b]::text[], as IN becomes on a varchar, is restored as ARRAY[a::text, b::text].
func castArray(tokens sqltext.Tokens) (elements []string, length int) {
	start := 0
	if tokens[0].Is("(") {
		start = 1
	}
	if !tokens.At(start).Is("ARRAY") || !tokens.At(start+1).Is("[") {
		return nil, 0
	}
	items, end := bracketedItems(tokens, start+2)
	if start == 1 && (!tokens.At(end).Is(")") || !tokens.At(end+1).Is("::")) {
		return nil, 0
	}
	length = end + start
	var cast sqltext.Tokens
	if typ := typeName(tokens.From(length + 1)); tokens.At(length).Is("::") && tokens.At(length+1+len(typ)).Is("[") {
		// The cast, and the two brackets after its type.
		cast, length = tokens[length:length+1+len(typ)], length+len(typ)+3
	} else if start == 1 {
		return nil, 0
	}
	for _, item := range items {
		value, ownCast := item, cast
		if last := lastCast(item); cast == nil && last > 0 {
			value, ownCast = item[:last], item[last:]
		}
		if inside, rest := value.Group(); value.At(0).Is("(") && len(rest) == 0 {
			value = inside
		}
		elements = append(elements, "("+strings.Join(canonicalWords(value), " ")+")"+strings.Join(canonicalWords(ownCast), " "))
	}
	return elements, length
}

// bracketedItems splits at commas, from start to the bracket that closes the list. It returns the place after that.
func bracketedItems(tokens sqltext.Tokens, start int) (items []sqltext.Tokens, end int) {
	depth := 0
	for i := start; i < len(tokens); i++ {
		switch token := tokens[i]; {
		case depth == 0 && token.IsAny(",", "]"):
			items, start = append(items, tokens[start:i]), i+1
			if token.Is("]") {
				return items, start
			}
		case token.IsAny("(", "["):
			depth++
		case token.IsAny(")", "]"):
			depth--
		}
	}
	return append(items, tokens[start:]), len(tokens)
}

// typeName is the names and dots at the start of tokens.
func typeName(tokens sqltext.Tokens) sqltext.Tokens {
	end := slices.IndexFunc(tokens, func(t sqltext.Token) bool { return !t.IsName() && !t.Is(".") })
	if end < 0 {
		return tokens
	}
	return tokens[:end]
}

// lastCast is the place of the :: that ends a value and applies to all of it, or -1.
func lastCast(value sqltext.Tokens) int {
	last, depth := -1, 0
	for i, token := range value {
		switch {
		case token.IsAny("(", "["):
			depth++
		case token.IsAny(")", "]"):
			depth--
		case depth > 0:
		case token.Is("::"):
			last = i
		case token.Kind == sqltext.Punctuation && !token.Is("."):
			return -1
		}
	}
	return last
}

// typeSpellings maps the names of the built-in types that are printed otherwise to the last word printed.
var typeSpellings = map[string]string{
	"bool": "boolean", "int2": "smallint", "int4": "integer", "int8": "bigint", "float4": "real", "float8": "precision",
	"varchar": "varying", "varbit": "varying", "time": "zone", "timetz": "zone", "timestamp": "zone", "timestamptz": "zone",
}

// isNamedAfterCast reports whether alias is the name that a column which ends in a cast gets by
// itself. An unnamed NULL or string in a view is printed with a cast, and so has it once restored.
func isNamedAfterCast(before sqltext.Tokens, alias sqltext.Token) bool {
	if !alias.IsName() || len(before) < 2 {
		return false
	}
	name, last := alias.Ident().Text, before[len(before)-1]
	return last.Is(typeSpellings[name]) || last.IsName() && last.Ident().Text == name && before[len(before)-2].IsAny("::", ".")
}
