package sqlscope

import (
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// query reads a SELECT, or a statement that changes rows, with its WITH clause.
func (p *parser) query(s span, outer *Scope) *Query {
	if !s.isEmpty() && p.beginsWith(s.from) {
		s, outer = p.with(s, outer)
	}
	switch first := p.at(s.from); {
	case s.isEmpty():
		return &Query{Open: true, Scope: &Scope{Parent: outer}}
	case first.IsAny("insert", "replace"):
		return p.insert(s, outer)
	case first.IsAny("update", "delete", "merge"):
		return p.change(s, outer)
	default:
		return p.compound(s, outer)
	}
}

// with reads a WITH clause, and returns what follows it and the scope that has its names.
func (p *parser) with(s span, outer *Scope) (span, *Scope) {
	scope := &Scope{Parent: outer, cteByKey: map[string]*CTE{}}
	recursive := p.is(s.from+1, "recursive") || p.policy.Syntax.Has(catalog.AlwaysRecursive)
	var bodies []span
	i := p.skip(s.from+1, "recursive")
	for i < s.to && p.at(i).IsName() {
		cte := &CTE{Name: p.at(i), Query: &Query{}, visible: recursive}
		if p.isGroup(i + 1) {
			cte.Query.Renames = p.names(i + 1)
		}
		body := p.skip(p.findAny(s.after(i), "as")+1, "not", "materialized")
		if body >= s.to || !p.isGroup(body) {
			p.Understood = false
			break
		}
		scope.ctes, bodies = append(scope.ctes, cte), append(bodies, p.inside(body))
		scope.cteByKey[p.policy.Key(cte.Name.Ident())] = cte
		i = p.next(body)
		if p.at(i).IsAny("search", "cycle") {
			cte.Query.Open, i = true, p.skipSearchAndCycle(span{i, s.to})
		}
		if !p.is(i, ",") {
			break
		}
		i++
	}
	for n, cte := range scope.ctes {
		body := p.query(bodies[n], scope)
		cte.Query.Outputs, cte.Query.Scope, cte.Query.Open = body.Outputs, body.Scope, cte.Query.Open || body.Open
		cte.visible = true
		takeByName(body)
	}
	return span{i, s.to}, scope
}

// skipSearchAndCycle passes the clauses that add columns to a recursive query.
func (p *parser) skipSearchAndCycle(s span) int {
	if p.is(s.from, "search") {
		s.from = p.findAny(s, "set") + 2
	}
	if p.is(s.from, "cycle") {
		s.from = p.findAny(s, "using") + 2
	}
	return s.from
}

// compound reads queries joined by set operators. The first one names the columns.
func (p *parser) compound(s span, outer *Scope) *Query {
	end := p.find(s, p.isSetOperator)
	result := p.core(span{s.from, end}, outer)
	for end < s.to {
		result.isCompound = true
		start := p.skip(end+1, "all", "distinct")
		if p.is(start, "by", "name") {
			result.Open, start = true, start+2
		}
		end = p.find(span{start, s.to}, p.isSetOperator)
		order := p.find(span{start, end}, func(i int) bool { return p.is(i, "order", "by") && !p.is(i-1, "for") })
		p.core(span{start, order}, outer)
		p.expression(span{order + 2, end}, &Scope{Parent: outer, Results: result})
	}
	return result
}

type clause uint8

const (
	noClause clause = iota
	selectClause
	fromClause
	intoClause
	// valueClause holds expressions, and resultClause may also name the query's outputs.
	valueClause
	resultClause
	lockClause
)

// clauseAt says which clause begins at token i, and after how many keywords its content does.
func (p *parser) clauseAt(i int) (clause, int) {
	token := p.at(i)
	switch {
	case token.Kind != sqltext.Word, p.at(i-1).IsAny("as", "for") && i != p.embedded:
		return noClause, 0
	case token.Is("select"):
		return selectClause, 1
	case token.Is("from") && !p.is(i-2, "is", "distinct") && !p.is(i-2, "not", "distinct") && !p.isRowsFrom(i-1):
		return fromClause, 1
	case token.Is("into"):
		return intoClause, 1
	case token.IsAny("group", "order") && p.is(i+1, "by"):
		return resultClause, 2
	case token.Is("having"):
		return resultClause, 1
	case token.IsAny("where", "limit"), token.Is("window") && p.is(i+2, "as"), p.is(i, "using", "sample") && !p.isName(i+2),
		token.IsAny("offset", "fetch", "qualify") && !p.isName(i):
		return valueClause, 1
	case token.Is("for") && p.at(i+1).IsAny("update", "share", "no", "key", "read"), p.is(i, "lock", "in"):
		return lockClause, 1
	default:
		return noClause, 0
	}
}

func (p *parser) isRowsFrom(i int) bool {
	return p.is(i, "rows", "from", "(") && !p.holdsQuery(i+2) && p.is(i+4, "(") && p.at(i-1).IsAny("from", "join", "lateral", ",")
}

func (p *parser) beginsClause(i int) bool {
	kind, _ := p.clauseAt(i)
	return kind != noClause
}

// core reads one SELECT, VALUES or TABLE, or a query in parentheses.
func (p *parser) core(s span, outer *Scope) *Query {
	scope := &Scope{Parent: outer}
	result := &Query{Scope: scope}
	end := p.find(s, p.beginsClause)
	switch {
	case s.isEmpty():
	case p.at(s.from).IsAny("select", "from"):
		end = s.from
	case p.isGroup(s.from):
		inner := p.query(p.inside(s.from), outer)
		p.clauses(span{end, s.to}, &Query{Scope: inner.Scope})
		return inner
	case p.is(s.from, "table"):
		p.from(span{s.from + 1, end}, scope, false)
	default:
		result.Open = true
		p.expression(span{s.from + 1, end}, scope)
	}
	p.clauses(span{end, s.to}, result)
	if len(result.Outputs) == 0 && len(scope.FromItems) > 0 {
		result.Outputs, p.queries = []Output{{Star: true, Start: p.at(s.from).Start}}, append(p.queries, result)
	}
	result.Open = result.Open || len(result.Outputs) == 0
	return result
}

// clauses reads a run of clauses into a query and its scope.
func (p *parser) clauses(s span, result *Query) {
	var selected, hasFrom bool
	for i := s.from; i < s.to; {
		kind, keywords := p.clauseAt(i)
		content := span{i + max(keywords, 1), s.to}
		content.to = p.find(content, p.beginsClause)
		switch {
		case kind == selectClause && selected, kind == fromClause && hasFrom:
			// Two statements without a semicolon, or a FROM that is no clause.
			p.Understood = false
		case kind == selectClause:
			selected = true
			p.selectList(content, result)
		case kind == fromClause:
			hasFrom = true
			p.from(content, result.Scope, false)
		case kind == intoClause:
			p.defineAll(content)
		case kind == resultClause:
			p.expression(content, &Scope{Parent: result.Scope, Results: result})
		case kind == valueClause:
			p.expression(content, result.Scope)
		}
		i = content.to
	}
}

func (p *parser) selectList(s span, result *Query) {
	s.from = p.skip(s.from, "all", "distinct", "distinctrow", "high_priority", "straight_join", "sql_calc_found_rows",
		"sql_no_cache", "sql_cache", "sql_small_result", "sql_big_result", "sql_buffer_result")
	if p.is(s.from, "on") && p.isGroup(s.from+1) {
		p.expression(p.inside(s.from+1), result.Scope)
		s.from = p.next(s.from + 1)
	}
	p.queries = append(p.queries, result)
	for !s.isEmpty() {
		item := span{s.from, p.findAny(s, ",")}
		output, certain := p.output(item)
		output.Start = p.at(item.from).Start
		result.Outputs, result.Open = append(result.Outputs, output), result.Open || !certain
		s = s.after(item.to)
		if output.Star && output.Column == nil {
			item.from += 2
		}
		p.expression(item, result.Scope)
	}
}

// output names one item of a select list, and reports whether that is all that the item yields.
func (p *parser) output(item span) (output Output, certain bool) {
	if item.isEmpty() {
		return Output{}, false
	}
	end := item.from
	if p.isName(end) {
		output.Column, end = p.dotted(end)
	}
	last := item.to - 1
	switch {
	case output.Column == nil && p.is(end, "*"):
		return Output{Star: true}, end == last
	case p.is(end, ".", "*"):
		output.Star = true
		return output, end+1 == last
	case end == item.to:
		output.Name = p.at(last).Ident()
		return output, true
	case output.Column != nil && p.is(end, ":"):
		return Output{Name: p.at(item.from).Ident()}, false
	case p.is(last-1, "as") && p.at(last).Kind != sqltext.Punctuation:
		certain = p.at(last).IsName() && !p.mayExpand(item)
		if end != last-1 {
			output.Column = nil
		}
	case p.isName(last) && end == last && output.Column != nil:
		certain = true
	case p.isName(last) && last > item.from && (p.is(last-1, ")") || p.is(last-1, "end") || p.at(last-1).Kind != sqltext.Word && p.at(last-1).Kind != sqltext.Punctuation):
		// It looks like an alias, but may end a type or an interval.
		output.Column = nil
	default:
		return Output{}, false
	}
	output.Name = p.at(last).Ident()
	return output, certain
}

// mayExpand reports whether an item may yield several columns in spite of its alias.
func (p *parser) mayExpand(item span) bool {
	if p.policy.Syntax.Has(catalog.LooseQualifiers) {
		for i := item.from; i < item.to; i++ {
			if p.at(i).IsAny("columns", "unnest", "unlist") || p.is(i, ".", "*") {
				return true
			}
		}
	}
	return p.is(item.to-4, ".", "*")
}
