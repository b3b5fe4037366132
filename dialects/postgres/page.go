package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/sqlrows"
)

// Rows is the one way to a user's rows. It takes a bounded number of locks for a bounded time, and leaves nothing behind.
//
// The confined query can have no parameters. So the values are bound in the round trip
// before it, which takes no lock, into settings that last as long as the transaction.
func (r *reader) Rows(ctx context.Context, q dialects.RowQuery) (page dialects.RowPage, err error) {
	source := &rowSource{relation: q.Relation.Relation()}
	types := comparedTypes{}
	// The arguments do not depend on the types, which are not known yet.
	draft, _ := types.syntax(1).Page(q)
	var opening pipeline
	opening.begin()
	opening.probe(func() {
		source.queueLocks(&opening)
		types.queue(&opening, q)
	})
	for i, value := range draft.Args {
		opening.add("SELECT pg_catalog.set_config('"+valueSetting(i+1)+"', $1, true) IS NULL", nil, []byte(value.Text))
	}
	if err := r.send(ctx, q.Relation.Database, &opening); err != nil {
		return page, r.rowsError(ctx, err)
	}
	if err := r.chooseLeaves(ctx, source); err != nil {
		return page, r.rowsError(ctx, err)
	}

	var p pipeline
	isRefused := source.locks > source.allowedLocks && !source.hasLeaves || source.isPartial && !q.AcceptsSample
	if page.IsSample = source.isPartial; page.IsSample {
		q.Order = nil
	}
	if !isRefused {
		p.add(query("row_settings"), nil)
		// A view's functions may rely on the session's search path.
		if path := r.target.settings[keySearchPath]; path != "" {
			p.add(query("search_path"), nil, []byte(path))
		}
		p.addUserQuery(r.pageQuery(source, types, q), func(row *row) { page.Rows = append(page.Rows, scanRow(row, q)) })
	}
	p.rollback()
	switch err := r.send(ctx, q.Relation.Database, &p); {
	case err != nil:
		return dialects.RowPage{}, r.rowsError(ctx, err)
	case isRefused || page.IsSample && len(page.Rows) == 0:
		return dialects.RowPage{}, source.refusal()
	default:
		return page, nil
	}
}

func valueSetting(n int) string {
	return fmt.Sprint("schematree.value_", n)
}

// pageQuery makes text of the rows only once they are chosen.
func (r *reader) pageQuery(source *rowSource, types comparedTypes, q dialects.RowQuery) string {
	unit := 1
	if r.conn.ParameterStatus("server_encoding") == noEncoding {
		// The server counts bytes.
		unit = utf8.UTFMax
	}
	page, _ := types.syntax(unit).Page(q) // The server is the judge of what fits.
	columns := namesOf(slices.Concat(q.Columns, q.Keys, comparedIn(q)))
	for i, name := range columns {
		columns[i] = policy.AlwaysQuote(name)
	}
	list := strings.Join(columns, ", ")
	return fmt.Sprintf("SELECT ARRAY[%s]::pg_catalog.text[] FROM (SELECT %s FROM %s AS t%s) AS t", strings.Join(page.Values, ", "), list, source.from(list), page.Clauses)
}

func scanRow(row *row, q dialects.RowQuery) dialects.Row {
	scanned := dialects.Row{Cells: make([]dialects.Cell, len(q.Columns))}
	for i := range scanned.Cells {
		scanned.Cells[i] = dialects.NewCell(row.nullable(), q.Width)
	}
	for range q.Keys {
		scanned.Keys = append(scanned.Keys, dialects.TextValue(row.nullable()))
	}
	return scanned
}

func comparedIn(q dialects.RowQuery) []catalog.Column {
	columns := slices.Clone(q.Order)
	for _, condition := range q.Where {
		columns = append(columns, condition.Column)
	}
	return columns
}

func namesOf(columns []catalog.Column) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// comparedTypes holds the columns that a query compares or orders, by name.
type comparedTypes map[string]comparedType

// comparedType is a row of row_types.sql. Operators are named with their schema, so that the
// search path can neither put another in their place nor make them disagree with ORDER BY.
type comparedType struct {
	name, operators string
	isDomain        bool
}

func (t comparedTypes) queue(p *pipeline, q dialects.RowQuery) {
	if len(q.Where) == 0 && q.After == nil {
		return
	}
	p.add(query("row_types"), func(row *row) {
		column, name, isDomain := row.text(), row.text(), row.bool()
		t[column] = comparedType{name, row.text(), isDomain}
	}, []byte(q.Relation.Schema), []byte(q.Relation.Name), textArray(namesOf(comparedIn(q))))
}

// syntax cuts text in characters of unit bytes.
func (t comparedTypes) syntax(unit int) sqlrows.Syntax {
	const builtIn = "pg_catalog"
	qualified := func(column catalog.Column) string { return "t." + policy.AlwaysQuote(column.Name) }
	cutText := func(column catalog.Column, width int) string {
		value := qualified(column)
		if column.Type == "bytea" {
			// The hex form of a large value may not fit in the server's memory.
			value = fmt.Sprintf("pg_catalog.substr(%s, 1, %d)", value, width)
		}
		return fmt.Sprintf("pg_catalog.substr(%s::pg_catalog.text, 1, %d)", value, width*unit)
	}
	return sqlrows.Syntax{
		Cell: cutText, Key: cutText, SeeksRows: true,
		Placeholder: func(n int) string { return "pg_catalog.current_setting('" + valueSetting(n) + "')" },
		Matched:     func(column catalog.Column) string { return qualified(column) + "::pg_catalog.text" },
		Compared: func(column catalog.Column) string {
			if known := t[column.Name]; known.isDomain {
				return qualified(column) + "::" + known.name
			}
			return qualified(column)
		},
		Operand: func(c dialects.Condition, bind func(dialects.Value) string) (string, error) {
			// If the column has gone, the server says so.
			return bind(c.Value) + "::" + cmp.Or(t[c.Column.Name].name, "pg_catalog.text"), nil
		},
		Operator: func(column catalog.Column, operator dialects.Operator) string {
			if operator == dialects.Like {
				return "OPERATOR(pg_catalog.~~)"
			}
			return "OPERATOR(" + cmp.Or(t[column.Name].operators, builtIn) + "." + string(operator) + ")"
		},
	}
}

func (r *reader) rowsError(ctx context.Context, err error) error {
	switch {
	case hasCode(err, undefinedTable, undefinedColumn, unknownSchema):
		return dialects.NewError(dialects.Missing, serverMessage(err), "refresh the schema")
	case isLacking(err):
		return dialects.NewError(dialects.Failed, serverMessage(err), "")
	case hasCode(err, queryCanceled) && ctx.Err() == nil:
		return dialects.NewError(dialects.TimedOut, fmt.Sprintf("the query was stopped after %v, since it keeps migrations waiting", holdTimeout), "ask for less, by a column that has an index")
	default:
		return r.target.readError(ctx, err)
	}
}

func rowLiteral(_ catalog.Column, value dialects.Value) string {
	if strings.Contains(value.Text, `\`) {
		return argumentLiteral([]byte(value.Text))
	}
	return sqlrows.Literal(value)
}
