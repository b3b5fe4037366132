package sqlscope

import "schematree/dialects/catalog"

// afterModifiers returns the token at which the target of INSERT, UPDATE, DELETE or MERGE begins.
func (p *parser) afterModifiers(verb int) int {
	i := verb + 1
	if p.is(i, "or") {
		i += 2
	}
	return p.skip(i, "low_priority", "high_priority", "delayed", "quick", "ignore", "into")
}

func (p *parser) insert(s span, outer *Scope) *Query {
	scope, target := &Scope{Parent: outer}, &FromItem{}
	i := p.afterModifiers(s.from)
	if i >= s.to || !p.isName(i) {
		p.Understood = false
		return &Query{Open: true, Scope: scope}
	}
	i = p.table(i, target, scope, false)
	target.Reshaped = target.CTE != nil
	if p.is(i, "as") {
		target.Name, target.Aliased, i = p.at(i+1).Ident(), true, i+2
	}
	scope.FromItems = []*FromItem{target}
	if i < s.to && p.isGroup(i) && !p.holdsQuery(i) {
		p.assigned(p.inside(i), target)
		i = p.next(i)
	} else if !p.at(i).IsAny("set", "default", "by") {
		p.takeAll(s.from, target)
	}

	rows := span{i, p.find(span{i, s.to}, func(i int) bool {
		return p.is(i, "returning") || p.is(i, "on") && p.at(i+1).IsAny("conflict", "duplicate") && !p.is(i+2, ".")
	})}
	rows.from = p.find(rows, func(i int) bool { return p.beginsQuery(i) || p.isGroup(i) && p.holdsQuery(i) || p.is(i, "set") })
	if p.is(rows.from, "set") {
		p.assignments(rows.after(rows.from), scope, target)
	} else if query := p.query(rows, outer); p.is(rows.to+1, "duplicate") {
		scope.Parent = query.Scope
	}
	if p.is(rows.to+1, "conflict") {
		excluded := FromItem{Name: catalog.Ident{Text: "excluded"}, Aliased: true, Table: target.Table, Implicit: true}
		scope.FromItems = append(scope.FromItems, &excluded)
	}
	return p.returning(span{p.actions(span{rows.to, s.to}, scope), s.to}, scope)
}

// change reads UPDATE, DELETE and MERGE.
func (p *parser) change(s span, outer *Scope) *Query {
	scope, first := &Scope{Parent: outer}, len(p.References)
	targets := span{p.afterModifiers(s.from), s.to}
	if p.is(s.from, "delete") {
		targets = targets.after(p.findAny(targets, "from"))
	}
	targets.to = p.find(targets, p.beginsChangeClause)
	p.from(targets, scope, true)
	targetReferences := p.References[first:]

	rest := span{targets.to, s.to}
	if set := p.findAny(rest, "set"); p.is(s.from, "update") && set < s.to {
		rest.from = p.find(rest.after(set), p.beginsChangeClause)
		p.assignments(span{set + 1, rest.from}, scope, scope.FromItems...)
		if p.is(rest.from, "from") {
			from := rest.after(rest.from)
			from.to = p.find(from, p.beginsChangeClause)
			p.from(from, scope, false)
			rest.from = from.to
		}
	}
	if p.is(s.from, "merge") && len(scope.FromItems) > 0 {
		rest.from = p.actions(rest, scope)
	}
	p.doubtTargets(p.References[first:first+len(targetReferences)], scope)
	return p.returning(rest, scope)
}

func (p *parser) beginsChangeClause(i int) bool {
	return p.beginsClause(i) || p.is(i, "returning") || p.is(i, "set") && !p.is(i-1, "character") ||
		p.is(i, "on", "conflict") && !p.is(i+2, ".") || p.is(i, "for", "portion") || p.is(i, "when", "matched") || p.is(i, "when", "not", "matched")
}

// actions reads up to the last place where a MERGE or an upsert names columns of its target, and returns the token after it.
func (p *parser) actions(s span, scope *Scope) int {
	target := scope.FromItems[0]
	for {
		action := p.find(s, func(i int) bool {
			return p.is(i-1, "update", "set") || p.is(i-1, "key", "update") || p.is(i-1, "insert") && p.is(i-2, "then") && p.isGroup(i)
		})
		if action == s.to {
			return s.from
		}
		p.expression(span{s.from, action}, scope)
		if p.isGroup(action) {
			s.from = p.next(action)
			p.assigned(p.inside(action), target)
		} else {
			s.from = p.find(s.after(action), p.beginsChangeClause)
			p.assignments(span{action + 1, s.from}, scope, target)
		}
	}
}

// assignments reads what follows SET, where only the targets' columns may stand on the left.
func (p *parser) assignments(s span, scope *Scope, targets ...*FromItem) {
	for !s.isEmpty() {
		end := p.findAny(s, ",")
		equals := p.findAny(span{s.from, end}, "=")
		p.assigned(span{s.from, equals}, targets...)
		p.expression(span{equals, end}, scope)
		s = s.after(end)
	}
}

// doubtTargets allows for a target that names another item's alias, as in
// `DELETE FROM o USING orders o`, or both a table and a common table expression.
func (p *parser) doubtTargets(references []Reference, scope *Scope) {
	aliases := map[string]bool{}
	for _, item := range scope.FromItems {
		if item.Aliased {
			aliases[p.policy.Key(item.Name)] = true
		}
	}
	for i, reference := range references {
		if item := reference.FromItem; item != nil && (item.CTE != nil || !item.Aliased && aliases[p.policy.Key(item.Name)]) {
			references[i].Doubtful, item.Reshaped = true, true
		}
	}
}

// returning reads the last clauses of a statement that changes rows.
func (p *parser) returning(s span, scope *Scope) *Query {
	result := &Query{Scope: scope}
	list := p.findAny(s, "returning")
	p.expression(span{s.from, list}, scope)
	p.selectList(s.after(list), result)
	result.Open = result.Open || len(result.Outputs) == 0 || p.is(list+1, "with")
	return result
}
