// Package sqlscope finds the names in SQL text and what each of them can see.
// It needs no catalog, and accepts any text, however unfinished.
package sqlscope

import (
	"iter"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// Statement is what one statement says about names.
type Statement struct {
	References []Reference
	// Understood is false where a reference may have been misread, as in
	// unfinished text, a template or a routine.
	Understood bool
	// Defines holds the names that the statement may create, change or drop.
	Defines []catalog.Ident
	// ChangesResolution says that names may mean something else after the statement, as after USE or SET search_path.
	ChangesResolution bool
	// Invokes holds the routines that the statement runs for their effect.
	Invokes []sqltext.Tokens
}

// Role is what a name stands for, going by its place.
type Role uint8

// The roles.
const (
	// Value is a column, or whatever else an expression may name.
	Value Role = iota
	Table
	Call
)

// Reference is one dotted name.
type Reference struct {
	// Parts are the names between the dots.
	Parts sqltext.Tokens
	Role  Role
	Scope *Scope
	// FromItem is what a Table reference adds to its scope.
	FromItem *FromItem
	// Condition is set on a Value that begins the ON clause of this item.
	Condition *FromItem
	// Arguments is how many a Call has.
	Arguments int
	// IsTarget marks a name that can only be a column which the statement writes to.
	IsTarget bool
	// Doubtful marks a name that may be right although the catalog lacks it.
	Doubtful bool
}

// FromItem is one item of a FROM clause, or the target of a statement. With
// neither Table nor Query, nothing is known of its columns.
type FromItem struct {
	// Name is how columns are qualified: the alias, or else the table's own name.
	Name    catalog.Ident
	Aliased bool
	// Table is the dotted name of a relation in the catalog.
	Table sqltext.Tokens
	// Function is the dotted name of a function that returns the rows.
	Function sqltext.Tokens
	// IsOwn stands for the table that a Definition belongs to, as NEW does.
	IsOwn bool
	// IsVariable marks a routine's variable, whose Table is its type.
	IsVariable bool
	// Query is a subquery, or the body of a common table expression.
	Query *Query
	// CTE is set where the item names a common table expression.
	CTE *CTE
	// Renames are the names given to the first columns.
	Renames sqltext.Tokens
	// Reshaped items may have other columns than those of their Table or Query.
	Reshaped bool
	// Implicit items, such as excluded, are only reached by name.
	Implicit bool
	// Joined items follow JOIN. One AwaitsCondition if it needs one, and has no alias yet.
	Joined, AwaitsCondition bool
}

// Query is the result of a SELECT, or of a RETURNING clause.
type Query struct {
	Outputs []Output
	// Renames are the names that a common table expression gives to the first columns.
	Renames sqltext.Tokens
	// Open queries may have columns that Outputs does not name.
	Open  bool
	Scope *Scope
	// IsTakenByName says that whatever uses the result asks for its columns by name, so their number does not matter.
	IsTakenByName bool

	isCompound bool
}

func takeByName(query *Query) {
	if query != nil {
		query.IsTakenByName = !query.isCompound
	}
}

// Output is one item of a select list. An expression without a name is the zero Output.
type Output struct {
	Name catalog.Ident
	// Column is the dotted name that the item consists of, or that qualifies its star.
	Column sqltext.Tokens
	Star   bool
	// Start is the offset of the item, or of what stands for a star.
	Start int
}

// CTE is a common table expression.
type CTE struct {
	Name  sqltext.Token
	Query *Query
	// visible is false until the parser has passed the definition.
	visible bool
}

// Scope is the names that one level of a query brings into view.
type Scope struct {
	Parent    *Scope
	FromItems []*FromItem
	// Results is the query whose output names may be used, as in ORDER BY.
	Results *Query
	// ColumnsOnly marks a place for a column's name alone, such as the left of an assignment.
	ColumnsOnly bool
	// IsAssigned marks the columns that a statement writes to.
	IsAssigned bool
	// Left holds the items before a JOIN whose USING list this is.
	Left []*FromItem

	ctes     []*CTE
	cteByKey map[string]*CTE
	// within is the derived table whose body this scope encloses.
	within  *FromItem
	lateral bool
}

// VisibleItem is a FROM item as seen from a scope.
type VisibleItem struct {
	*FromItem
	// Sibling marks a FROM item beside the derived table that holds the scope,
	// which only some engines let it see without LATERAL.
	Sibling bool
}

// Visible yields every item that s may see, the nearest first.
func (s *Scope) Visible() iter.Seq[VisibleItem] {
	return func(yield func(VisibleItem) bool) {
		for below, at := (&Scope{}), s; at != nil; below, at = at, at.Parent {
			for _, item := range at.FromItems {
				if item != below.within && !yield(VisibleItem{item, below.within != nil && !below.lateral}) {
					return
				}
			}
		}
	}
}

// CTEs yields the common table expressions around s, the nearest first.
func (s *Scope) CTEs() iter.Seq[*CTE] {
	return func(yield func(*CTE) bool) {
		for at := s; at != nil; at = at.Parent {
			for _, cte := range at.ctes {
				if !yield(cte) {
					return
				}
			}
		}
	}
}
