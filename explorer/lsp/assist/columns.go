package assist

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/lsp/sqlscope"
)

// maxColumns is more than any engine lets one query return.
const maxColumns = 1 << 15

// column is one column of a source.
type column struct {
	name string
	// origin is the catalog's column whose values it has, in the given table. It may be nil.
	origin *catalog.Column
	table  *catalog.Object
}

// shape is the columns of a source.
type shape struct {
	columns []column
	// closed says that there are certainly no others.
	closed bool
}

// shapes works out the columns of the sources of one statement, each once.
type shapes struct {
	*Schema
	sources map[*sqlscope.FromItem]shape
	queries map[*sqlscope.Query]shape
	// isInDoubt, if set, marks tables that may not be what the catalog says.
	isInDoubt func(table sqltext.Tokens, object *catalog.Object) bool
}

func (s *Schema) shapes() *shapes {
	return &shapes{Schema: s, sources: map[*sqlscope.FromItem]shape{}, queries: map[*sqlscope.Query]shape{}}
}

func (s *shapes) of(source *sqlscope.FromItem) shape {
	result, known := s.sources[source]
	if known {
		return result
	}
	if source.Query != nil {
		result = s.ofQuery(source.Query)
	} else if object := s.relation(source.Table); object != nil {
		result = s.ofTable(object)
		result.closed = result.closed && (s.isInDoubt == nil || !s.isInDoubt(source.Table, object))
	}
	result = s.renamed(result, source.Renames)
	result.closed = result.closed && !source.Reshaped
	s.sources[source] = result
	return result
}

func (s *shapes) ofTable(object *catalog.Object) shape {
	details, _ := s.Snapshot.Details(object.Ref)
	if details == nil {
		s.Undescribed = append(s.Undescribed, object.Ref)
		return shape{}
	}
	columns := make([]column, len(details.Columns))
	for i := range details.Columns {
		columns[i] = column{details.Columns[i].Name, &details.Columns[i], object}
	}
	// Other kinds, such as virtual tables, may have hidden columns.
	isPlain := slices.Contains([]catalog.Kind{catalog.Table, catalog.View, catalog.MaterializedView, catalog.ForeignTable}, object.Ref.Kind)
	return shape{columns, isPlain && !details.IsPartial() && len(columns) > 0}
}

func (s *shapes) ofQuery(query *sqlscope.Query) shape {
	result, known := s.queries[query]
	if known {
		return result
	}
	// A recursive query sees this much of itself meanwhile.
	s.queries[query] = s.renamed(shape{}, query.Renames)
	result.closed = !query.Open
	seen := map[string]bool{}
	for _, output := range query.Outputs {
		part := s.ofOutput(output, query.Scope)
		result.closed = result.closed && part.closed
		for _, column := range part.columns {
			// Some engines number a repeated name.
			if key := catalog.Lower(column.name); key != "" && seen[key] || len(result.columns) == maxColumns {
				result.closed = false
			} else {
				seen[key], result.columns = true, append(result.columns, column)
			}
		}
	}
	result = s.renamed(result, query.Renames)
	s.queries[query] = result
	return result
}

func (s *shapes) ofOutput(output sqlscope.Output, scope *sqlscope.Scope) shape {
	if !output.Star {
		found, _ := s.find(scope, output.Column)
		found.name = s.Policy.Spelling(output.Name)
		return shape{[]column{found}, found.name != ""}
	}
	sources := scope.Sources
	if output.Column != nil {
		sources = s.sourcesNamed(scope, output.Column)
		sources = sources[:min(1, len(sources))]
	}
	result := shape{closed: len(sources) > 0}
	for _, source := range sources {
		part := s.of(source)
		result = shape{append(result.columns, part.columns...), result.closed && part.closed}
	}
	return result
}

// renamed gives the first columns other names.
func (s *shapes) renamed(before shape, names sqltext.Tokens) shape {
	if len(names) == 0 {
		return before
	}
	columns := make([]column, max(len(names), len(before.columns)))
	copy(columns, before.columns)
	for i, name := range names {
		if !before.closed {
			// Which column stands at which place is not certain.
			columns[i] = column{}
		}
		columns[i].name = s.Policy.Spelling(name.Ident())
	}
	return shape{columns, before.closed}
}

// find returns the column that a dotted name means.
func (s *shapes) find(scope *sqlscope.Scope, parts sqltext.Tokens) (column, bool) {
	if len(parts) == 0 {
		return column{}, false
	}
	qualifier, name := parts[:len(parts)-1], parts[len(parts)-1].Ident()
	var sources []*sqlscope.FromItem
	if len(qualifier) > 0 {
		sources = s.sourcesNamed(scope, qualifier)
	} else {
		sources = unqualified(scope)
	}
	for _, source := range sources {
		if found, ok := s.findIn(s.of(source), name); ok {
			return found, true
		}
	}
	return column{}, false
}

func (s *shapes) findIn(shape shape, name catalog.Ident) (column, bool) {
	if i := slices.IndexFunc(shape.columns, func(c column) bool { return s.isColumn(name, c.name) }); i >= 0 {
		return shape.columns[i], true
	}
	return column{}, false
}

// unqualified returns the sources whose columns need no qualifier, the nearest first.
func unqualified(scope *sqlscope.Scope) []*sqlscope.FromItem {
	var sources []*sqlscope.FromItem
	for source := range scope.Visible() {
		if !source.Sibling && !source.Implicit {
			sources = append(sources, source.FromItem)
		}
	}
	return sources
}
