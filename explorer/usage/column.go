package usage

import (
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlbind"
	"schematree/explorer/sqlscope"
)

// ofColumn finds where the text names the target's column, or takes it with the others.
func (r *reading) ofColumn() (mentions []mention) {
	var doubtful []mention
	for i, token := range r.Tokens {
		if offset, found := r.inString(token, r.target.column); found {
			doubtful = append(doubtful, r.inDynamicSQL(token, offset)...)
		}
		if !token.IsName() || !r.binder.IsColumn(token.Ident(), r.target.column) || r.isArgumentName(i) {
			continue
		}
		name, isKnown := r.references[token.Start]
		field, isField := r.field(i)
		switch {
		case isField:
			if r.isTargetColumn(field) {
				mentions = append(mentions, mention{offset: token.Start})
			}
		case !isKnown && r.isLeftOver(i) && !r.isAliasOrType(token) && !r.Tokens.At(i+1).Is("."):
			doubtful = append(doubtful, mention{offset: token.Start, isDoubtful: true})
		case isKnown && name.Role == sqlscope.Value:
			columns, isSure := r.resolver.Trace(name.Scope, name.Parts[:name.Part+1], name.Part < len(name.Parts)-1)
			m := mention{offset: token.Start, isDoubtful: !isSure, isAssigned: name.Scope.IsAssigned, mayBeString: len(name.Parts) == 1 && token.Text[0] == '"'}
			// Engines differ in whether a variable or a column wins.
			m.isDoubtful = m.isDoubtful || len(name.Parts) == 1 && !name.Scope.ColumnsOnly && r.isDeclared(token)
			if slices.ContainsFunc(columns, r.isTargetColumn) {
				mentions = append(mentions, m)
			} else if len(columns) == 0 && !isSure {
				doubtful = append(doubtful, m)
			}
		}
	}
	if len(doubtful) > 0 && r.reachesTable() {
		mentions = append(mentions, doubtful...)
	}
	return slices.Concat(mentions, r.ofStars(), r.ofUnnamed(), r.besideColumn())
}

// field returns the column that token i selects from a row, as in (name).column or (f()).column, if that can be told.
func (r *reading) field(i int) (column sqlbind.Column, found bool) {
	if !r.Tokens.At(i-1).Is(".") || !r.Tokens.At(i-2).Is(")") {
		return column, false
	}
	open := i - 3
	for open >= 0 && (!r.Tokens[open].Is("(") || open+1+r.Tokens.From(open+1).Index(")") != i-2) {
		open--
	}
	row, isKnown := r.references[r.Tokens.At(open+1).Start]
	if !isKnown {
		return column, false
	}
	rest := r.Tokens[:i-2].From(open + 2*len(row.Parts))
	if row.Role == sqlscope.Call {
		_, rest = rest.Group()
	}
	if len(rest) > 0 {
		return column, false
	}
	return r.resolver.FindIn(r.resolver.OfRow(row.Reference), r.Tokens[i].Ident())
}

func (r *reading) isTargetColumn(column sqlbind.Column) bool {
	return column.Origin != nil && r.isTarget(column.Table) && column.Origin.Name == r.target.column
}

func (r *reading) isAliasOrType(token sqltext.Token) bool {
	return slices.ContainsFunc(r.Types, func(name sqltext.Tokens) bool { return slices.Contains(name, token) }) ||
		slices.ContainsFunc(r.References, func(reference sqlscope.Reference) bool {
			item := reference.FromItem
			return item != nil && (r.binder.Same(item.Name, token.Ident()) || slices.Contains(item.Renames, token) ||
				item.CTE != nil && slices.Contains(item.Query.Renames, token))
		})
}

// inDynamicSQL looks closer at a string that has the column's name at an offset. It may be
// only a piece of a statement, so no more is ruled out than the names of other things.
func (r *reading) inDynamicSQL(quoted sqltext.Token, offset int) []mention {
	text, start := quoted.Inside()
	inner := r.reading(r.owner, r.part, sqlscope.ReadStatement(r.Policy, text), r.target)
	inner.IsQuoted, inner.SearchPath = true, r.SearchPath
	if len(inner.References) == 0 {
		return []mention{{offset: offset, isDoubtful: true}}
	}
	for _, token := range inner.Tokens {
		at, isMention := inner.inString(token, r.target.column)
		if token.IsName() && r.binder.IsColumn(token.Ident(), r.target.column) {
			name, isKnown := inner.references[token.Start]
			at, isMention = token.Start, !isKnown && !inner.isAliasOrType(token) && inner.isLeftOver(slices.Index(inner.Tokens, token))
			if isKnown && name.Role == sqlscope.Value && name.Part == len(name.Parts)-1 {
				columns, _ := inner.resolver.Trace(name.Scope, name.Parts, false)
				isMention = len(columns) == 0 || slices.ContainsFunc(columns, r.isTargetColumn)
			}
		}
		if isMention {
			return []mention{{offset: start + at, isDoubtful: true}}
		}
	}
	return nil
}

// reachesTable reports whether the text may see rows of the column's table, rather than only have its name in a comment or as a column's.
func (r *reading) reachesTable() bool {
	table := r.target.refs[0]
	if r.isTarget(r.resolver.Own) {
		return true
	}
	whole := *r
	whole.target = &target{refs: r.target.refs}
	return len(whole.ofObject("")) > 0 || slices.ContainsFunc(r.References, func(reference sqlscope.Reference) bool {
		if reference.Role == sqlscope.Value {
			return false
		}
		found, _ := r.binder.Objects(reference.Parts)
		return slices.ContainsFunc(found, func(o *catalog.Object) bool { return r.yieldsRowsOf(r.details(o.Ref), table) })
	})
}

// ofStars finds where the column is one of several that are taken by their place.
func (r *reading) ofStars() (mentions []mention) {
	for _, query := range r.Queries {
		for _, output := range query.Outputs {
			if !output.Star || query.IsTakenByName || !slices.ContainsFunc(r.resolver.OfOutput(output, query.Scope).Columns, r.isTargetColumn) {
				continue
			}
			passes := r.part.role == dialects.InQuery && r.details(r.owner).Column(r.target.column) != nil
			mentions = append(mentions, mention{offset: max(output.Start, 0), isDoubtful: true, passesColumn: passes})
		}
	}
	return mentions
}

// ofUnnamed finds the values that have the column without its name: an alias that its place gives it, as in
// FROM orders o(a, b), or a whole row, as in to_jsonb(o).
func (r *reading) ofUnnamed() (mentions []mention) {
	hasAliases := slices.ContainsFunc(r.References, func(reference sqlscope.Reference) bool {
		return reference.FromItem != nil && len(reference.FromItem.Renames) > 0
	})
	for _, value := range r.References {
		if value.Role != sqlscope.Value || len(value.Parts) == 0 {
			continue
		}
		name := value.Parts[len(value.Parts)-1]
		if hasAliases && !r.binder.IsColumn(name.Ident(), r.target.column) {
			if columns, isSure := r.resolver.Trace(value.Scope, value.Parts, false); slices.ContainsFunc(columns, r.isTargetColumn) {
				// In a text that is read anew, the alias passes to the next column.
				mentions = append(mentions, mention{offset: name.Start, isDoubtful: !isSure || !r.isPrinted()})
			}
		}
		if r.isWholeRow(value) && slices.ContainsFunc(r.resolver.OfRow(value).Columns, r.isTargetColumn) {
			mentions = append(mentions, mention{offset: name.Start, isDoubtful: true})
		}
	}
	return mentions
}

// isWholeRow reports whether a value is an item of a FROM clause, with no field selected. NEW and variables do not count.
func (r *reading) isWholeRow(value sqlscope.Reference) bool {
	items := r.binder.ItemsNamed(value.Scope, value.Parts)
	if len(items) == 0 || items[0].IsOwn || items[0].IsVariable {
		return false
	}
	isSelected := func(query *sqlscope.Query) bool {
		return slices.ContainsFunc(query.Outputs, func(o sqlscope.Output) bool { return o.Star && slices.Equal(o.Column, value.Parts) })
	}
	if slices.ContainsFunc(r.Queries, isSelected) {
		return false // ofStars knows whether the columns are taken.
	}
	rest := r.Tokens.From(slices.Index(r.Tokens, value.Parts[len(value.Parts)-1]) + 1)
	if rest.At(0).Is(".") && rest.At(1).Is("*") {
		rest = rest.From(2)
	}
	return !rest.At(0).Is(")") || !rest.At(1).Is(".")
}

// besideColumn finds where a trigger names the column's table, which is enough for some engines to refuse.
func (r *reading) besideColumn() (mentions []mention) {
	for _, reference := range r.References {
		if r.part.kind == catalog.PartTrigger && reference.Role == sqlscope.Table && r.isTarget(r.binder.Relation(reference.FromItem.Table)) {
			mentions = append(mentions, mention{offset: reference.Parts[0].Start, isBeside: true})
		}
	}
	return mentions
}

// ownColumns lists the columns of the target's table that a check or an index of that table names.
func (r *reading) ownColumns() (names []string) {
	if r.part.role != dialects.InCheck && r.part.role != dialects.InIndex || !r.isTarget(r.resolver.Own) {
		return nil
	}
	for _, reference := range r.References {
		if column, found := r.resolver.Find(reference.Scope, reference.Parts); found && reference.Role == sqlscope.Value {
			names = append(names, column.Name)
		}
	}
	return names
}
