package sqlite

import (
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

var flawRules = dialects.FlawRules{
	SortedMethods: []string{""},
	EndsWithPrimaryKey: func(table *catalog.Details) bool {
		_, withoutRowid := table.Option(optionWithoutRowid)
		return withoutRowid
	},
	CannotReplace: func(table *catalog.Details, index *catalog.Index) bool { return index.Implied && collatesAKey(table) },
	KeyType: func(declared string, _ func(string, string) *catalog.Details) dialects.KeyType {
		return dialects.KeyType{Family: comparedAs(declared)}
	},
}

// collatesAKey looks for a clause such as UNIQUE (name COLLATE NOCASE), whose index does not show its collation.
func collatesAKey(table *catalog.Details) bool {
	definitions, _ := sqltext.Tokenize(policy, table.Definition).Group()
	for definition := range definitions.Items() {
		if beginsTableConstraint(definition.At(0)) && slices.ContainsFunc(definition, func(t sqltext.Token) bool { return t.Is("collate") }) {
			return true
		}
	}
	return false
}

// comparedAs follows the rules of type affinity. Comparisons treat the three numeric
// affinities alike, and a column without an affinity holds whatever it is given.
func comparedAs(declared string) string {
	declared = catalog.Lower(declared)
	has := func(word string) bool { return strings.Contains(declared, word) }
	switch {
	case has("int"):
		return "number"
	case has("char"), has("clob"), has("text"):
		return "text"
	case has("blob"), declared == "", declared == "any":
		return ""
	default:
		return "number"
	}
}
