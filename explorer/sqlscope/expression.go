package sqlscope

import "schematree/dialects/sqltext"

// expression records the names and subqueries in any run of expressions.
func (p *parser) expression(s span, scope *Scope) {
	for i := s.from; i < s.to; {
		switch {
		case p.is(i, "select") && !p.at(i-1).IsAny("as", "for", "."):
			p.query(span{i, s.to}, scope)
			return
		case p.isGroup(i):
			if p.is(i, "(") && p.beginsQuery(i+1) && !p.is(i-1, "trim") {
				p.query(p.inside(i), scope).IsTakenByName = p.is(i-1, "exists")
			} else {
				p.expression(p.inside(i), scope)
			}
			i = p.next(i)
		case p.isName(i), p.at(i).IsName() && p.is(i+1, "."):
			parts, end := p.dotted(i)
			if i == s.from || p.expectsOperand(i) {
				p.referToValue(span{i, end}, parts, scope)
			}
			i = end
		default:
			i++
		}
	}
}

// columns records names that can only be columns of the given items.
func (p *parser) columns(s span, of ...*FromItem) {
	p.expression(s, &Scope{FromItems: of, ColumnsOnly: true})
}

// assigned records the columns that a statement writes to.
func (p *parser) assigned(s span, of ...*FromItem) {
	scope := &Scope{FromItems: of, ColumnsOnly: true, IsAssigned: true}
	if p.is(s.from, "(") && p.isGroup(s.from) && p.next(s.from) == s.to {
		s = p.inside(s.from)
	}
	for !s.isEmpty() {
		item, first := span{s.from, p.findAny(s, ",")}, len(p.References)
		p.expression(item, scope)
		if first < len(p.References) && p.isName(item.from) && (item.from+1 == item.to || p.is(item.from+1, "[")) {
			p.References[first].IsTarget = true
		}
		s = s.after(item.to)
	}
}

func (p *parser) referToValue(s span, parts sqltext.Tokens, scope *Scope) {
	reference := Reference{Parts: parts, Scope: scope, Doubtful: p.at(s.to).Kind == sqltext.String}
	if p.is(s.to, "(") && !isCursor(parts[len(parts)-1]) {
		reference.Role = Call
	}
	p.refer(s, reference)
}

// expectsOperand tells a name at token i from a type, an alias, a variable or a keyword.
func (p *parser) expectsOperand(i int) bool {
	previous := p.at(i - 1)
	switch previous.Kind {
	case sqltext.Punctuation:
		isSigil := previous.IsAny(":", "@") && p.touches(i-1, i)
		return !isSigil && !previous.IsAny("::", ".", ")", "]", "}") || previous.Is(")") && p.endsOperator(i-1)
	case sqltext.Word:
		return !p.is(i-2, ".") && previous.IsAny(
			"and", "or", "xor", "not", "by", "on", "case", "when", "then", "else", "between", "like", "ilike", "glob",
			"regexp", "rlike", "match", "to", "escape", "distinct", "all", "from", "for", "in", "is", "set", "where",
			"interval", "zone", "div", "mod", "binary", "variadic", "both", "leading", "trailing", "placing", "update", "lambda",
		)
	default:
		return false
	}
}

// endsOperator reports whether token i closes OPERATOR(schema.=).
func (p *parser) endsOperator(i int) bool {
	for i--; p.at(i).Kind == sqltext.Punctuation && !p.at(i).IsAny(".", "(", ")"); {
		i--
	}
	return p.is(i-3, "operator", "(") && p.is(i, ".")
}

// beginsQuery reports whether a query, or a statement that returns rows, begins at token i.
func (p *parser) beginsQuery(i int) bool {
	return p.at(i).IsAny("select", "values", "table", "from") || p.beginsWith(i)
}

// beginsWith tells a WITH clause from WITH ORDINALITY, WITH TIME ZONE and the like.
func (p *parser) beginsWith(i int) bool {
	if !p.is(i, "with") || !p.at(i+1).IsName() {
		return false
	}
	as := i + 2
	if p.is(as, "(") {
		as = p.next(as)
	}
	return p.is(i+1, "recursive") || p.is(as, "as") && p.is(p.skip(as+1, "not", "materialized"), "(")
}

// holdsQuery tells `((SELECT 1) UNION ...)` from `((SELECT 1) a JOIN b)`.
func (p *parser) holdsQuery(group int) bool {
	first := group + 1
	if !p.isGroup(first) {
		return p.beginsQuery(first)
	}
	after := p.next(first)
	return (after >= p.closers[group] || p.isSetOperator(after) || p.at(after).IsAny("order", "limit", "offset", "fetch")) &&
		p.holdsQuery(first)
}

func (p *parser) isSetOperator(i int) bool {
	return p.at(i).IsAny("union", "except", "intersect") && !p.is(i-1, "as")
}
