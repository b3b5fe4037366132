package sqlite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/internal/sqlrows"
)

const (
	// previewBudget is how long a preview may hold up commits.
	previewBudget = 250 * time.Millisecond
	// memoryLimit, in MiB, bounds sorts and subqueries, which are kept off the disk. The
	// engine has one limit for the whole process, so it lasts beyond the preview,
	// and leaves room for the schema of 100,000 tables, which takes about 200.
	memoryLimit = 512
)

func readRows(ctx context.Context, attempt filedb.Attempt, query dialects.RowQuery) (rows dialects.RowPage, err error) {
	page, err := rowSyntax.Page(query)
	if err != nil {
		return rows, err
	}
	err = withSession(ctx, attempt, func(ctx context.Context, s *session) error {
		return s.step(ctx, previewBudget, func(ctx context.Context) (err error) {
			if err := s.Exec(ctx, fmt.Sprintf("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = %d", memoryLimit<<20)); err != nil {
				return err
			}
			statement := fmt.Sprintf("SELECT %s FROM %s.%s AS t%s", strings.Join(page.Values, ", "), s.schema, policy.AlwaysQuote(query.Relation.Name), page.Clauses)
			rows, err = s.Rows(ctx, statement, page, query, nil)
			return err
		})
	})
	if err != nil {
		return dialects.RowPage{}, err
	}
	return rows, nil
}

var rowSyntax = sqlrows.Syntax{
	// Text is cut as bytes, of which a character has at most four, since substr would end it at a NUL. No bytes give NULL.
	Cell: func(_ catalog.Column, name string, width int) string {
		return fmt.Sprintf(`iif(typeof(%[1]s) = 'blob', substr('x''' || hex(substr(%[1]s, 1, %[2]d)) || '''', 1, %[2]d), coalesce(CAST(substr(CAST(%[1]s AS BLOB), 1, 4 * %[2]d) AS TEXT), %[1]s))`, name, width)
	},
	// Being an expression, it also keeps the driver from making a time of what is declared as one.
	Key: func(_ catalog.Column, name string, width int) string {
		return fmt.Sprintf("iif(length(%[1]s) > %[2]d, substr(%[1]s, 1, %[2]d), %[1]s)", name, width)
	},
	Policy: policy, Operand: operand, SeeksRows: true,
}

func operand(c dialects.Condition, bind func(dialects.Value) string) (string, error) {
	value, err := stored(c.Column, c.Value)
	// A foreign key matches by the collation of the column that it refers to.
	if key := c.Referenced; key != nil && !strings.EqualFold(key.Collation, c.Column.Collation) {
		return bind(value) + " COLLATE " + policy.Quote(cmp.Or(key.Collation, "BINARY")), err
	}
	return bind(value), err
}

// stored gives a typed value the storage class that it looks like. Any column may hold text, so quotes always get it that.
func stored(column catalog.Column, value dialects.Value) (dialects.Value, error) {
	declared := catalog.Lower(column.Type)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(declared, word) })
	}
	if bytes, isHex := sqlrows.Unhex(value); isHex && (mentions("blob") || value.Text[0] != '0') {
		return bytes, nil
	}
	_, errInteger := strconv.ParseInt(value.Text, 10, 64)
	_, errReal := strconv.ParseFloat(value.Text, 64)
	switch {
	case value.Form != dialects.Typed, comparedAs(column.Type) == "text":
	case errInteger == nil:
		value.Form = dialects.Integer
	case errReal == nil && strings.Trim(value.Text, "+-.0123456789eE") == "":
		value.Form = dialects.Real
	case mentions("int", "real", "float", "double", "numeric", "decimal"):
		return value, dialects.Misfit(column, "a number")
	}
	return value, nil
}
