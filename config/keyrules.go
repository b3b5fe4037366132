package config

import (
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// KeyRules is what a profile says of the keys that its database does not declare.
type KeyRules struct {
	// NoGuessing is infer_keys = false.
	NoGuessing    bool
	Keys, NotKeys []KeyRule
}

// KeyRule is one entry of keys, or with no To of not_keys.
type KeyRule struct {
	From, To TableColumns

	text  string
	place Mistake
}

// TableColumns holds names as they were typed, quotes and all.
type TableColumns struct {
	Table   string
	Columns []string
}

// Mistake places an error of the entry in the file.
func (r KeyRule) Mistake(err error) error {
	mistake := r.place
	mistake.Err = fmt.Errorf("%q: %w", r.text, err)
	return &mistake
}

// keyRules reads entries that each name columns at so many ends.
func (e entry) keyRules(ends int, example string) ([]KeyRule, error) {
	texts, err := e.texts()
	rules := make([]KeyRule, len(texts))
	for i, text := range texts {
		rules[i] = KeyRule{text: text, place: Mistake{Path: e.path, Line: e.line(), Key: dotted(e.key)}}
		var sides [2]TableColumns
		parts := splitUnquoted(text, "->")
		isValid := len(parts) == ends
		for j := 0; isValid && j < ends; j++ {
			sides[j], isValid = parseTableColumns(parts[j])
		}
		if !isValid {
			return nil, rules[i].Mistake(fmt.Errorf("cannot be read; write it like %s", example))
		}
		if ends > 1 && len(sides[0].Columns) != len(sides[1].Columns) {
			return nil, rules[i].Mistake(fmt.Errorf("pairs %d columns with %d; name as many on each side", len(sides[0].Columns), len(sides[1].Columns)))
		}
		rules[i].From, rules[i].To = sides[0], sides[1]
	}
	return rules, err
}

// parseTableColumns reads table.column or table(column, column).
func parseTableColumns(text string) (named TableColumns, isValid bool) {
	if parts := splitUnquoted(text, "("); len(parts) == 2 && strings.HasSuffix(text, ")") {
		named = TableColumns{parts[0], splitUnquoted(strings.TrimSuffix(parts[1], ")"), ",")}
	} else if len(parts) == 1 {
		parts = splitUnquoted(text, ".")
		named = TableColumns{strings.Join(parts[:len(parts)-1], "."), parts[len(parts)-1:]}
	}
	return named, named.Table != "" && !slices.Contains(named.Columns, "")
}

// splitUnquoted splits text at each separator outside quotes, and trims the parts.
func splitUnquoted(text, separator string) (parts []string) {
	start := 0
	for at := 0; at < len(text); {
		switch {
		case text[at] == '"' || text[at] == '`':
			_, rest, _ := catalog.CutQuoted(text[at:])
			at = len(text) - len(rest)
		case strings.HasPrefix(text[at:], separator):
			parts = append(parts, strings.TrimSpace(text[start:at]))
			at += len(separator)
			start = at
		default:
			at++
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
