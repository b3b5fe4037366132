package sqlscope

import (
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

func (p *parser) statement(s span) {
	first := p.at(0)
	switch {
	case s.isEmpty():
	case p.beginsQuery(0), p.beginsChange(0), first.Is("("):
		p.noteEffects(p.query(s, p.outer))
	case first.IsAny("explain", "prepare", "declare"):
		// A prepared statement may come from a string, as in PREPARE s FROM @text.
		start := p.find(s, func(i int) bool { return p.beginsEmbeddedQuery(i) || p.is(i, "create") })
		if p.is(start, "create") {
			p.defineAll(s)
		} else {
			p.embedded = start
			p.query(span{start, s.to}, p.outer)
		}
	case first.Is("create"):
		p.create(s)
	case first.IsAny("truncate", "copy"):
		p.command(s)
	default:
		p.Understood, p.ChangesResolution = false, p.changesResolution(s)
		if first.IsAny("alter", "drop", "rename") {
			p.defineAll(s)
		}
		p.command(s)
	}
}

func (p *parser) beginsChange(i int) bool {
	return p.at(i).IsAny("insert", "replace", "update", "delete", "merge") && !p.is(i+1, "(") && !p.is(i-1, "or")
}

// beginsEmbeddedQuery finds a query within another statement, past ON DELETE and AFTER UPDATE.
func (p *parser) beginsEmbeddedQuery(i int) bool {
	previous := p.at(i - 1)
	return p.is(i, "select") || p.beginsWith(i) || previous.Is("as") && (p.beginsQuery(i) || p.isGroup(i) && p.holdsQuery(i)) ||
		p.beginsChange(i) && !previous.IsAny("on", "before", "after", "of", "for")
}

// changesResolution reports whether a statement may bring names into view that it does not spell out.
func (p *parser) changesResolution(s span) bool {
	switch first := p.at(0); {
	case first.IsAny("set", "reset", "pragma"):
		return p.at(p.skip(1, "session", "local", "global")).IsAny("search_path", "schema", "role", "authorization", "all") ||
			p.findAny(s, "sql_mode") < s.to || p.at(1).Kind == sqltext.Quoted
	case first.Is("alter"):
		return p.at(1).IsAny("extension", "schema", "type") || p.findAny(s, "search_path", "inherit") < s.to
	default:
		return first.IsAny("use", "attach", "import", "load", "do", "call", "execute", "exec", "source", "{")
	}
}

// noteEffects finds the routines that are called for their effect: `SELECT make_tables()`.
func (p *parser) noteEffects(query *Query) {
	if query.Scope != nil && len(query.Scope.FromItems) > 0 && query.Scope.FromItems[0].Table != nil {
		return
	}
	for _, reference := range p.References {
		if reference.Role == Call {
			p.Invokes = append(p.Invokes, reference.Parts)
			p.ChangesResolution = p.ChangesResolution || reference.Parts[len(reference.Parts)-1].Is("set_config")
		}
	}
}

// createdKind returns the token that says what a CREATE statement makes.
func createdKind(tokens sqltext.Tokens) int {
	for i, token := range tokens {
		if token.IsAny("table", "view", "index", "sequence", "type", "schema", "database", "extension", "macro", "rule", "policy") || isRoutineKind(token) {
			return i
		}
	}
	return len(tokens)
}

func isRoutineKind(token sqltext.Token) bool {
	return token.IsAny("function", "procedure", "trigger", "event", "package")
}

func (p *parser) create(s span) {
	at := createdKind(p.tokens)
	kind, name := p.at(at), p.skip(at+1, "if", "not", "exists", "concurrently")
	switch {
	case kind.IsAny("schema", "database"):
		p.defineAll(s)
	case p.at(name).IsName() || p.at(name).Kind == sqltext.String:
		parts, end := p.dotted(name)
		p.Defines = append(p.Defines, parts[len(parts)-1].Ident())
		p.ChangesResolution = p.at(end).IsAny("{", ":") || kind.Is("extension")
		// Some engines look for the tables of a view or an index beside it first.
		looksBeside := p.policy.Syntax.Has(catalog.LooseQualifiers) || p.policy.Qualifier == catalog.Unqualified
		p.Understood = p.Understood && (len(parts) == 1 || !looksBeside)
	default:
		p.ChangesResolution = name < s.to
	}
	p.Understood = p.Understood && kind.IsAny("table", "view", "index")
	p.command(s.after(at))
}

// defineAll takes every name in s for one that the statement may change.
func (p *parser) defineAll(s span) {
	for i := s.from; i < s.to; i++ {
		if token := p.at(i); token.IsName() || token.Kind == sqltext.String {
			p.Defines = append(p.Defines, token.Ident())
		}
	}
}

// command reads any other statement: the tables after its keywords, their
// columns, and the query that it may end with.
func (p *parser) command(s span) {
	query := p.find(s, p.beginsEmbeddedQuery)
	if p.at(0).IsAny("grant", "revoke") {
		query = s.to
	}
	p.mentions(span{s.from, query}, &Scope{Parent: p.outer})
	p.embedded = query
	p.query(span{query, s.to}, p.outer)
}

func (p *parser) mentions(s span, scope *Scope) {
	for i := s.from; i < s.to; {
		switch name := p.skip(i+1, "table", "if", "exists", "only"); {
		case p.introducesTable(i) && name < s.to && p.isName(name):
			item := &FromItem{}
			mustExist := (p.is(0, "truncate") || p.at(i).IsAny("copy", "on")) && !p.is(name+1, "database") && !p.is(name+1, "from", "database")
			i = p.table(name, item, scope, !mustExist)
			if p.is(name-1, "references") && p.isGroup(i) {
				p.columns(p.inside(i), item)
				i = p.next(i)
			} else if !p.is(name-1, "references") {
				scope.FromItems = append(scope.FromItems, item)
			}
		case p.is(i, "call") && p.isName(i+1):
			parts, end := p.dotted(i + 1)
			p.refer(span{i + 1, end}, Reference{Parts: parts, Role: Call, Scope: scope})
			i = end
		case p.isGroup(i) && p.holdsQuery(i):
			p.query(p.inside(i), p.outer)
			i = p.next(i)
		case p.isGroup(i):
			p.mentions(p.inside(i), scope)
			i = p.next(i)
		case p.isName(i) && p.at(i-1).IsAny("(", ",", "column", "where", "alter", "rename", "drop", "modify", "change") && len(scope.FromItems) > 0:
			parts, end := p.dotted(i)
			p.refer(span{i, end}, Reference{Parts: parts, Scope: scope, Doubtful: true})
			i = end
		default:
			i = max(i+1, name-1)
		}
	}
}

func (p *parser) introducesTable(i int) bool {
	token := p.at(i)
	if token.Is(",") {
		return p.is(0, "truncate") || p.at(0).IsAny("drop", "lock") && p.at(p.skip(1, "materialized", "foreign", "temporary")).IsAny("table", "view")
	}
	if token.Is("on") {
		return p.at(0).IsAny("grant", "revoke") || p.is(0, "create") && p.at(p.skip(1, "unique", "or", "replace")).IsAny("index", "trigger", "policy") &&
			!p.is(i+1, "delete") && !p.is(i+1, "update")
	}
	return token.IsAny("table", "view", "references") || i == 0 && token.IsAny("truncate", "copy", "describe", "desc", "analyze", "vacuum")
}
