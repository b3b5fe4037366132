package sqltext

import "schematree/dialects/catalog"

// Relations returns the tables and views that a query reads, as written and in
// order, repeats included. Common table expressions and table functions are left out.
func Relations(policy catalog.Policy, query Tokens) []catalog.Name {
	finder := relationFinder{policy: policy, tokens: query, levels: []level{{}}}
	for i := 0; i < len(query); i++ {
		i = finder.read(i)
	}
	var names []catalog.Name
	for _, use := range finder.uses {
		if use.name.Database != nil || use.name.Schema != nil || !use.visible.defines(policy.Key(use.name.Object)) {
			names = append(names, use.name)
		}
	}
	return names
}

type relationFinder struct {
	policy catalog.Policy
	tokens Tokens
	levels []level
	uses   []use
}

// level is the state within one pair of parentheses or brackets.
type level struct {
	visible view
	clause  clause
	// wantsTable is set where the next name is a relation.
	wantsTable bool
}

type clause uint8

const (
	inExpression clause = iota
	inWith
	inFrom
	inQuery
)

// with is one WITH clause. It maps each name to the order of its definition.
type with struct {
	outer     view
	names     map[string]int
	recursive bool
}

// view is a WITH clause as seen from behind its first count definitions.
type view struct {
	with  *with
	count int
}

type use struct {
	name    catalog.Name
	visible view
}

func (v view) defines(key string) bool {
	for ; v.with != nil; v = v.with.outer {
		if order, ok := v.with.names[key]; ok && (v.with.recursive || order < v.count) {
			return true
		}
	}
	return false
}

// read takes in token i, and returns the last token that it used.
func (f *relationFinder) read(i int) int {
	token, here := f.tokens[i], &f.levels[len(f.levels)-1]
	wanted := here.wantsTable
	here.wantsTable = false
	switch {
	case token.IsAny("(", "[", "{"):
		inner := level{visible: here.visible, wantsTable: wanted}
		if wanted {
			inner.clause = inFrom
		}
		f.levels = append(f.levels, inner)
	case token.IsAny(")", "]", "}"):
		f.levels = f.levels[:max(1, len(f.levels)-1)]
	case token.Is(","):
		here.wantsTable = here.clause == inFrom
		if here.clause == inWith {
			return f.define(here, i+1)
		}
	case f.tokens.At(i - 1).Is("."):
	case token.Is("with") && (wanted || f.beginsQuery(i)):
		return f.beginWith(here, i)
	case f.readKeyword(here, i):
	case wanted && token.IsAny("lateral", "only") && f.policy.Reserved.Has(token.Text):
		here.wantsTable = true
	case wanted:
		return f.readName(here, i)
	}
	return i
}

// readKeyword follows the clauses of a query. It reports whether token i begins one.
func (f *relationFinder) readKeyword(here *level, i int) bool {
	token, previous := f.tokens[i], f.tokens.At(i-1)
	switch {
	case token.Is("from") && f.beginsFrom(here, i), token.Is("table") && (here.clause != inExpression || f.beginsQuery(i)):
		here.endWith(inFrom)
		here.wantsTable = true
	case token.IsAny("join", "straight_join") && here.clause == inFrom:
		here.wantsTable = true
	case token.Is("in") && f.policy.Syntax.Has(catalog.LooseTables):
		here.wantsTable = !f.tokens.At(i + 1).Is("(")
	case token.IsAny("select", "values"):
		here.endWith(inQuery)
	case here.clause == inFrom && !previous.Is("for") && f.endsFrom(i):
		here.clause = inQuery
	default:
		return false
	}
	return true
}

func (f *relationFinder) beginsQuery(i int) bool {
	return i == 0 || f.tokens[i-1].Is("(") && !f.tokens.At(i-2).Is("trim")
}

// beginsFrom tells a FROM clause from "IS DISTINCT FROM" and "extract(year FROM d)".
func (f *relationFinder) beginsFrom(here *level, i int) bool {
	return (here.clause != inExpression || f.beginsQuery(i) || f.tokens[i-1].IsAny("union", "except", "intersect", "all")) &&
		!f.tokens.At(i-1).Is("distinct")
}

func (f *relationFinder) endsFrom(i int) bool {
	return f.tokens[i].IsAny("where", "group", "having", "order", "limit", "union", "except", "intersect") ||
		f.tokens[i].Is("window") && f.tokens.At(i+2).Is("as")
}

func (f *relationFinder) beginWith(here *level, i int) int {
	recursive := f.tokens.At(i + 1).Is("recursive")
	if recursive {
		i++
	}
	here.clause = inWith
	here.visible = view{with: &with{
		outer:     here.visible,
		names:     map[string]int{},
		recursive: recursive || f.policy.Syntax.Has(catalog.AlwaysRecursive),
	}}
	return f.define(here, i+1)
}

// define records the name at token i. Its own body does not see it yet.
func (f *relationFinder) define(here *level, i int) int {
	names := here.visible.with.names
	here.visible.count = len(names)
	names[f.policy.Key(f.tokens.At(i).Ident())] = len(names)
	return i
}

func (l *level) endWith(next clause) {
	if l.clause == inWith {
		l.visible.count = len(l.visible.with.names)
	}
	l.clause = next
}

func (f *relationFinder) readName(here *level, i int) int {
	var parts []catalog.Ident
	for ; ; i += 2 {
		token := f.tokens.At(i)
		if !token.IsName() && (token.Kind != String || !f.policy.Syntax.Has(catalog.LooseTables)) {
			return i
		}
		parts = append(parts, token.Ident())
		if !f.tokens.At(i + 1).Is(".") {
			break
		}
	}
	if name, err := f.policy.NameOf(parts...); err == nil && !f.tokens.At(i+1).Is("(") {
		f.uses = append(f.uses, use{name, here.visible})
	}
	return i
}
