package assist

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/lsp/sqlscope"
)

// maxColumns is more than any engine lets one query return.
const maxColumns = 1 << 15

// column is one column of a FROM item.
type column struct {
	name string
	// origin is the catalog's column whose values it has, in the given table. It may be nil.
	origin *catalog.Column
	table  *catalog.Object
}

// columnSet is the columns of a FROM item.
type columnSet struct {
	columns []column
	// isComplete says that there are certainly no others.
	isComplete bool
}

// columnResolver works out the columns of the FROM items of one statement, each once.
type columnResolver struct {
	*Schema
	items   map[*sqlscope.FromItem]columnSet
	queries map[*sqlscope.Query]columnSet
	// isInDoubt, if set, marks tables that may not be what the catalog says.
	isInDoubt func(table sqltext.Tokens, object *catalog.Object) bool
}

func (s *Schema) columnResolver() *columnResolver {
	return &columnResolver{Schema: s, items: map[*sqlscope.FromItem]columnSet{}, queries: map[*sqlscope.Query]columnSet{}}
}

func (s *columnResolver) of(item *sqlscope.FromItem) columnSet {
	result, known := s.items[item]
	if known {
		return result
	}
	if item.Query != nil {
		result = s.ofQuery(item.Query)
	} else if object := s.relation(item.Table); object != nil {
		result = s.ofTable(object)
		result.isComplete = result.isComplete && (s.isInDoubt == nil || !s.isInDoubt(item.Table, object))
	}
	result = s.renamed(result, item.Renames)
	result.isComplete = result.isComplete && !item.Reshaped
	s.items[item] = result
	return result
}

func (s *columnResolver) ofTable(object *catalog.Object) columnSet {
	details, _ := s.Snapshot.Details(object.Ref)
	if details == nil {
		s.Undescribed = append(s.Undescribed, object.Ref)
		return columnSet{}
	}
	columns := make([]column, len(details.Columns))
	for i := range details.Columns {
		columns[i] = column{details.Columns[i].Name, &details.Columns[i], object}
	}
	return columnSet{columns, !mayHideColumns(object.Ref.Kind) && !details.IsPartial() && len(columns) > 0}
}

// mayHideColumns holds for virtual tables, and for any kind that no real engine has yet.
func mayHideColumns(kind catalog.Kind) bool {
	return kind == catalog.VirtualTable || !slices.Contains(catalog.ShippedKinds(), kind)
}

func (s *columnResolver) ofQuery(query *sqlscope.Query) columnSet {
	result, known := s.queries[query]
	if known {
		return result
	}
	// A recursive query sees this much of itself meanwhile.
	s.queries[query] = s.renamed(columnSet{}, query.Renames)
	result.isComplete = !query.Open
	seen := map[string]bool{}
	for _, output := range query.Outputs {
		part := s.ofOutput(output, query.Scope)
		result.isComplete = result.isComplete && part.isComplete
		for _, column := range part.columns {
			// Some engines number a repeated name.
			if key := catalog.Lower(column.name); key != "" && seen[key] || len(result.columns) == maxColumns {
				result.isComplete = false
			} else {
				seen[key], result.columns = true, append(result.columns, column)
			}
		}
	}
	result = s.renamed(result, query.Renames)
	s.queries[query] = result
	return result
}

func (s *columnResolver) ofOutput(output sqlscope.Output, scope *sqlscope.Scope) columnSet {
	if !output.Star {
		found, _ := s.find(scope, output.Column)
		found.name = s.Policy.Spelling(output.Name)
		return columnSet{[]column{found}, found.name != ""}
	}
	items := scope.FromItems
	if output.Column != nil {
		items = s.itemsNamed(scope, output.Column)
		items = items[:min(1, len(items))]
	}
	result := columnSet{isComplete: len(items) > 0}
	for _, item := range items {
		part := s.of(item)
		result = columnSet{append(result.columns, part.columns...), result.isComplete && part.isComplete}
	}
	return result
}

// renamed gives the first columns other names.
func (s *columnResolver) renamed(before columnSet, names sqltext.Tokens) columnSet {
	if len(names) == 0 {
		return before
	}
	columns := make([]column, max(len(names), len(before.columns)))
	copy(columns, before.columns)
	for i, name := range names {
		if !before.isComplete {
			// Which column stands at which place is not certain.
			columns[i] = column{}
		}
		columns[i].name = s.Policy.Spelling(name.Ident())
	}
	return columnSet{columns, before.isComplete}
}

// find returns the column that a dotted name means.
func (s *columnResolver) find(scope *sqlscope.Scope, parts sqltext.Tokens) (column, bool) {
	if len(parts) == 0 {
		return column{}, false
	}
	qualifier, name := parts[:len(parts)-1], parts[len(parts)-1].Ident()
	var items []*sqlscope.FromItem
	if len(qualifier) > 0 {
		items = s.itemsNamed(scope, qualifier)
	} else {
		items = unqualified(scope)
	}
	for _, item := range items {
		if found, ok := s.findIn(s.of(item), name); ok {
			return found, true
		}
	}
	return column{}, false
}

func (s *columnResolver) findIn(set columnSet, name catalog.Ident) (column, bool) {
	if i := slices.IndexFunc(set.columns, func(c column) bool { return s.isColumn(name, c.name) }); i >= 0 {
		return set.columns[i], true
	}
	return column{}, false
}

// unqualified returns the FROM items whose columns need no qualifier, the nearest first.
func unqualified(scope *sqlscope.Scope) []*sqlscope.FromItem {
	var items []*sqlscope.FromItem
	for item := range scope.Visible() {
		if !item.Sibling && !item.Implicit {
			items = append(items, item.FromItem)
		}
	}
	return items
}
