package sqlscope

import (
	"slices"
	"strconv"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// Definition is what the stored text of an object, or of a part of one, says about names.
type Definition struct {
	// Tokens are all of the text's. Those of a quoted body of SQL stand in its place.
	Tokens     sqltext.Tokens
	References []Reference
	// Queries holds each select list, and each other place that takes a table's columns without naming them.
	Queries []*Query
	// Types are the dotted names that stand for types.
	Types []sqltext.Tokens
	// Declared are the names of the object itself, and of its parameters and variables, where they are introduced.
	Declared sqltext.Tokens
	// Messages are the strings that are only there to be shown.
	Messages sqltext.Tokens
	// Header is the offset at which a routine's signature, or a trigger's list of events, ends.
	Header int
	// IsClauses says that the text is no query or routine, so that any name in it may be that of an object.
	IsClauses bool
	// IsQuoted says that a routine's body is a string.
	IsQuoted bool
	// SearchPath is the one that a routine sets for itself, if any.
	SearchPath []catalog.Ident
	// Executes is the function that a trigger runs, and Transitions are the names that it gives to the changed rows.
	Executes    sqltext.Tokens
	Transitions []catalog.Ident
}

// definitionReader reads one text, a statement at a time.
type definitionReader struct {
	Definition
	policy catalog.Policy
	// scope has the rows that are in view, such as NEW and record variables.
	scope *Scope
	// records holds the variables that take the columns of whatever is put in them.
	records map[string]bool
	cursors map[string]*Query
}

func newDefinitionReader(policy catalog.Policy, text string) *definitionReader {
	return &definitionReader{
		Definition: Definition{Tokens: sqltext.Tokenize(policy, text)}, policy: policy,
		scope: &Scope{}, records: map[string]bool{}, cursors: map[string]*Query{},
	}
}

// ReadExpression reads a check, a default or any other expression on the rows of its own table.
func ReadExpression(policy catalog.Policy, text, table string) *Definition {
	r := newDefinitionReader(policy, text)
	r.scope.FromItems = []*FromItem{{Name: catalog.Exactly(table), IsOwn: true}}
	r.expression(r.Tokens)
	return r.finish()
}

// ReadStatement reads one statement of SQL.
func ReadStatement(policy catalog.Policy, text string) *Definition {
	r := newDefinitionReader(policy, text)
	r.statement(r.Tokens)
	return r.finish()
}

// ReadType reads the type of a column.
func ReadType(policy catalog.Policy, text string) *Definition {
	r := newDefinitionReader(policy, text)
	r.typeName(r.Tokens)
	return r.finish()
}

// ReadColumnName reads a name such as schema.table.column.
func ReadColumnName(policy catalog.Policy, text string) *Definition {
	r := newDefinitionReader(policy, text)
	r.columnName(leadingName(r.Tokens))
	return r.finish()
}

// ReadDefinition reads a query, or the statements that create an object. It also takes a bare list of clauses.
func ReadDefinition(policy catalog.Policy, text string) *Definition {
	r := newDefinitionReader(policy, text)
	tokens := r.Tokens
	at := slices.IndexFunc(tokens, func(t sqltext.Token) bool {
		return isRoutineKind(t) || t.IsAny("view", "macro", "rule", "statistics", "publication", "table", "type", "sequence",
			"aggregate", "operator", "cast", "transform", "language", "search", "conversion", "method", "wrapper", "label", "collation")
	})
	switch kind, rest := tokens.At(at), tokens.From(at+1); {
	case tokens.At(0).IsAny("select", "with", "values", "("):
		r.statement(tokens)
	case !tokens.At(0).Is("create"):
		r.IsClauses = true
	case kind.Is("view"):
		r.statement(r.named(rest).From(r.named(rest).Index("as") + 1))
	case kind.IsAny("function", "procedure"):
		r.routine(r.named(rest))
	case kind.Is("macro"):
		r.macro(r.named(rest))
	case kind.Is("trigger"):
		r.trigger(r.named(rest))
	case kind.Is("rule"):
		r.rule(r.named(rest))
	case kind.Is("event") && !rest.At(0).Is("trigger"):
		r.block(rest.From(r.skipTo(rest, "do") + 1))
	case kind.Is("package"):
		r.block(rest)
	case kind.Is("statistics"):
		rest = r.named(rest)
		r.expression(rest[:rest.Index(";")].From(rest.Index("on") + 1))
	case kind.Is("publication"):
		r.publication(r.named(rest))
	default:
		r.IsClauses = true
		r.named(rest)
	}
	return r.finish()
}

// finish finds the types of casts, which may stand anywhere.
func (r *definitionReader) finish() *Definition {
	for i, token := range r.Tokens {
		switch {
		case token.Is("::"):
			r.typeName(r.Tokens.From(i + 1))
		case token.IsAny("cast", "try_cast") && r.Tokens.At(i+1).Is("(") && !r.IsClauses:
			inside, _ := r.Tokens.From(i).Group()
			r.typeName(inside.From(inside.Index("as") + 1))
		}
	}
	return &r.Definition
}

// leadingName returns the parts of the dotted name that tokens begin with, if any.
func leadingName(tokens sqltext.Tokens) (parts sqltext.Tokens) {
	for i := 0; tokens.At(i).IsName(); i += 2 {
		parts = append(parts, tokens[i])
		if !tokens.At(i + 1).Is(".") {
			break
		}
	}
	return parts
}

// afterName returns what follows the dotted name that tokens begin with.
func afterName(tokens sqltext.Tokens) sqltext.Tokens {
	return tokens.From(max(0, 2*len(leadingName(tokens))-1))
}

// named passes the name of what a statement creates.
func (r *definitionReader) named(tokens sqltext.Tokens) sqltext.Tokens {
	if tokens.At(0).Is("if") && tokens.At(1).Is("not") {
		tokens = tokens.From(3)
	}
	r.Declared = append(r.Declared, leadingName(tokens)...)
	return afterName(tokens)
}

// parse runs a parser of its own over some tokens, and keeps what it finds.
func (r *definitionReader) parse(tokens sqltext.Tokens, read func(*parser, span)) {
	p := &parser{policy: r.policy, tokens: tokens, outer: r.scope}
	if p.matchBrackets() {
		read(p, span{0, len(tokens)})
	}
	r.References, r.Queries = append(r.References, p.References...), append(r.Queries, p.queries...)
}

// statement reads one statement of SQL, and returns its result if it may have one.
func (r *definitionReader) statement(tokens sqltext.Tokens) (result *Query) {
	r.parse(tokens, func(p *parser, s span) {
		if p.beginsQuery(0) || p.beginsChange(0) || p.is(0, "(") {
			result = p.query(s, r.scope)
		} else {
			p.statement(s)
		}
	})
	return result
}

// expression reads expressions as a select list, since in PL/pgSQL a FROM clause may follow them.
func (r *definitionReader) expression(tokens sqltext.Tokens) *Query {
	if len(tokens) == 0 {
		return nil
	}
	keyword := sqltext.Token{Kind: sqltext.Word, Text: "select", Start: -1}
	return r.statement(slices.Concat(sqltext.Tokens{keyword}, tokens))
}

// columnName records table.column outside any query.
func (r *definitionReader) columnName(parts sqltext.Tokens) {
	if last := len(parts) - 1; last > 0 {
		item := r.tableName(parts[:last])
		r.References = append(r.References, Reference{Parts: parts[last:], Scope: &Scope{FromItems: []*FromItem{item}, ColumnsOnly: true}})
	}
}

func (r *definitionReader) tableName(parts sqltext.Tokens) *FromItem {
	item := &FromItem{Name: parts[len(parts)-1].Ident(), Table: parts}
	r.References = append(r.References, Reference{Parts: parts, Role: Table, Scope: r.scope, FromItem: item})
	return item
}

// typeName records the type that tokens begin with, and returns its name unless it is that of a column.
func (r *definitionReader) typeName(tokens sqltext.Tokens) sqltext.Tokens {
	switch {
	case tokens.At(0).Is("type") && tokens.At(1).Is("of"):
		r.columnName(leadingName(tokens.From(2)))
		return nil
	case tokens.At(0).Is("row") && tokens.At(1).Is("type"):
		tokens = tokens.From(3)
	case tokens.At(0).Is("setof"):
		tokens = tokens.From(1)
	}
	name, rest := leadingName(tokens), afterName(tokens)
	if rest.At(0).Is("%") && rest.At(1).Is("type") {
		r.columnName(name)
		return nil
	}
	if len(name) > 0 {
		r.Types = append(r.Types, name)
	}
	return name
}

// addRow brings a row into view under a name, in front of any other of that name.
func (r *definitionReader) addRow(item FromItem) {
	item.Aliased, item.Implicit = true, true
	r.scope = &Scope{Parent: r.scope, FromItems: []*FromItem{&item}}
}

func (r *definitionReader) addChangedRows() {
	for _, name := range []string{"new", "old"} {
		r.addRow(FromItem{Name: catalog.Ident{Text: name}, IsOwn: true})
	}
}

// declare introduces a variable, and reads the type that tokens begin with.
func (r *definitionReader) declare(name sqltext.Token, tokens sqltext.Tokens) {
	r.Declared = append(r.Declared, name)
	typ := r.typeName(tokens)
	r.records[r.policy.Key(name.Ident())] = len(typ) == 1 && typ[0].Is("record")
	if len(typ) > 0 {
		r.addRow(FromItem{Name: name.Ident(), Table: typ, IsVariable: true})
	}
}

// parameters reads the list that tokens begin with, and returns what follows it.
func (r *definitionReader) parameters(tokens sqltext.Tokens) sqltext.Tokens {
	if !tokens.At(0).Is("(") {
		return tokens
	}
	list, rest := tokens.Group()
	for n, item := range slices.Collect(list.Items()) {
		known := len(r.Types)
		if item.At(0).IsAny("in", "out", "inout", "variadic") {
			item = item.From(1)
		}
		value := min(item.Index("default"), item.Index("="))
		switch second := item[:value].At(1); {
		case second.IsName():
			r.declare(item[0], item[1:value])
		case r.policy.Syntax.Has(catalog.LooseQualifiers): // A macro's parameter needs no type, a function's no name.
			r.Declared = append(r.Declared, item.At(0))
		default:
			r.typeName(item)
		}
		if len(r.Types) > known {
			r.addRow(FromItem{Name: catalog.Ident{Text: "$" + strconv.Itoa(n+1)}, Table: r.Types[known], IsVariable: true})
		}
		r.expression(item.From(value + 1))
	}
	return rest
}

// routine reads what follows the name of a function or a procedure.
func (r *definitionReader) routine(tokens sqltext.Tokens) {
	r.addChangedRows()
	tokens = r.parameters(tokens)
	if tokens.At(0).Is("returns") && tokens.At(1).Is("table") {
		var columns sqltext.Tokens
		columns, tokens = tokens.Group()
		for column := range columns.Items() {
			r.declare(column.At(0), column.From(1))
		}
	} else if tokens.At(0).Is("returns") {
		r.typeName(tokens.From(1))
		tokens = afterName(tokens.From(1))
	}
	var language sqltext.Token
	for i, token := range tokens {
		switch next := tokens.At(i + 1); {
		case token.Is("language"):
			language = next
		case token.Is("search_path") && next.Is("to"):
			r.SearchPath = append(r.SearchPath, tokens.At(i+2).Ident())
			for at := i + 3; tokens.At(at).Is(","); at += 2 {
				r.SearchPath = append(r.SearchPath, tokens.At(at+1).Ident())
			}
		case token.Is("as") && next.Kind == sqltext.String:
			r.Header, r.IsQuoted = next.Start, true
			r.quotedBody(next, language)
			return
		case token.IsAny("begin", "return"), r.policy.Syntax.Has(catalog.PlainStrings) && beginsBody(tokens, i):
			r.Header = token.Start
			r.block(tokens[i:])
			return
		}
	}
}

// beginsBody finds the first statement after the clauses of a trigger, a handler or a routine of MySQL's.
func beginsBody(tokens sqltext.Tokens, i int) bool {
	token := tokens[i]
	return token.IsAny("begin", "return", "select", "insert", "update", "delete", "replace", "with", "call", "if", "case", "while", "repeat",
		"loop", "for", "truncate", "create", "alter", "drop", "do") || token.Is("set") && !tokens.At(i-1).Is("character") && !tokens.At(i+1).Is("(")
}

// quotedBody puts the tokens of a body in the place of its string, if it is SQL.
func (r *definitionReader) quotedBody(quoted, language sqltext.Token) {
	if language.IsAny("c", "internal") {
		r.Messages = append(r.Messages, r.Tokens[slices.Index(r.Tokens, quoted):]...)
	}
	if !language.IsAny("sql", "plpgsql") || quoted.Text[0] != '$' {
		return
	}
	text, start := quoted.Inside()
	body := sqltext.Tokenize(r.policy, text)
	for i := range body {
		body[i].Start += start
		if body[i].Kind == sqltext.Parameter && body.At(i+1).Is(".") {
			body[i].Kind = sqltext.Word // $1.column
		}
	}
	at := slices.Index(r.Tokens, quoted)
	r.Tokens = slices.Concat(r.Tokens[:at], body, r.Tokens[at+1:])
	r.block(body)
}

// macro reads the overloads of a macro, each of which is (parameters) AS [TABLE] body.
func (r *definitionReader) macro(tokens sqltext.Tokens) {
	for len(tokens) > 0 {
		body := r.parameters(tokens).From(1)
		end := 0
		for ; end < len(body) && !body[end].Is(";"); end += 1 + min(body.From(end+1).Index(","), body.From(end+1).Index(";")) {
			if _, rest := body.From(end + 1).Group(); body[end].Is(",") && body.At(end+1).Is("(") && rest.At(0).Is("as") && !rest.At(2).IsAny(",", "from") {
				break
			}
		}
		if body.At(0).Is("table") {
			r.statement(body[1:end])
		} else {
			r.expression(body[:end])
		}
		tokens = body.From(end + 1)
		if tokens.At(0).Is("create") {
			tokens = r.named(tokens.From(2))
		}
	}
}

// trigger reads what follows a trigger's name.
func (r *definitionReader) trigger(tokens sqltext.Tokens) {
	on := tokens.Index("on")
	r.Header = tokens.At(on).Start
	own := &Scope{FromItems: []*FromItem{{IsOwn: true}}, ColumnsOnly: true}
	for i, token := range tokens[:on] {
		if token.IsName() && (tokens.At(i-1).Is(",") || tokens.At(i-1).Is("of") && tokens.At(i-2).Is("update")) {
			r.References = append(r.References, Reference{Parts: tokens[i : i+1], Scope: own})
		}
	}
	r.addChangedRows()
	for tokens = r.named(tokens.From(on + 1)); len(tokens) > 0; tokens = tokens.From(1) {
		switch first := tokens[0]; {
		case first.IsAny("table", "as") && tokens.At(1).IsName() && !tokens.At(1).Is("as"):
			r.Transitions, r.Declared = append(r.Transitions, tokens[1].Ident()), append(r.Declared, tokens[1])
			tokens = tokens[1:]
		case first.Is("from") && tokens.At(1).IsName():
			r.tableName(leadingName(tokens[1:]))
		case first.Is("when"):
			end := min(tokens.Index("execute"), tokens.Index("begin"))
			r.expression(tokens[1:end])
			tokens = tokens[end-1:]
		case first.Is("execute") && tokens.At(1).IsAny("function", "procedure") && tokens.At(2).IsName():
			r.Executes = leadingName(tokens[2:])
			r.References = append(r.References, Reference{Parts: r.Executes, Role: Call, Scope: r.scope})
			return
		case beginsBody(tokens, 0) && !tokens.At(1).Is("each"):
			r.block(tokens)
			return
		}
	}
}

// rule reads AS ON event TO table [WHERE condition] DO [INSTEAD] statements.
func (r *definitionReader) rule(tokens sqltext.Tokens) {
	r.addChangedRows()
	tokens = r.named(tokens.From(tokens.Index("to") + 1))
	do := tokens.Index("do")
	r.expression(tokens[:do].From(1))
	actions := tokens.From(do + 1)
	if actions.At(0).IsAny("instead", "also") {
		actions = actions.From(1)
	}
	if inside, _ := actions.Group(); actions.At(0).Is("(") && inside.Index(";") < len(inside) {
		actions = inside
	}
	r.block(actions)
}

// publication reads each TABLE [ONLY] name [(columns)] [WHERE (condition)].
func (r *definitionReader) publication(tokens sqltext.Tokens) {
	outer := r.scope
	for i, token := range tokens {
		name := leadingName(tokens.From(i + 1))
		if !token.IsAny("table", "only") || len(name) == 0 || name[0].Is("only") {
			continue
		}
		r.scope = &Scope{FromItems: []*FromItem{r.tableName(name)}}
		rest := afterName(tokens.From(i + 1))
		for rest.At(0).IsAny("(", "where") {
			var inside sqltext.Tokens
			inside, rest = rest.Group()
			r.expression(inside)
		}
		r.scope = outer
	}
}
