package sqlscope

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// Lists of keywords, in which commas separate phrases.
const (
	verbs     = "SELECT,INSERT INTO,UPDATE,DELETE FROM,WITH,CREATE,ALTER TABLE,DROP,EXPLAIN,BEGIN,COMMIT,ROLLBACK"
	operands  = "NULL,NOT,CASE,CAST,EXISTS,TRUE,FALSE,CURRENT_DATE,CURRENT_TIMESTAMP"
	operators = "AND,OR,IS NULL,IS NOT NULL,IN,NOT,LIKE,ILIKE,BETWEEN"
	joins     = "JOIN,LEFT JOIN,RIGHT JOIN,INNER JOIN,CROSS JOIN"
	ordering  = "ORDER BY,LIMIT,UNION,EXCEPT,INTERSECT"
	grouping  = "GROUP BY,HAVING,QUALIFY," + ordering
)

// nextWords holds the keywords that must follow another. Those of secondWords do so only at the start of a statement.
var (
	nextWords = map[string]string{
		"order": "BY", "group": "BY", "left": "JOIN,OUTER JOIN", "right": "JOIN,OUTER JOIN", "inner": "JOIN", "outer": "JOIN", "cross": "JOIN",
		"is": "NULL,NOT NULL,TRUE,FALSE", "union": "SELECT,ALL", "except": "SELECT", "intersect": "SELECT",
	}
	secondWords = map[string]string{
		"insert": "INTO", "delete": "FROM", "create": "TABLE,VIEW,INDEX,UNIQUE INDEX", "alter": "TABLE", "drop": "TABLE,VIEW,INDEX",
		"explain": "SELECT,INSERT INTO,UPDATE,DELETE FROM,WITH",
	}
)

// afterOperand holds what may follow a value or a table, by the verb and the latest keyword of its clause.
var afterOperand = map[string]map[string]string{
	"select": {
		"select": "FROM,AS," + operators, "from": "WHERE," + joins + ",AS," + grouping, "join": "ON,USING,AS",
		"on": "WHERE," + operators + "," + joins + "," + grouping, "using": "WHERE," + joins + "," + grouping, "where": operators + "," + grouping,
		"group": "HAVING,QUALIFY," + ordering, "having": operators + ",QUALIFY," + ordering, "order": "DESC,ASC,LIMIT", "limit": "OFFSET",
	},
	"update": {"update": "SET", "set": "WHERE,RETURNING", "where": operators + ",RETURNING"},
	"delete": {"from": "WHERE,RETURNING", "where": operators + ",RETURNING"},
	"insert": {"into": "VALUES,SELECT", "values": "RETURNING"},
	"with":   {"with": "AS", "as": "SELECT"},
	"case":   {"case": "WHEN", "when": "THEN," + operators, "then": "WHEN,ELSE,END", "else": "END"},
	"(":      {"(": operators},
}

// level is where a statement has got to within one pair of parentheses, or one CASE.
type level struct{ verb, clause string }

// levelAfter returns the innermost level at the end of some tokens. It is zero outside queries.
func levelAfter(tokens sqltext.Tokens) level {
	levels := []level{{}}
	for i, token := range tokens {
		if token.Kind != sqltext.Word && token.Kind != sqltext.Punctuation || tokens.At(i-1).Is(".") {
			continue
		}
		top, word := &levels[len(levels)-1], catalog.Lower(token.Text)
		_, isClause := afterOperand[top.verb][word]
		switch {
		case word == "(" && top.verb == "":
			levels = append(levels, level{})
		case word == "(", word == "case":
			levels = append(levels, level{word, word})
		case (word == ")" || word == "end" && top.verb == "case") && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case word == "select", afterOperand[word] != nil && (i == 0 || top.verb == "with" || tokens[i-1].IsAny("explain", "(", "begin", "then", "loop")):
			*top = level{word, word}
		case word == "join" && tokens.At(i-1).IsAny("cross", "natural") && isClause:
			top.clause = "from"
		case isClause && !tokens.At(i-1).Is("distinct"):
			top.clause = word
		}
	}
	return levels[len(levels)-1]
}

// endsOperand reports whether some tokens end with a whole value, table or alias.
func endsOperand(policy catalog.Policy, tokens sqltext.Tokens) bool {
	switch last, before := tokens.At(len(tokens)-1), tokens.At(len(tokens)-2); last.Kind {
	case sqltext.Punctuation:
		return last.IsAny(")", "]") || last.Is("*") && before.IsAny("select", "distinct", ",", ".")
	case sqltext.Word:
		isKeyword := policy.Reserved.Has(last.Text) || last.IsAny("by", "set", "update", "values", "between")
		return !isKeyword || before.Is(".") || last.IsAny("null", "true", "false", "end", "asc", "desc", "current_date", "current_timestamp")
	default:
		return true
	}
}

// keywordsAfter returns the keywords that fit after some tokens, in any engine, and whether a name fits too.
// expectsValue says that the parser takes the next name for a value.
func keywordsAfter(policy catalog.Policy, tokens sqltext.Tokens, expectsValue bool) (keywords []string, mayBeName bool) {
	last, earlier := tokens.At(len(tokens)-1), tokens[:max(len(tokens)-1, 0)]
	var word, list string
	if last.Kind == sqltext.Word && !earlier.At(len(earlier)-1).Is(".") {
		word = catalog.Lower(last.Text)
	}
	switch {
	case len(tokens) == 0:
		list = verbs
	case len(tokens) == 1 && secondWords[word] != "":
		list = secondWords[word]
	case nextWords[word] != "":
		list = nextWords[word]
	case word == "all" && earlier.At(len(earlier)-1).Is("union"):
		list = "SELECT"
	case word == "not" && earlier.At(len(earlier)-1).Is("is"):
		list = "NULL,TRUE,FALSE"
	case word == "not" && levelAfter(tokens).verb != "" && endsOperand(policy, earlier):
		list = "IN,LIKE,ILIKE,BETWEEN"
	case endsOperand(policy, tokens) && (!expectsValue || last.Is("*")):
		at := levelAfter(tokens)
		list, mayBeName = afterOperand[at.verb][at.clause], !last.Is("*")
	case expectsValue:
		list, mayBeName = map[string]string{"select": "DISTINCT,", "(": "SELECT,", "case": "WHEN,"}[catalog.Lower(last.Text)]+operands, true
	default:
		mayBeName = true
	}
	return slices.DeleteFunc(strings.Split(list, ","), func(keyword string) bool { return keyword == "" }), mayBeName
}
