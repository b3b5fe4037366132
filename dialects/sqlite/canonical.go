package sqlite

import (
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

var (
	// beforeOperand are the keywords that an expression may follow.
	beforeOperand = catalog.NewWords(`
		all and between by case default distinct else escape glob having is like limit match not offset on or
		regexp returning select then when where`)
	// likeOperand are the keywords that stand where an operand could, although they are not reserved.
	likeOperand = catalog.NewWords(`
		abort conflict current fail glob groups ignore like match materialized partition range
		regexp replace rollback rows strict unbounded without`)
	// beforeName are the keywords after which even a string is a name.
	beforeName = catalog.NewWords("as collate constraint from index into join references table trigger update view")
)

// canonical implements dialects.Traits.Canonical. The engine keeps statements as they were
// typed, so this takes out spacing, comments, needless quotes, and case where it cannot count.
//
// Case may count in an operand: "Abc" is a string unless some column is called that, and
// so is the bare word in DEFAULT Abc. Only a table's own statement says which columns there are.
func canonical(sql string) string {
	tokens := sqltext.Tokenize(policy, sql)
	c := canonicalizer{tokens: tokens, argumentsFrom: len(tokens), tableAt: -1}
	if tokens.At(0).Is("create") {
		c.readHead()
	}
	var out strings.Builder
	isOperand := false
	for i := range tokens {
		if !c.beginsBlob(i - 1) {
			out.WriteByte(' ')
		}
		out.WriteString(c.form(i, isOperand))
		isOperand = c.precedesOperand(i, isOperand)
	}
	return out.String()
}

type canonicalizer struct {
	tokens sqltext.Tokens
	// columns holds a table's columns in lower case, and is nil for any other text.
	columns map[string]bool
	// definitions holds the offsets at which a table's columns are defined.
	definitions map[int]bool
	// tableAt is the token that names the table of an index or trigger.
	tableAt int
	// argumentsFrom is where a module's arguments begin. Those of an unknown one may mean anything.
	argumentsFrom int
	isKnownModule bool
}

func (c *canonicalizer) readHead() {
	switch kind := c.tokens.At(1); {
	case kind.Is("table"):
		c.columns, c.definitions = map[string]bool{"rowid": true, "oid": true, "_rowid_": true}, map[int]bool{}
		items, _ := c.tokens.Group()
		for item := range items.Items() {
			if first := item.At(0); !beginsTableConstraint(first) {
				c.columns[catalog.Lower(first.Ident().Text)], c.definitions[first.Start] = true, true
			}
		}
	case kind.Is("virtual"):
		module := moduleOf(c.tokens)
		c.argumentsFrom, c.isKnownModule = len(c.tokens)-len(module)+1, shadowSuffixes(module) != nil
	case kind.IsAny("index", "unique", "trigger"):
		c.tableAt = c.tokens.Index("on") + 1
	}
}

// precedesOperand reports whether an expression may begin after token i.
func (c *canonicalizer) precedesOperand(i int, isOperand bool) bool {
	token, previous := c.tokens[i], c.tokens.At(i-1)
	switch {
	case token.Kind == sqltext.Punctuation:
		return !token.IsAny(")", ";", ".")
	case token.Is("from"):
		return previous.Is("distinct")
	default:
		// A column may be called "offset" or "match".
		isKeyword := !isOperand || policy.Reserved.Has(token.Text) || previous.Is("not")
		return token.Kind == sqltext.Word && isKeyword && beforeOperand.Has(token.Text)
	}
}

// isName reports whether token i can be nothing but a name, however it is quoted.
func (c *canonicalizer) isName(i int, isOperand bool) bool {
	previous := c.tokens.At(i - 1)
	return i == c.tableAt || c.definitions[c.tokens[i].Start] || previous.Is(".") || c.tokens.At(i+1).Is(".") ||
		!isOperand && previous.Kind == sqltext.Word && beforeName.Has(previous.Text)
}

// beginsBlob reports whether token i is the x of x'00', which is a token of its own.
func (c *canonicalizer) beginsBlob(i int) bool {
	next := c.tokens.At(i + 1)
	return c.tokens.At(i).Is("x") && next.Kind == sqltext.String && next.Start == c.tokens[i].End()
}

func (c *canonicalizer) form(i int, isOperand bool) string {
	token := c.tokens[i]
	text, isName := token.Ident().Text, c.isName(i, isOperand)
	isDefault := c.columns != nil && c.tokens.At(i-1).Is("default") && !c.tokens.At(i-2).Is("set")
	switch {
	case i >= c.argumentsFrom && !c.isKnownModule:
		return token.Text
	case i >= c.argumentsFrom && (token.Kind == sqltext.Quoted || token.Kind == sqltext.String):
		return quoted(text)
	case token.Kind != sqltext.String && !token.IsName(), c.beginsBlob(i), c.beginsBlob(i - 1),
		token.Kind == sqltext.Word && policy.Reserved.Has(text), token.IsAny("true", "false"):
		return catalog.Lower(token.Text)
	case token.Kind == sqltext.String && !isName:
		if isOperand && !c.tokens[0].Is("create") {
			// Whether this differs from a name shows in the statement that the text is a part of.
			return quoted(text)
		}
		return token.Text
	case isDefault:
		return sqltext.Literal(text)
	case isName, !isOperand, c.tokens.At(i + 1).Is("("), token.Kind == sqltext.Word && likeOperand.Has(text):
		return quoted(catalog.Lower(text))
	case c.columns[catalog.Lower(text)]:
		return quoted(catalog.Lower(text))
	case c.columns != nil && token.Text[0] == '"' && !c.isInReference(i):
		// ALTER TABLE makes the same change.
		return sqltext.Literal(text)
	default:
		return quoted(text)
	}
}

// isInReference reports whether token i is among the columns of another table.
func (c *canonicalizer) isInReference(i int) bool {
	for c.tokens.At(i - 1).Is(",") {
		i -= 2
	}
	return c.tokens.At(i-1).Is("(") && c.tokens.At(i-3).Is("references")
}

// quoted is a name with quotes only if it would mean something else without.
func quoted(name string) string {
	if lower := catalog.Lower(name); lower == "true" || lower == "false" {
		return policy.AlwaysQuote(name)
	}
	return policy.Quote(name)
}
