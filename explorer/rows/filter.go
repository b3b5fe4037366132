package rows

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/display"
)

// Filter is a condition, with its value as it was typed or shown.
type Filter struct {
	dialects.Condition
	Shown string
}

// String is safe to print.
func (f Filter) String() string {
	return strings.TrimSpace(display.Line(f.Column.Name) + " " + string(f.Operator) + " " + display.Line(f.Shown))
}

// ParseFilter reads "column OP value". Text that begins with an operator is about the column at the given place.
func (t *Table) ParseFilter(text string, column int) (Filter, error) {
	at, rest := t.cutColumn(text, column)
	if at < 0 {
		word := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("=!<>", r) })
		return Filter{}, fmt.Errorf("%s has no column %s", display.Name(t.Ref), display.Line(strings.Join(word[:min(len(word), 1)], "")))
	}
	operator, typed := cutOperator(rest)
	f := Filter{dialects.Condition{Column: t.Columns[at], Operator: operator, Value: typedValue(typed)}, typed}
	switch {
	case operator == "":
		return f, errors.New("after the column comes one of =, !=, <, <=, >, >=, like, is null and is not null")
	case !operator.TakesValue() && typed != "":
		return f, fmt.Errorf("nothing comes after %s; add one filter at a time", operator)
	case operator.TakesValue() && typed == "":
		return f, fmt.Errorf("after %s comes a value; empty text is ''", operator)
	case strings.EqualFold(typed, "null"):
		return f, errors.New("nothing equals NULL: use is null, or for the text 'null'")
	case strings.ContainsRune(typed, 0):
		return f, errors.New("a value cannot hold a NUL")
	}
	return f, nil
}

// cutColumn finds the longest name that text begins with, bare or quoted. One in the same case wins over others.
func (t *Table) cutColumn(text string, fallback int) (at int, rest string) {
	text = strings.TrimSpace(text)
	at, rest = -1, text
	for i, column := range t.Columns {
		for _, spelling := range []string{column.Name, t.Traits.Policy.AlwaysQuote(column.Name)} {
			after, isThere := cutWord(text, spelling)
			if isThere && (at < 0 || len(after) < len(rest) || len(after) == len(rest) && strings.HasPrefix(text, spelling)) {
				at, rest = i, after
			}
		}
	}
	if operator, _ := cutOperator(text); at < 0 && operator != "" && fallback < len(t.Columns) {
		return fallback, text
	}
	return at, rest
}

// cutWord is strings.CutPrefix in any case, and not in the middle of a word.
func cutWord(text, word string) (rest string, isThere bool) {
	if len(text) < len(word) || !strings.EqualFold(text[:len(word)], word) {
		return text, false
	}
	isInWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	rest = text[len(word):]
	return strings.TrimSpace(rest), !isInWord(utf8.DecodeLastRuneInString(word)) || !isInWord(utf8.DecodeRuneInString(rest))
}

func cutOperator(text string) (operator dialects.Operator, rest string) {
	for _, alias := range []struct{ typed, meant dialects.Operator }{{"<>", dialects.NotEqual}, {"==", dialects.Equal}} {
		if rest, isThere := cutWord(text, string(alias.typed)); isThere {
			return alias.meant, rest
		}
	}
	for _, candidate := range dialects.Operators() {
		if after, isThere := cutWord(text, string(candidate)); isThere && len(candidate) > len(operator) {
			operator, rest = candidate, after
		}
	}
	return operator, rest
}

// typedValue takes off quotes that are round the whole text.
func typedValue(text string) dialects.Value {
	if strings.HasPrefix(text, "'") || strings.HasPrefix(text, `"`) {
		if inside, rest, isClosed := catalog.CutQuoted(text); isClosed && rest == "" {
			return dialects.Value{Form: dialects.Quoted, Text: inside}
		}
	}
	return dialects.Value{Form: dialects.Typed, Text: text}
}

// Completion is a way to go on with a filter.
type Completion struct {
	// Word is what is offered, and Text the whole filter once it is taken.
	Word, Text string
}

// Complete offers columns, the one at the given place first, or operators, or an enum's labels.
func (t *Table) Complete(text string, column int) (completions []Completion) {
	offer := func(words []string, typed string, text func(word string) string) {
		typed = catalog.Lower(strings.TrimSpace(typed))
		for _, matches := range []func(string, string) bool{strings.HasPrefix, strings.Contains} {
			for _, word := range words {
				if completion := (Completion{word, text(word)}); matches(catalog.Lower(word), typed) && !slices.Contains(completions, completion) {
					completions = append(completions, completion)
				}
			}
		}
	}
	at, rest := t.cutColumn(text, column)
	if at < 0 || rest == "" && !strings.HasSuffix(text, " ") {
		var names []string
		for i := range t.Columns {
			names = append(names, t.Columns[(column+i)%len(t.Columns)].Name)
		}
		offer(names, text, func(name string) string { return name + " " })
		return completions
	}
	name := t.Columns[at].Name
	operator, typed := cutOperator(rest)
	if operator == "" {
		var operators []string
		for _, operator := range dialects.Operators() {
			operators = append(operators, string(operator))
		}
		offer(operators, rest, func(operator string) string { return name + " " + operator + " " })
	} else if operator.TakesValue() {
		offer(t.Labels[name], strings.TrimPrefix(typed, "'"), func(label string) string { return name + " " + string(operator) + " " + asTyped(label) })
	}
	return completions
}

// asTyped puts a value in quotes if it would be misread without.
func asTyped(value string) string {
	if value == "" || value != strings.TrimSpace(value) || strings.EqualFold(value, "null") || typedValue(value).Form == dialects.Quoted {
		return sqltext.Literal(value)
	}
	return value
}
