package assist

import (
	"slices"
	"strings"
	"unicode/utf8"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/display"
	"schematree/explorer/sqlbind"
	"schematree/explorer/sqlscope"
	"schematree/metacache"
)

// maxCandidates is more than fit in any menu. Typing on narrows the rest down.
const maxCandidates = 200

// Kind is what a candidate is, for its icon.
type Kind uint8

// The kinds of candidate.
const (
	Column Kind = iota
	Alias
	Table
	View
	Routine
	Namespace
	Join
	Label
	Keyword
	BuiltIn
)

// Candidate is one way to finish a name.
type Candidate struct {
	Kind Kind
	// Name is what the typed letters matched, and SQL what replaces them.
	Name, SQL string
	// Label, Detail and Comment are safe to show.
	Label, Detail, Comment string
}

// Complete returns the best candidates in order, and whether there are more.
// Names that begin with what was typed come before those that only contain it, and the engine's own words last.
func (s *Schema) Complete(typing sqlscope.Typing, names *Names) (candidates []Candidate, more bool) {
	c := &completion{Schema: s, columns: s.binder().Resolver(), typing: typing, typed: strings.ToLower(typing.Typed), names: names, related: map[catalog.Ref]bool{}}
	qualifier := typing.Parts[:typing.Part]
	isLast := typing.Part == len(typing.Parts)-1
	if typing.Counterpart != nil {
		c.addLabels(typing.Counterpart)
	}
	switch {
	case typing.Parts == nil:
	case typing.Role == sqlscope.Table && len(qualifier) == 0:
		if isLast {
			c.addJoins()
			c.addCTEs()
			c.addEntries(c.currentNames().relations)
		}
		c.addNamespaces()
	case typing.Role == sqlscope.Table:
		c.addMembers(qualifier, func(list *nameList) []entry { return list.relations })
	case len(qualifier) == 0:
		c.addValues(isLast)
	default:
		if items := s.binder().ItemsNamed(typing.Scope, qualifier); len(items) > 0 {
			c.addColumns(items[0], nil)
		} else {
			c.addMembers(qualifier, func(list *nameList) []entry { return list.routines })
		}
	}
	candidates = slices.Concat(c.beginning, c.containing, c.builtIns())
	return candidates[:min(len(candidates), maxCandidates)], len(candidates) > maxCandidates
}

type completion struct {
	*Schema
	columns *sqlbind.Resolver
	typing  sqlscope.Typing
	typed   string
	names   *Names
	// related holds the tables already offered by their name alone.
	related map[catalog.Ref]bool
	// beginning and containing each hold at most one candidate too many.
	beginning, containing []Candidate
}

func (c *completion) isFull() bool {
	return len(c.beginning) > maxCandidates
}

// tier returns the list that a name belongs in, or nil if it does not match or there is no room.
func (c *completion) tier(folded string) *[]Candidate {
	switch {
	case c.isFull():
		return nil
	case strings.HasPrefix(folded, c.typed):
		return &c.beginning
	case len(c.beginning)+len(c.containing) <= maxCandidates && strings.Contains(folded, c.typed):
		return &c.containing
	default:
		return nil
	}
}

// offer adds a name if it matches. Only then is its candidate worked out.
func (c *completion) offer(name string, build func() Candidate) {
	if tier := c.tier(strings.ToLower(name)); tier != nil && name != "" {
		candidate := build()
		// The protocol cannot carry other bytes, and a changed name would be a wrong one.
		candidate.Name, candidate.Label = name, display.Line(candidate.SQL)
		if utf8.ValidString(candidate.SQL) {
			candidate.Comment = strings.Join(display.Lines(candidate.Comment), "\n")
			*tier = append(*tier, candidate)
		}
	}
}

// quote keeps the quotes that the user began with.
func (c *completion) quote(name string) string {
	if c.typing.Quote != "" {
		return c.Policy.AlwaysQuote(name)
	}
	return c.Policy.Quote(name)
}

func (c *completion) currentNames() *nameList {
	return c.names.of(c.Policy, c.Snapshot.Database(c.Database))
}

func (c *completion) addEntries(entries []entry) {
	for i := 0; i < len(entries) && !c.isFull(); i++ {
		if e := &entries[i]; c.tier(e.folded) != nil && !c.related[e.object.Ref] {
			c.addObject(e.object, e.bare)
		}
	}
}

func (c *completion) addObject(object *catalog.Object, bare bool) {
	ref := object.Ref
	c.offer(ref.Name, func() Candidate {
		candidate := Candidate{Kind: View, SQL: c.quote(ref.Name), Detail: c.kindOf(object), Comment: object.Comment}
		if !bare {
			candidate.SQL = c.Policy.Qualify(ref.Relation())
		}
		if ref.Kind.IsRoutine() {
			candidate.Kind, candidate.Detail = Routine, ref.Kind.Noun()+" "+display.Name(ref)
		} else if ref.Kind == catalog.Table {
			candidate.Kind = Table
		}
		return candidate
	})
}

func (c *completion) addCTEs() {
	for cte := range c.typing.Scope.CTEs() {
		name := c.Policy.Spelling(cte.Name.Ident())
		c.offer(name, func() Candidate { return Candidate{Kind: View, SQL: c.quote(name), Detail: cteNoun} })
	}
}

// addNamespaces offers what may stand before a table's name.
func (c *completion) addNamespaces() {
	switch db := c.Snapshot.Database(c.Database); {
	case c.Policy.Qualifier == catalog.ByDatabase:
		for _, db := range c.Snapshot.Databases {
			c.offer(db.Name, func() Candidate { return Candidate{Kind: Namespace, SQL: c.quote(db.Name), Detail: "database"} })
		}
	case c.Policy.Qualifier == catalog.BySchema && db != nil:
		c.addSchemas(db)
	}
}

func (c *completion) addSchemas(db *metacache.Database) {
	for _, schema := range db.Schemas {
		c.offer(schema.Name, func() Candidate {
			return Candidate{Kind: Namespace, SQL: c.quote(schema.Name), Detail: "schema", Comment: schema.Comment}
		})
	}
}

// addMembers offers what follows `schema.`, `database.` or `database.schema.`.
func (c *completion) addMembers(qualifier sqltext.Tokens, pick func(*nameList) []entry) {
	db, last := c.Snapshot.Database(c.Database), qualifier[len(qualifier)-1].Ident()
	var schema *metacache.Schema
	if len(qualifier) > 1 {
		db = c.Snapshot.ResolveDatabase(c.Policy, qualifier[0].Ident())
	}
	if db != nil && c.Policy.Qualifier != catalog.ByDatabase {
		schema = c.schemaIn(db, last)
	}
	if schema == nil && len(qualifier) == 1 {
		db = c.Snapshot.ResolveDatabase(c.Policy, last)
		if db != nil && c.Policy.Qualifier == catalog.ByDatabase {
			schema = db.CurrentSchema()
		} else if db != nil {
			c.addSchemas(db)
		}
	}
	if schema == nil {
		return
	}
	entries := pick(c.names.of(c.Policy, db))
	for i := 0; i < len(entries) && !c.isFull(); i++ {
		if e := &entries[i]; c.tier(e.folded) != nil && e.object.Ref.Schema == schema.Name {
			c.addObject(e.object, true)
		}
	}
}

// addValues offers what may begin an expression, the nearest first.
func (c *completion) addValues(isLast bool) {
	scope := c.typing.Scope
	if c.typing.Role == sqlscope.Value && isLast {
		c.addConditions()
		items := sqlbind.Unqualified(scope)
		uses := map[string]int{}
		for _, item := range items {
			for _, column := range c.columns.Of(item).Columns {
				uses[column.Name]++
			}
		}
		c.addResults(uses)
		for _, item := range items {
			c.addColumns(item, uses)
		}
	}
	for item := range scope.Visible() {
		name := c.Policy.Spelling(item.Name)
		if !item.Sibling && (!scope.ColumnsOnly || len(scope.FromItems) > 1) {
			c.offer(name, func() Candidate { return Candidate{Kind: Alias, SQL: c.quote(name), Detail: c.noun(item.FromItem)} })
		}
	}
	if scope.ColumnsOnly {
		return
	}
	if isLast {
		c.addEntries(c.currentNames().routines)
	}
	c.addNamespaces()
}

// addResults offers the names that a query gives its own columns, for ORDER BY.
func (c *completion) addResults(uses map[string]int) {
	if results := c.typing.Scope.Results; results != nil {
		for _, column := range c.columns.OfQuery(results).Columns {
			if uses[column.Name] == 0 {
				c.offer(column.Name, func() Candidate { return Candidate{Kind: Column, SQL: c.quote(column.Name), Detail: "result column"} })
			}
		}
	}
}

// addColumns offers a FROM item's columns. Those that several items use get their qualifier.
func (c *completion) addColumns(item *sqlscope.FromItem, uses map[string]int) {
	for _, column := range c.columns.Of(item).Columns {
		c.offer(column.Name, func() Candidate {
			candidate := Candidate{Kind: Column, SQL: c.quote(column.Name)}
			if uses[column.Name] > 1 && item.Name.Text != "" {
				candidate.SQL = c.qualifierOf(item) + "." + candidate.SQL
			}
			if column.Origin != nil {
				candidate.Detail = display.Line(strings.TrimPrefix(column.Origin.Type+" · "+column.Table.Ref.Name, " · "))
				candidate.Comment = column.Origin.Comment
			}
			return candidate
		})
	}
}

func (s *Schema) qualifierOf(item *sqlscope.FromItem) string {
	return s.Policy.Quote(s.Policy.Spelling(item.Name))
}

// noun says what an alias stands for.
func (s *Schema) noun(item *sqlscope.FromItem) string {
	switch object := s.relation(item.Table); {
	case object != nil:
		return display.QualifiedName(s.Policy, object.Ref)
	case item.CTE != nil:
		return cteNoun
	case item.Query != nil:
		return "subquery"
	default:
		return ""
	}
}
