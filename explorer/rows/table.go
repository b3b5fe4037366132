// Package rows walks the rows of tables: it filters, sorts and pages them, and follows their keys.
// It makes the queries and keeps their results. Sending them is up to the caller.
package rows

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// Table is what the cache knows of a table or view that matters to reading its rows.
type Table struct {
	*catalog.Details
	Traits dialects.Traits
	// References lead to the row that one of this table's refers to, and ReferencedBy to the rows that refer to it.
	References, ReferencedBy []Link
	// Caveats say why there may be more links. They are safe to print.
	Caveats []string
	// Labels holds those of each column that is an enum.
	Labels map[string][]string
	// Size is the engine's estimate. For a view it is that of the largest table that it reads.
	Size catalog.Size
	// HasHeirs says that it also gives the rows of tables that inherit from it, among which its keys do not hold.
	HasHeirs bool
}

// Link is a foreign key, seen from one end.
type Link struct {
	// Table is the other end. Its kind is empty if it is not in the loaded catalog.
	Table catalog.Ref
	// Here and There are the columns at this end and the other. Either is empty where it stands for a primary key.
	Here, There []string
	// IsIncoming says that the other end refers to this one.
	IsIncoming bool
	// Reason is set if the key is a likely one, and is the evidence for it.
	Reason string
}

// columnsNamed returns nil unless all are there. No names stand for the primary key.
func (t *Table) columnsNamed(names []string) (columns []catalog.Column) {
	if len(names) == 0 {
		names = t.PrimaryKey
	}
	for _, name := range names {
		i := t.ColumnIndex(name)
		if i < 0 {
			return nil
		}
		columns = append(columns, t.Columns[i])
	}
	return columns
}

func (t *Table) uniqueKeys() [][]string {
	if t.HasHeirs {
		return nil
	}
	return t.UniqueKeys()
}

// key is the columns that tell all rows apart. It is nil if there are none.
func (t *Table) key() []catalog.Column {
	for _, names := range t.uniqueKeys() {
		if key := t.columnsNamed(names); key != nil && !slices.ContainsFunc(key, func(c catalog.Column) bool { return c.Nullable }) {
			return key
		}
	}
	rowID := t.Traits.Rows.RowID
	if rowID == "" || t.Ref.Kind != catalog.Table || slices.ContainsFunc(t.Columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, rowID) }) {
		return nil
	}
	return []catalog.Column{{Name: rowID, Type: "BIGINT"}}
}

// IsKeyed reports whether pages follow each other exactly. Otherwise they are counted off, and a write in between may shift them.
func (t *Table) IsKeyed() bool {
	return t.key() != nil
}

// ReferencesOf returns the keys that a column is part of, the declared ones first.
func (t *Table) ReferencesOf(column string) []Link {
	return slices.DeleteFunc(slices.Clone(t.References), func(l Link) bool { return !slices.Contains(l.Here, column) })
}

// A table is large from either of these on. Below them a scan takes some tens of milliseconds.
const (
	largeRows  = 100_000
	largeBytes = 64 << 20
)

func (t *Table) isLarge() bool {
	return t.Size.Rows >= largeRows || t.Size.Bytes >= largeBytes
}

// isIndexed reports whether an index leads to the rows that an operator finds in a column.
func (t *Table) isIndexed(column string, operator dialects.Operator) bool {
	if operator == dialects.NotEqual || operator == dialects.Like {
		return false
	}
	if len(t.PrimaryKey) > 0 && t.PrimaryKey[0] == column {
		return true
	}
	return slices.ContainsFunc(t.Indexes, func(index catalog.Index) bool {
		if index.Invalid || len(index.Parts) == 0 || index.Parts[0].Column != column {
			return false
		}
		if index.Predicate != "" && (operator == dialects.IsNull || !sqltext.HoldsWithoutNulls(t.Traits.Policy, index.Predicate, []string{column})) {
			return false
		}
		switch cmp.Or(catalog.Lower(index.Method), t.Traits.Rows.IndexMethod, "btree") {
		case "btree":
			return index.Parts[0].Length == 0 || operator == dialects.Equal
		case "hash", "art": // DuckDB reads no range from its indexes.
			return operator == dialects.Equal
		default:
			return false
		}
	})
}
