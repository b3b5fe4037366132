package sqlscope

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// from adds the items of a FROM clause to a scope. In DELETE and MERGE, one USING separates them too.
func (p *parser) from(s span, scope *Scope, usingSeparates bool) {
	for joined := false; !s.isEmpty(); {
		end := p.find(s, func(i int) bool {
			return p.at(i).IsAny(",", "join", "straight_join") && !p.is(i-1, "for") || usingSeparates && !joined && p.is(i, "using")
		})
		p.fromItem(span{s.from, end}, scope)
		usingSeparates = usingSeparates && !p.is(end, "using")
		joined, s = p.at(end).IsAny("join", "straight_join"), s.after(end)
	}
}

func (p *parser) fromItem(s span, scope *Scope) {
	item := &FromItem{}
	i := s.from
	if p.isName(i) && p.is(i+1, ":") && p.policy.Syntax.Has(catalog.LooseQualifiers) {
		item.Name, item.Aliased, i = p.at(i).Ident(), true, i+2
	}
	lateral := p.is(i, "lateral")
	if p.at(i).IsAny("lateral", "only") && !p.isName(i) {
		i++
	}
	switch {
	case i >= s.to:
		return
	case p.isRowsFrom(i):
		p.expression(p.inside(i+2), scope)
		i = p.next(i + 2)
	case p.is(i, "(") && p.isGroup(i) && p.holdsJoin(i):
		before := len(scope.FromItems)
		p.from(p.inside(i), scope, false)
		i = p.alias(span{p.next(i), s.to}, item)
		if !item.Aliased && len(scope.FromItems) > before {
			p.fromTail(span{i, s.to}, scope, scope.FromItems[len(scope.FromItems)-1])
			return
		}
	case p.is(i, "(") && p.isGroup(i) && p.holdsQuery(i):
		item.Query = p.query(p.inside(i), &Scope{Parent: scope, within: item, lateral: lateral})
		takeByName(item.Query)
		i = p.next(i)
	case p.isName(i), p.at(i).IsName() && p.is(i+1, "."):
		i = p.namedItem(i, item, scope)
	default:
		i = p.next(i)
	}
	if p.is(i, "with", "ordinality") {
		i += 2
	}
	rest := span{p.alias(span{p.skip(i, "*"), s.to}, item), s.to}
	item.Joined = p.is(s.from-1, "join")
	item.AwaitsCondition = item.Joined && !item.Aliased && p.takesCondition(s.from-1) && p.findAny(rest, "on", "using") == s.to
	scope.FromItems = append(scope.FromItems, item)
	if item.Joined && p.findAny(span{max(0, s.from-4), s.from}, "natural") < s.from {
		p.takeAll(s.from, scope.FromItems...)
	}
	p.fromTail(rest, scope, item)
}

// holdsJoin tells tables in parentheses from a query, and from a statement such as PIVOT.
func (p *parser) holdsJoin(group int) bool {
	first := p.at(group + 1)
	return !p.holdsQuery(group) && (first.IsAny("(", "only", "lateral") || p.isName(group+1))
}

func (p *parser) takesCondition(join int) bool {
	for i := join - 1; i >= join-3; i-- {
		if p.at(i).IsAny("natural", "cross", "positional") {
			return false
		}
	}
	return true
}

// namedItem reads a table's name or a table function, and returns the token after it.
func (p *parser) namedItem(i int, item *FromItem, scope *Scope) int {
	parts, end := p.dotted(i)
	if !p.is(end, "(") {
		return p.table(i, item, scope, false)
	}
	if !item.Aliased {
		item.Name = parts[len(parts)-1].Ident()
	}
	item.Function = parts
	p.refer(span{i, end}, Reference{Parts: parts, Role: Call, Scope: scope})
	p.expression(span{end, p.next(end)}, scope)
	return p.next(end)
}

// table makes item the relation named at token i, and returns the token after its name.
func (p *parser) table(i int, item *FromItem, scope *Scope, doubtful bool) int {
	parts, end := p.dotted(i)
	name := parts[len(parts)-1].Ident()
	item.Table = parts
	if !item.Aliased {
		item.Name = name
	}
	key := p.policy.Key(name)
	for at := scope; at != nil && len(parts) == 1; at = at.Parent {
		if cte := at.cteByKey[key]; cte != nil {
			doubtful = true
			if cte.visible {
				item.Table, item.Query, item.CTE = nil, cte.Query, cte
				break
			}
		}
	}
	// As in the file data-2024.csv, or the template orders_<year>.
	doubtful = doubtful || p.touches(end-1, end) && !p.at(end).IsAny(",", "(", ")", "*")
	p.refer(span{i, end}, Reference{Parts: parts, Role: Table, Scope: scope, FromItem: item, Doubtful: doubtful})
	return end
}

// alias reads the alias and column names at the start of s, if any, and returns the token after them.
func (p *parser) alias(s span, item *FromItem) int {
	i := s.from
	switch {
	case s.isEmpty():
		return i
	case p.is(i, "as") && p.isGroup(i+1):
	case p.is(i, "as") && i+1 < s.to, p.isName(i) && !isAfterTable(p.at(i)):
		i = min(p.skip(i, "as"), s.to-1)
		item.Name, item.Aliased = p.at(i).Ident(), true
	default:
		return i
	}
	i++
	if i < s.to && p.isGroup(i) {
		item.Renames, i = p.names(i), p.next(i)
	}
	return i
}

// isAfterTable knows the keywords that follow a table, where an engine does not reserve them.
func isAfterTable(token sqltext.Token) bool {
	return token.IsAny("on", "using", "left", "right", "inner", "outer", "full", "cross", "natural", "with", "for", "set")
}

// fromTail reads what follows a FROM item: hints, samples, pivots and the join's condition.
func (p *parser) fromTail(s span, scope *Scope, item *FromItem) {
	for i := s.from; i < s.to; i = p.next(i) {
		switch {
		case p.is(i, "on"):
			first := len(p.References)
			p.expression(s.after(i), scope)
			if first < len(p.References) && p.References[first].Parts[0].Start == p.at(i+1).Start {
				p.References[first].Condition = item
			}
			if p.findAny(s.after(i), "pivot", "unpivot") < s.to {
				p.reshape(scope)
			}
			return
		case p.is(i, "using") && p.isGroup(i+1):
			left := scope.FromItems[:max(0, slices.Index(scope.FromItems, item))]
			p.expression(p.inside(i+1), &Scope{FromItems: []*FromItem{item}, ColumnsOnly: true, Left: left})
			i++
		case p.at(i).IsAny("pivot", "unpivot", "match_recognize"):
			p.reshape(scope)
		case (p.is(i-1, "as") || p.is(i-1, ")")) && p.isName(i):
			scope.FromItems = append(scope.FromItems, &FromItem{Name: p.at(i).Ident(), Aliased: true, Implicit: true})
		}
	}
}

// reshape gives up on the columns of the FROM items so far.
func (p *parser) reshape(scope *Scope) {
	for _, item := range slices.Backward(scope.FromItems) {
		if item.Reshaped {
			return
		}
		item.Reshaped = true
	}
}
