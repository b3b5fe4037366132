package postgres

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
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

	page.HasHeirs = source.hasHeirs
	if page.IsSample = source.isPartial; page.IsSample {
		q.Order = nil
	}
	statement, refusal := r.pageQuery(source, types, q)
	if source.locks > source.allowedLocks && !source.hasLeaves || source.isPartial && !q.AcceptsSample {
		refusal = source.refusal()
	}
	var p pipeline
	if refusal == nil {
		p.add(query("row_settings"), nil)
		// A view's functions may rely on the session's search path.
		if path := r.target.settings[keySearchPath]; path != "" {
			p.add(query("search_path"), nil, []byte(path))
		}
		p.addUserQuery(statement, func(row *row) { page.Rows = append(page.Rows, scanRow(row, q)) })
	}
	p.rollback()
	switch err := r.send(ctx, q.Relation.Database, &p); {
	case err != nil:
		return dialects.RowPage{}, r.rowsError(ctx, err)
	case page.IsSample && len(page.Rows) == 0:
		return dialects.RowPage{}, source.refusal()
	default:
		return page, refusal
	}
}

func valueSetting(n int) string {
	return fmt.Sprint("schematree.value_", n)
}

func (r *reader) pageQuery(source *rowSource, types comparedTypes, q dialects.RowQuery) (string, error) {
	unit := 1
	if r.conn.ParameterStatus("server_encoding") == noEncoding {
		// The server counts bytes.
		unit = utf8.UTFMax
	}
	page, err := types.syntax(unit).Page(q)
	return fmt.Sprintf("SELECT ARRAY[%s]::pg_catalog.text[] FROM %s", strings.Join(page.Values, ", "), page.Chosen(source.from(page.Columns))), err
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

// comparedIn names the columns that a query compares or orders.
func comparedIn(q dialects.RowQuery) (names []string) {
	for _, column := range q.Order {
		names = append(names, column.Name)
	}
	for _, condition := range q.Where {
		names = append(names, condition.Column.Name)
	}
	return names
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
	}, []byte(q.Relation.Schema), []byte(q.Relation.Name), textArray(comparedIn(q)))
}

// syntax cuts text in characters of unit bytes.
func (t comparedTypes) syntax(unit int) sqlrows.Syntax {
	cutText := func(column catalog.Column, value string, width int) string {
		if column.Type == "bytea" {
			// The hex form of a large value may not fit in the server's memory.
			value = fmt.Sprintf("pg_catalog.substr(%s, 1, %d)", value, width)
		}
		return fmt.Sprintf("pg_catalog.substr(%s::pg_catalog.text, 1, %d)", value, width*unit)
	}
	return sqlrows.Syntax{
		Policy: policy, Cell: cutText, Key: cutText, SeeksRows: true, Operand: t.operand, Operator: t.operator,
		Placeholder: func(n int) string { return "pg_catalog.current_setting('" + valueSetting(n) + "')" },
		Matched: func(column catalog.Column, name string) string {
			if isCitext(column) {
				return name
			}
			return name + "::pg_catalog.text"
		},
		Compared: func(column catalog.Column, name string) string {
			if known := t[column.Name]; known.isDomain {
				return name + "::" + known.name
			}
			return name
		},
	}
}

func (t comparedTypes) operand(c dialects.Condition, bind func(dialects.Value) string) (string, error) {
	// If the column has gone, the server says so.
	placeholder, name := bind(c.Value), cmp.Or(t[c.Column.Name].name, "pg_catalog.text")
	if name == "pg_catalog.date" && c.Value.IsTyped() && strings.Contains(c.Value.Text, ":") {
		// The server would drop the time and say nothing.
		return "", dialects.Misfit(c.Column, "a date without a time")
	}
	return placeholder + "::" + name, nil
}

func (t comparedTypes) operator(column catalog.Column, operator dialects.Operator) string {
	schema := cmp.Or(t[column.Name].operators, "pg_catalog")
	switch {
	case !operator.TakesValue():
		return wholeNullTests[operator]
	case operator != dialects.Like:
		return "OPERATOR(" + schema + "." + string(operator) + ")"
	case isCitext(column):
		return "OPERATOR(" + schema + ".~~)"
	default:
		return "OPERATOR(pg_catalog.~~)"
	}
}

// wholeNullTests look at a value as a whole. The composite (1, NULL) is neither IS NULL nor IS NOT NULL.
var wholeNullTests = map[dialects.Operator]string{dialects.IsNull: "IS NOT DISTINCT FROM NULL", dialects.IsNotNull: "IS DISTINCT FROM NULL"}

func isCitext(column catalog.Column) bool {
	return column.Type == "citext" || strings.HasSuffix(column.Type, ".citext")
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

// A type that these do not match gets longer SQL, which is right for any.
var (
	textType   = regexp.MustCompile(`^(text|(varchar|character varying)(\(\d+\))?)$`)
	scalarType = regexp.MustCompile(`^((small|big)int|integer|numeric|real|double precision|boolean|text|(var)?char(acter)?|bytea|date|time(stamp)?(tz)?|interval|uuid|jsonb?)($|[ (\[])`)
)

var rowRules = sqlrows.Syntax{
	Policy: policy,
	Matched: func(column catalog.Column, name string) string {
		if isCitext(column) || textType.MatchString(column.Type) {
			return name
		}
		return name + "::text"
	},
	Operator: func(column catalog.Column, operator dialects.Operator) string {
		if operator.TakesValue() || scalarType.MatchString(column.Type) {
			return strings.ToUpper(string(operator))
		}
		return wholeNullTests[operator]
	},
	Operand: func(c dialects.Condition, write func(dialects.Value) string) (string, error) {
		if scalarType.MatchString(c.Column.Type) || !strings.HasPrefix(c.Value.Text, "(") {
			return write(c.Value), nil
		}
		// The server does not infer the type of a composite.
		return write(c.Value) + "::" + c.Column.Type, nil
	},
}.Rules("", func(value dialects.Value) string {
	if strings.Contains(value.Text, `\`) {
		return argumentLiteral([]byte(value.Text))
	}
	return sqlrows.Literal(value)
})
