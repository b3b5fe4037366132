package sqlbind

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
)

// maxColumns is more than any engine lets one query return.
const maxColumns = 1 << 15

// Column is one column of a FROM item.
type Column struct {
	Name string
	// Origin is the catalog's column whose values it has, in the given table. It may be nil.
	Origin *catalog.Column
	Table  *catalog.Object
}

// ColumnSet is the columns of a FROM item.
type ColumnSet struct {
	Columns []Column
	// IsComplete says that there are certainly no others.
	IsComplete bool
}

// Resolver works out the columns of the FROM items of one statement, each once.
type Resolver struct {
	*Binder
	items   map[*sqlscope.FromItem]ColumnSet
	queries map[*sqlscope.Query]ColumnSet
	// Own is the table that a sqlscope.Definition belongs to, if any.
	Own *catalog.Object
	// IsInDoubt, if set, marks tables that may not be what the catalog says.
	IsInDoubt func(table sqltext.Tokens, object *catalog.Object) bool
}

// Resolver returns one for a new statement.
func (b *Binder) Resolver() *Resolver {
	return &Resolver{Binder: b, items: map[*sqlscope.FromItem]ColumnSet{}, queries: map[*sqlscope.Query]ColumnSet{}}
}

// Of returns the columns of a FROM item.
func (r *Resolver) Of(item *sqlscope.FromItem) ColumnSet {
	result, known := r.items[item]
	if known {
		return result
	}
	if item.Query != nil {
		result = r.OfQuery(item.Query)
	} else if object := r.rowsOf(item); object != nil {
		result = r.ofTable(object)
		result.IsComplete = result.IsComplete && item.Function == nil && (r.IsInDoubt == nil || !r.IsInDoubt(item.Table, object))
	}
	result = r.renamed(result, item.Renames)
	result.IsComplete = result.IsComplete && !item.Reshaped
	r.items[item] = result
	return result
}

// rowsOf returns the table, view or composite type whose rows an item holds, or nil.
func (r *Resolver) rowsOf(item *sqlscope.FromItem) *catalog.Object {
	switch {
	case item.IsOwn:
		return r.Own
	case item.IsVariable:
		return r.rowType(item.Table)
	case item.Function == nil:
		return r.Relation(item.Table)
	}
	found, _ := r.Objects(item.Function)
	if len(found) != 1 {
		return nil
	}
	if details, _ := r.Snapshot.Details(found[0].Ref); details != nil {
		if types := sqlscope.ReadType(r.Policy, details.Returns).Types; len(types) > 0 {
			return r.rowType(types[0])
		}
	}
	return nil
}

func (r *Resolver) rowType(name sqltext.Tokens) *catalog.Object {
	found, _ := r.Objects(name)
	if i := slices.IndexFunc(found, func(o *catalog.Object) bool { return o.Ref.Kind.IsRelation() || o.Ref.Kind == catalog.Type }); i >= 0 {
		return found[i]
	}
	return nil
}

func (r *Resolver) ofTable(object *catalog.Object) ColumnSet {
	details, _ := r.Snapshot.Details(object.Ref)
	if details == nil {
		if r.Undescribed != nil {
			r.Undescribed(object.Ref)
		}
		return ColumnSet{}
	}
	columns := make([]Column, len(details.Columns))
	for i := range details.Columns {
		columns[i] = Column{details.Columns[i].Name, &details.Columns[i], object}
	}
	return ColumnSet{columns, !mayHideColumns(object.Ref.Kind) && !details.IsPartial() && len(columns) > 0}
}

// mayHideColumns holds for virtual tables, and for any kind that no real engine has yet.
func mayHideColumns(kind catalog.Kind) bool {
	return kind == catalog.VirtualTable || !slices.Contains(catalog.ShippedKinds(), kind)
}

// OfQuery returns the columns of a query's result.
func (r *Resolver) OfQuery(query *sqlscope.Query) ColumnSet {
	result, known := r.queries[query]
	if known {
		return result
	}
	// A recursive query sees this much of itself meanwhile.
	r.queries[query] = r.renamed(ColumnSet{}, query.Renames)
	result.IsComplete = !query.Open
	seen := map[string]bool{}
	for _, output := range query.Outputs {
		part := r.OfOutput(output, query.Scope)
		result.IsComplete = result.IsComplete && part.IsComplete
		for _, column := range part.Columns {
			// Some engines number a repeated name.
			if key := catalog.Lower(column.Name); key != "" && seen[key] || len(result.Columns) == maxColumns {
				result.IsComplete = false
			} else {
				seen[key], result.Columns = true, append(result.Columns, column)
			}
		}
	}
	result = r.renamed(result, query.Renames)
	r.queries[query] = result
	return result
}

// OfOutput returns the columns of one item of a select list.
func (r *Resolver) OfOutput(output sqlscope.Output, scope *sqlscope.Scope) ColumnSet {
	if !output.Star {
		found, _ := r.Find(scope, output.Column)
		found.Name = r.Policy.Spelling(output.Name)
		return ColumnSet{[]Column{found}, found.Name != ""}
	}
	items := scope.FromItems
	if output.Column != nil {
		items = r.ItemsNamed(scope, output.Column)
		items = items[:min(1, len(items))]
	}
	result := ColumnSet{IsComplete: len(items) > 0}
	for _, item := range items {
		part := r.Of(item)
		result = ColumnSet{append(result.Columns, part.Columns...), result.IsComplete && part.IsComplete}
	}
	return result
}

// renamed gives the first columns other names.
func (r *Resolver) renamed(before ColumnSet, names sqltext.Tokens) ColumnSet {
	if len(names) == 0 {
		return before
	}
	columns := make([]Column, max(len(names), len(before.Columns)))
	copy(columns, before.Columns)
	for i, name := range names {
		if !before.IsComplete {
			// Which column stands at which place is not certain.
			columns[i] = Column{}
		}
		columns[i].Name = r.Policy.Spelling(name.Ident())
	}
	return ColumnSet{columns, before.IsComplete}
}

// Find returns the column that a dotted name means.
func (r *Resolver) Find(scope *sqlscope.Scope, parts sqltext.Tokens) (Column, bool) {
	if len(parts) == 0 {
		return Column{}, false
	}
	qualifier, name := parts[:len(parts)-1], parts[len(parts)-1].Ident()
	var items []*sqlscope.FromItem
	if len(qualifier) > 0 {
		items = r.ItemsNamed(scope, qualifier)
	} else {
		items = Unqualified(scope)
	}
	for _, item := range items {
		if found, ok := r.FindIn(r.Of(item), name); ok {
			return found, true
		}
	}
	return Column{}, false
}

// FindIn returns the column of a set that a name means.
func (r *Resolver) FindIn(set ColumnSet, name catalog.Ident) (Column, bool) {
	if i := slices.IndexFunc(set.Columns, func(c Column) bool { return r.IsColumn(name, c.Name) }); i >= 0 {
		return set.Columns[i], true
	}
	return Column{}, false
}

// Unqualified returns the FROM items whose columns need no qualifier, the nearest first.
func Unqualified(scope *sqlscope.Scope) []*sqlscope.FromItem {
	var items []*sqlscope.FromItem
	for item := range scope.Visible() {
		if !item.Sibling && !item.Implicit {
			items = append(items, item.FromItem)
		}
	}
	return items
}
