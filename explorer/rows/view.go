package rows

import (
	"fmt"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// View is which rows of a table show, and in what order.
type View struct {
	*Table
	Filters []Filter
	// Sort, unless empty, is the column that goes before the key. Its NULLs come last in either direction.
	Sort       string
	Descending bool
}

// With returns the view with one more filter.
func (v View) With(filter Filter) View {
	v.Filters = append(slices.Clip(v.Filters), filter)
	return v
}

// SortedBy returns the view in a column's order, or in the reverse if that is its order already.
func (v View) SortedBy(column string) View {
	v.Sort, v.Descending = column, column == v.Sort && !v.Descending
	return v
}

// IsOneRow reports whether the filters give a value for each column of a unique key.
func (v View) IsOneRow() bool {
	isOpen := func(column string) bool {
		return !slices.ContainsFunc(v.Filters, func(f Filter) bool { return f.Column.Name == column && f.Operator == dialects.Equal })
	}
	return slices.ContainsFunc(v.uniqueKeys(), func(key []string) bool { return !slices.ContainsFunc(key, isOpen) })
}

// Scan says why reading the view may go through all of a large table. It is empty if it will not.
func (v View) Scan() string {
	if !v.isLarge() {
		return ""
	}
	var filtered []string
	isNarrowed := false
	for _, f := range v.Filters {
		isIndexed := v.isIndexed(f.Column.Name, f.Operator)
		if isIndexed && f.Operator == dialects.Equal {
			return ""
		}
		isNarrowed = isNarrowed || isIndexed
		if !slices.Contains(filtered, f.Column.Name) {
			filtered = append(filtered, f.Column.Name)
		}
	}
	var need string
	switch {
	case len(filtered) > 0 && !isNarrowed:
		need = "the filter on " + display.List(filtered)
	case v.Sort != "" && !v.isIndexed(v.Sort, dialects.Greater):
		need = "the order of " + display.Line(v.Sort)
	default:
		return ""
	}
	return fmt.Sprintf("No index serves %s, so the engine may read all of %s: %s.", need, display.Name(v.Ref), display.Size(v.Size))
}

// exact is the columns whose values must be had exactly: those that pages start from, and both ends of keys.
func (v View) exact() (columns []catalog.Column) {
	wanted := v.key()
	if v.Sort != "" {
		wanted = append(wanted, v.columnsNamed([]string{v.Sort})...)
	}
	for _, link := range slices.Concat(v.References, v.ReferencedBy) {
		wanted = append(wanted, v.columnsNamed(link.Here)...)
	}
	for _, column := range wanted {
		if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// valuesOf returns a row's exact values in some columns.
func (v View) valuesOf(row Row, columns []catalog.Column) (values []dialects.Value, err error) {
	exact := v.exact()
	for _, column := range columns {
		value := row.Keys[slices.Index(exact, column)]
		if value.Form == dialects.TooLong {
			return nil, fmt.Errorf("this row's %s is too long to look rows up by: the limit is %d characters", display.Line(column.Name), dialects.KeyWidth)
		}
		values = append(values, value)
	}
	return values, nil
}

// IsNullIn reports whether a row has NULL in any column at its end of a link, and so is linked to nothing.
func (v View) IsNullIn(row Row, link Link) bool {
	return slices.ContainsFunc(v.columnsNamed(link.Here), func(c catalog.Column) bool { return row.Cells[v.ColumnIndex(c.Name)].Null })
}

// Follow returns the view of the rows at the other end of a link from one row.
func (v View) Follow(row Row, link Link, target *Table) (View, error) {
	here, there := v.columnsNamed(link.Here), target.columnsNamed(link.There)
	switch {
	case len(here) == 0 || len(here) != len(there):
		return View{}, fmt.Errorf("the key to %s names columns that are not there", display.Name(target.Ref))
	case v.IsNullIn(row, link):
		return View{}, fmt.Errorf("a key with a NULL leads to no row of %s", display.Name(target.Ref))
	}
	values, err := v.valuesOf(row, here)
	next := View{Table: target}
	for i, value := range values {
		condition := dialects.Condition{Column: there[i], Operator: dialects.Equal, Value: value}
		if link.IsIncoming {
			condition.Referenced = &here[i]
		}
		next = next.With(Filter{condition, row.Cells[v.ColumnIndex(here[i].Name)].Text})
	}
	return next, err
}

// Only returns the view of one of its rows, if that has a key. Otherwise it returns the view itself.
func (v View) Only(row Row) (only View, hasKey bool) {
	key := v.key()
	values, err := v.valuesOf(row, key)
	if key == nil || err != nil {
		return v, false
	}
	v.Filters, v.Sort, v.Descending = nil, "", false
	for i, column := range key {
		v = v.With(Filter{Condition: dialects.Condition{Column: column, Operator: dialects.Equal, Value: values[i]}})
	}
	return v, true
}

// SQL is a statement that gives the view's rows in their order, for a person to run.
func (v View) SQL() string {
	rules := v.Traits.Rows
	var conditions, order []string
	for _, f := range v.Filters {
		conditions = append(conditions, rules.Condition(f.Condition))
	}
	if len(v.runs()) > 1 {
		order = append(order, rules.Condition(dialects.Condition{Column: v.order()[0], Operator: dialects.IsNull}))
	}
	direction := ""
	if v.Descending {
		direction = " DESC"
	}
	for _, column := range v.order() {
		order = append(order, rules.SortKey(column)+direction)
	}
	statement := "SELECT *\nFROM " + v.Traits.Policy.QualifyRef(v.Ref)
	if len(conditions) > 0 {
		statement += "\nWHERE " + strings.Join(conditions, "\n  AND ")
	}
	if len(order) > 0 && !v.IsOneRow() {
		statement += "\nORDER BY " + strings.Join(order, ", ")
	}
	return statement + ";"
}

// order is the sorted column, if there is one, and then the rest of the key.
func (v View) order() []catalog.Column {
	if v.Sort == "" {
		return v.key()
	}
	rest := slices.DeleteFunc(v.key(), func(c catalog.Column) bool { return c.Name == v.Sort })
	return append(v.columnsNamed([]string{v.Sort}), rest...)
}

// run is a stretch of a view's rows that one query can page through: all of them, or those on one side of
// the NULLs of the sorted column. Engines differ in where NULL sorts, and no index serves "greater or NULL".
type run struct {
	where []dialects.Condition
	order []catalog.Column
}

func (v View) runs() []run {
	all := run{order: v.order()}
	hasValues, hasNulls := true, v.Sort != "" && all.order[0].Nullable
	for _, f := range v.Filters {
		all.where = append(all.where, f.Condition)
		if f.Column.Name == v.Sort && f.Operator == dialects.IsNull {
			hasValues = false
		} else if f.Column.Name == v.Sort {
			hasNulls = false
		}
	}
	if v.Sort == "" {
		return []run{all}
	}
	values, nulls := all, run{all.where, all.order[1:]}
	if slices.ContainsFunc(v.uniqueKeys(), func(key []string) bool { return slices.Equal(key, []string{v.Sort}) }) {
		// With more, its index would not serve.
		values.order = all.order[:1]
	}
	switch {
	case !hasValues:
		return []run{nulls}
	case !hasNulls:
		return []run{values}
	}
	values.where = append(slices.Clip(all.where), dialects.Condition{Column: all.order[0], Operator: dialects.IsNotNull})
	nulls.where = append(slices.Clip(all.where), dialects.Condition{Column: all.order[0], Operator: dialects.IsNull})
	return []run{values, nulls}
}
