package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"schematree/dialects/catalog"
)

// Limits on a query, set above any real name.
const (
	maxQueryBytes = 1000
	maxDots       = 8
)

const quotes = "\"`["

// query is typed text, understood.
type query struct {
	// interpretations are the ways to take the dots, each of which may separate names or be part of one.
	interpretations []interpretation
	// whole is matched against comments.
	whole *pattern
	// name is what was typed besides the filters.
	name string
	filters
}

// interpretation is a dotted name, its last part first. So it stands for an object,
// schema and database, or for a column, object, schema and database.
type interpretation []*pattern

const maxParts = 4

// rank is how well the parts match the last names of a path.
func (parts interpretation) rank(path []text) (sum rank) {
	if len(parts) > len(path) {
		return unranked
	}
	for i, part := range parts {
		sum += part.nameCost(path[len(path)-1-i]).rank()
	}
	return sum
}

func (x *Index) parse(typed string) (*query, error) {
	if len(typed) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than %d bytes; search for a part of the name", maxQueryBytes)
	}
	q := &query{}
	var name strings.Builder
	for rest := typed; rest != ""; {
		var term string
		term, rest = cutTerm(rest)
		isFilter, err := q.add(strings.TrimSpace(term), x)
		if err != nil {
			return nil, err
		}
		if !isFilter {
			name.WriteString(term)
		}
	}
	typed = strings.TrimSpace(name.String())
	switch {
	case !q.inDDL:
		q.read(bare(typed))
	case x.writeDDL == nil:
		return nil, errors.New("in:ddl cannot be used here")
	case len(q.parts)+len(q.types) > 0:
		return nil, errors.New("in:ddl searches whole objects; narrow it as in kind:table or schema:sales")
	default:
		if inside, rest, quoted := cutQuoted(typed); quoted && typed[0] == '"' && rest == "" {
			typed = inside
		}
		q.whole = patternOf(catalog.Ident{Text: typed})
	}
	return q, nil
}

// bare reads order* and %_id as shells and LIKE do, since any part of a name matches already.
// It also drops the quotes that error messages put round a name, and SQL does not.
func bare(name string) string {
	return cmp.Or(strings.Trim(name, "*%'‘’“”„«» \u00a0"), name)
}

// cutTerm splits text before the first space that follows a word and is not in quotes.
func cutTerm(text string) (term, rest string) {
	rest = strings.TrimLeftFunc(text, unicode.IsSpace)
	for {
		if _, after, quoted := cutQuoted(rest); quoted {
			rest = after
		}
		end := strings.IndexFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || r == '.' || r == ':' })
		if end < 0 {
			return text, ""
		}
		rest = rest[end:]
		if rest[0] != '.' && rest[0] != ':' {
			return text[:len(text)-len(rest)], rest
		}
		rest = rest[1:]
	}
}

// cutQuoted takes a quoted name from the start of text. It need not be closed, as it may be half typed.
func cutQuoted(text string) (inside, rest string, quoted bool) {
	if text == "" || !strings.Contains(quotes, text[:1]) {
		return "", text, false
	}
	inside, rest, _ = catalog.CutQuoted(text)
	return inside, rest, true
}

func (q *query) read(name string) {
	q.name, q.whole = name, patternOf(catalog.Ident{Text: name})
	q.interpretations = []interpretation{{q.whole}}
	parts := splitDots(name)
	if len(parts) > maxDots+1 {
		return
	}
	patterns := map[catalog.Ident]*pattern{{Text: name}: q.whole}
	var extend func(done interpretation, left []catalog.Ident)
	extend = func(done interpretation, left []catalog.Ident) {
		if len(left) == 0 && done[0] != q.whole {
			q.interpretations = append(q.interpretations, done)
		}
		for start := len(left) - 1; start >= 0 && len(done) < maxParts; start-- {
			id, ok := joinDots(left[start:])
			if !ok {
				break
			}
			if patterns[id] == nil {
				patterns[id] = patternOf(id)
			}
			extend(append(slices.Clip(done), patterns[id]), left[:start])
		}
	}
	extend(nil, parts)
	if len(parts) == 1 && parts[0].Quoted {
		q.whole = patterns[parts[0]]
	}
}

func splitDots(name string) (parts []catalog.Ident) {
	for more := true; more; {
		inside, rest, quoted := cutQuoted(name)
		part := catalog.Ident{Text: inside, Quoted: quoted && (rest == "" || rest[0] == '.')}
		if part.Quoted {
			name, more = strings.CutPrefix(rest, ".")
		} else {
			part.Text, name, more = strings.Cut(name, ".")
		}
		parts = append(parts, part)
	}
	return parts
}

// joinDots makes one name of parts, unless quotes keep them apart.
func joinDots(parts []catalog.Ident) (catalog.Ident, bool) {
	joined := parts[0]
	for _, part := range parts[1:] {
		if joined.Quoted || part.Quoted {
			return catalog.Ident{}, false
		}
		joined.Text += "." + part.Text
	}
	return joined, true
}
