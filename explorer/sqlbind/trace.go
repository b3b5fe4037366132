package sqlbind

import (
	"slices"

	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
)

// Trace is Find for a caller who must know how far to trust it. It returns the column that a dotted
// name means, or the two that USING joins. Unless isSure, the name may mean another, or one that is not known.
// hasField says that a further part follows the name.
func (r *Resolver) Trace(scope *sqlscope.Scope, parts sqltext.Tokens, hasField bool) (columns []Column, isSure bool) {
	qualifier, name := parts[:len(parts)-1], parts[len(parts)-1].Ident()
	switch {
	case hasField && len(r.ItemsNamed(scope, parts)) > 0:
		return nil, true
	case len(qualifier) > 0:
		return r.traceQualified(scope, parts)
	case scope.Left != nil:
		for _, item := range slices.Backward(slices.Concat(scope.Left, scope.FromItems)) {
			if column, found := r.FindIn(r.Of(item), name); found && len(columns) < 2 {
				columns = append(columns, column)
			}
		}
		return columns, true
	case scope.Results != nil:
		// ORDER BY prefers a result of that name, and GROUP BY a column.
		if result, found := r.FindIn(r.OfQuery(scope.Results), name); found {
			columns, isSure = r.Trace(&sqlscope.Scope{Parent: scope.Parent}, parts, hasField)
			return columns, len(columns) == 0 || isSure && columns[0].Origin == result.Origin
		}
	}
	return r.traceUnqualified(scope, parts)
}

func (r *Resolver) traceQualified(scope *sqlscope.Scope, parts sqltext.Tokens) (columns []Column, isSure bool) {
	items := r.ItemsNamed(scope, parts[:len(parts)-1])
	if len(items) == 0 {
		return nil, false
	}
	if column, found := r.Find(scope, parts); found {
		return []Column{column}, !items[0].Reshaped
	}
	// A table that is not in the catalog is none of the catalog's, but a variable may hold a row of any.
	item := items[0]
	return nil, r.Of(item).IsComplete || item.IsOwn || item.Table != nil && (!item.IsVariable || r.Relation(item.Table) != nil)
}

func (r *Resolver) traceUnqualified(scope *sqlscope.Scope, parts sqltext.Tokens) (columns []Column, isSure bool) {
	var unknown []*sqlscope.FromItem
	for item := range scope.Visible() {
		if item.Implicit {
			continue
		}
		set := r.Of(item.FromItem)
		if column, found := r.FindIn(set, parts[0].Ident()); found {
			// An item with unknown columns may hide this one from a nearer level. On the same level the name would be ambiguous.
			level := scope
			for !slices.Contains(level.FromItems, item.FromItem) {
				level = level.Parent
			}
			isNearer := func(other *sqlscope.FromItem) bool { return !slices.Contains(level.FromItems, other) }
			return []Column{column}, !item.Sibling && !slices.ContainsFunc(unknown, isNearer)
		}
		if !set.IsComplete && !item.Sibling {
			unknown = append(unknown, item.FromItem)
		}
	}
	return nil, true
}

// OfRow returns the fields of a value that is a row: a function's result, a FROM item, a variable or a column.
func (r *Resolver) OfRow(value sqlscope.Reference) ColumnSet {
	if value.Role == sqlscope.Call {
		return r.Of(&sqlscope.FromItem{Function: value.Parts})
	}
	if column, _ := r.Find(value.Scope, value.Parts); column.Origin != nil {
		if types := sqlscope.ReadType(r.Policy, column.Origin.Type).Types; len(types) > 0 {
			return r.Of(&sqlscope.FromItem{Table: types[0], IsVariable: true})
		}
	} else if items := r.ItemsNamed(value.Scope, value.Parts); len(items) > 0 {
		return r.Of(items[0])
	}
	return ColumnSet{}
}
