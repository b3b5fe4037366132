package sqlite

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// tableReader walks the column definitions and constraints of a CREATE TABLE.
type tableReader struct {
	statement
	details *catalog.Details
	links   *catalog.Links
	keys    []uniqueKey
	// rest is what is left of the definition being read.
	rest sqltext.Tokens
	// column is the column being defined, or nil among the table's constraints.
	column *catalog.Column
	// name is what CONSTRAINT called the next constraint.
	name          string
	autoIncrement bool
}

func (s statement) readTable(object *catalog.Description) {
	r := tableReader{statement: s, details: &object.Details, links: &object.Links}
	definitions, options := s.tokens.Group()
	items := slices.Collect(definitions.Items())
	r.details.Columns = make([]catalog.Column, 0, len(items))
	for _, r.rest = range items {
		r.column, r.name = nil, ""
		if !beginsTableConstraint(r.rest.At(0)) {
			r.readColumn()
		}
		for len(r.rest) > 0 {
			r.readConstraint()
		}
	}
	if options.Index("without") < len(options) {
		r.details.Options = append(r.details.Options, catalog.Option{Name: optionWithoutRowid})
	}
	if options.Index("strict") < len(options) {
		r.details.Options = append(r.details.Options, catalog.Option{Name: optionStrict})
	}
	r.applyKeys()
}

func beginsTableConstraint(first sqltext.Token) bool {
	return first.IsAny("constraint", "primary", "unique", "check", "foreign")
}

func (r *tableReader) next() sqltext.Token {
	token := r.rest.At(0)
	r.rest = r.rest.From(1)
	return token
}

// accept consumes the given words if they come next.
func (r *tableReader) accept(words ...string) bool {
	for i, word := range words {
		if !r.rest.At(i).Is(word) {
			return false
		}
	}
	r.rest = r.rest[len(words):]
	return true
}

// group consumes parentheses if they come next, and returns what is inside them.
func (r *tableReader) group() (inside sqltext.Tokens) {
	if r.rest.At(0).Is("(") {
		inside, r.rest = r.rest.Group()
	}
	return inside
}

// since returns the tokens consumed since rest was start.
func (r *tableReader) since(start sqltext.Tokens) sqltext.Tokens {
	return start[:len(start)-len(r.rest)]
}

func (r *tableReader) readColumn() {
	r.details.Columns = append(r.details.Columns, catalog.Column{Name: r.next().Ident().Text, Nullable: true})
	r.column = &r.details.Columns[len(r.details.Columns)-1]
	start := r.rest
	for len(r.rest) > 0 && !r.atColumnConstraint() {
		r.next()
	}
	declared := r.since(start)
	r.column.Type = r.source(declared)
	if len(declared) == 1 {
		r.column.Type = declared[0].Ident().Text
	}
	// The engine reports the types of strict tables in capitals, in any table.
	for _, standard := range []string{"INTEGER", "TEXT", "INT", "REAL", "BLOB", "ANY"} {
		if strings.EqualFold(r.column.Type, standard) {
			r.column.Type = standard
		}
	}
}

func (r *tableReader) atColumnConstraint() bool {
	return r.rest[0].IsAny("constraint", "default", "null", "not", "primary", "unique", "check", "references", "collate", "deferrable", "as") ||
		r.rest[0].Is("generated") && r.rest.At(1).Is("always")
}

// readConstraint consumes one clause, or one word of a clause that changes nothing in the model.
func (r *tableReader) readConstraint() {
	name := r.name
	r.name = ""
	switch {
	case r.accept("constraint"):
		r.name = r.next().Ident().Text
	case r.accept("primary", "key"):
		r.readKey(name, catalog.PrimaryKey)
	case r.accept("unique"):
		r.readKey(name, catalog.Unique)
	case r.accept("check"):
		check := catalog.Constraint{Name: name, Kind: catalog.Check, Definition: "CHECK (" + r.source(r.group()) + ")"}
		r.details.Constraints = append(r.details.Constraints, check)
	case r.accept("foreign", "key"):
		columns := namesIn(r.group())
		r.accept("references")
		r.readReference(name, columns)
	case r.accept("not", "deferrable"):
		r.setDeferrable(false)
	case r.accept("deferrable"):
		r.setDeferrable(true)
	case r.accept("autoincrement"):
		r.autoIncrement = true
	case r.column == nil || !r.readColumnClause(name):
		r.next()
	}
}

func (r *tableReader) readColumnClause(name string) bool {
	switch {
	case r.accept("not", "null"):
		r.column.Nullable = false
	case r.accept("default"):
		r.column.Default = r.source(r.readDefault())
	case r.accept("collate"):
		r.column.Collation = r.next().Ident().Text
	case r.accept("as"):
		r.column.Generated = r.source(r.group())
		r.column.Stored = r.accept("stored")
	case r.accept("references"):
		r.readReference(name, []string{r.column.Name})
	default:
		return false
	}
	return true
}

func (r *tableReader) readDefault() sqltext.Tokens {
	if r.rest.At(0).Is("(") {
		return r.group()
	}
	start := r.rest
	// A sign and the x of a blob are tokens of their own.
	if r.next().IsAny("+", "-") && r.rest.At(0).Is("x") {
		r.next()
	}
	if start.At(0).IsAny("+", "-") || r.rest.At(0).Kind == sqltext.String {
		r.next()
	}
	return r.since(start)
}

func (r *tableReader) readKey(name string, kind catalog.ConstraintKind) {
	key := uniqueKey{name: name, kind: kind}
	if r.column != nil {
		descending := r.accept("desc")
		key.parts, key.collations = []catalog.IndexPart{{Column: r.column.Name, Descending: descending}}, []string{""}
		key.neverRowid = descending
	}
	list := r.group()
	if list.At(len(list) - 1).Is("autoincrement") {
		r.autoIncrement, list = true, list[:len(list)-1]
	}
	for item := range list.Items() {
		part, collation := r.indexPart(item)
		key.parts, key.collations = append(key.parts, part), append(key.collations, collation)
	}
	r.keys = append(r.keys, key)
}

func (r *tableReader) readReference(name string, columns []string) {
	key := catalog.ForeignKey{Name: name, Columns: columns, Target: relationNamed(r.next().Ident().Text)}
	key.TargetColumns = namesIn(r.group())
	for {
		switch {
		case r.accept("on", "delete"):
			key.OnDelete = r.readAction()
		case r.accept("on", "update"):
			key.OnUpdate = r.readAction()
		case r.accept("on", "insert"):
			r.readAction()
		case r.accept("match"):
			r.next()
		default:
			r.links.ForeignKeys = append(r.links.ForeignKeys, key)
			return
		}
	}
}

func (r *tableReader) readAction() catalog.Action {
	for _, action := range []catalog.Action{catalog.Cascade, catalog.Restrict, catalog.SetNull, catalog.SetDefault} {
		if r.accept(strings.Fields(string(action))...) {
			return action
		}
	}
	r.accept("no", "action")
	return catalog.NoAction
}

// setDeferrable applies to the latest foreign key, however far back that is.
func (r *tableReader) setDeferrable(deferrable bool) {
	deferred := r.accept("initially", "deferred")
	if keys := r.links.ForeignKeys; len(keys) > 0 {
		keys[len(keys)-1].Deferrable, keys[len(keys)-1].Deferred = deferrable, deferrable && deferred
	}
}

func namesIn(list sqltext.Tokens) (names []string) {
	for item := range list.Items() {
		names = append(names, item.At(0).Ident().Text)
	}
	return names
}
