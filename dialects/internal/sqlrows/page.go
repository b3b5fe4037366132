package sqlrows

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// Syntax is how one engine writes the parts of a query of rows, on a table called t.
type Syntax struct {
	// Cell and Key are a column as text of at most width characters, and as an exact value of that width.
	Cell, Key func(column catalog.Column, width int) string
	// Compared is a column as it is ordered, or compared by an operator other than LIKE.
	Compared func(catalog.Column) string
	// Matched is a column as LIKE sees it.
	Matched func(catalog.Column) string
	// Operand is a value as it is compared with a column. bind takes an argument, and returns its placeholder.
	Operand func(c dialects.Condition, bind func(dialects.Value) string) (string, error)
	// Operator, unless nil, spells an operator.
	Operator func(catalog.Column, dialects.Operator) string
	// Placeholder, unless nil, stands in for "?" as the nth argument.
	Placeholder func(n int) string
	// SeeksRows says that an index serves (a, b) > (1, 2).
	SeeksRows bool
}

// Page is a query of rows, but for its FROM clause.
type Page struct {
	// Values are the query's cells, and then its keys.
	Values []string
	// Clauses run from WHERE to LIMIT.
	Clauses string
	Args    []dialects.Value
}

// pageWriter keeps the first error, so that the clauses can be written in one go.
type pageWriter struct {
	Syntax
	args []dialects.Value
	err  error
}

// Page writes a query. It fails if a value does not fit its column.
func (s Syntax) Page(query dialects.RowQuery) (page Page, err error) {
	for _, column := range query.Columns {
		page.Values = append(page.Values, s.Cell(column, query.Width+1))
	}
	for _, column := range query.Keys {
		page.Values = append(page.Values, s.Key(column, dialects.KeyWidth+1))
	}
	w := &pageWriter{Syntax: s}
	var conditions, order []string
	for _, condition := range query.Where {
		conditions = append(conditions, w.condition(condition))
	}
	beyond, direction := dialects.Greater, ""
	if query.Descending {
		beyond, direction = dialects.Less, " DESC"
	}
	if query.After != nil {
		conditions = append(conditions, w.after(query.Order, beyond, query.After))
	}
	for _, column := range query.Order {
		order = append(order, s.Compared(column)+direction)
	}
	page.Clauses = clause(" WHERE ", conditions, " AND ") + clause(" ORDER BY ", order, ", ") + fmt.Sprint(" LIMIT ", query.Limit)
	if query.Offset > 0 {
		page.Clauses += fmt.Sprint(" OFFSET ", query.Offset)
	}
	page.Args = w.args
	return page, w.err
}

func clause(keyword string, items []string, separator string) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + strings.Join(items, separator)
}

func (w *pageWriter) bind(value dialects.Value) string {
	w.args = append(w.args, value)
	if w.Placeholder == nil {
		return "?"
	}
	return w.Placeholder(len(w.args))
}

func (w *pageWriter) operator(column catalog.Column, operator dialects.Operator) string {
	if w.Operator == nil {
		return " " + strings.ToUpper(string(operator)) + " "
	}
	return " " + w.Operator(column, operator) + " "
}

func (w *pageWriter) operand(c dialects.Condition) string {
	operand, err := w.Operand(c, w.bind)
	w.err = cmp.Or(w.err, err)
	return operand
}

func (w *pageWriter) condition(c dialects.Condition) string {
	switch {
	case !c.Operator.TakesValue():
		return w.Compared(c.Column) + " " + strings.ToUpper(string(c.Operator))
	case c.Operator == dialects.Like:
		return w.Matched(c.Column) + w.operator(c.Column, c.Operator) + w.bind(dialects.Value{Form: dialects.Text, Text: c.Value.Text})
	default:
		return w.Compared(c.Column) + w.operator(c.Column, c.Operator) + w.operand(c)
	}
}

// after holds for the rows that sort beyond some values, in a form that an index can start from.
func (w *pageWriter) after(order []catalog.Column, beyond dialects.Operator, values []dialects.Value) string {
	at := func(i int, operator dialects.Operator) dialects.Condition {
		return dialects.Condition{Column: order[i], Operator: operator, Value: values[i]}
	}
	if len(order) == 1 {
		return w.condition(at(0, beyond))
	}
	if w.SeeksRows {
		var columns, operands []string
		for i, column := range order {
			columns, operands = append(columns, w.Compared(column)), append(operands, w.operand(at(i, beyond)))
		}
		return "(" + strings.Join(columns, ", ") + ")" + w.operator(order[0], beyond) + "(" + strings.Join(operands, ", ") + ")"
	}
	start := w.condition(at(0, beyond+dialects.Equal))
	return start + " AND (" + w.condition(at(0, beyond)) + " OR " + w.condition(at(0, dialects.Equal)) + " AND " + w.after(order[1:], beyond, values[1:]) + ")"
}

// Rows runs the statement of a page. text makes a cell's text of what the engine gives, unless it is nil.
func (s Session) Rows(ctx context.Context, statement string, page Page, query dialects.RowQuery, text func(catalog.Column, string) string) (dialects.RowPage, error) {
	cells, keys := make([]*string, len(query.Columns)), make([]exactValue, len(query.Keys))
	var dest, args []any
	for i := range cells {
		dest = append(dest, &cells[i])
	}
	for i := range keys {
		dest = append(dest, &keys[i])
	}
	for _, value := range page.Args {
		args = append(args, argument(value))
	}
	var rows []dialects.Row
	err := s.Each(ctx, statement, args, dest, func() {
		row := dialects.Row{Cells: make([]dialects.Cell, len(cells))}
		for i, cell := range cells {
			if cell != nil && text != nil {
				*cell = text(query.Columns[i], *cell)
			}
			row.Cells[i] = dialects.NewCell(cell, query.Width)
		}
		for _, key := range keys {
			row.Keys = append(row.Keys, dialects.Value(key))
		}
		rows = append(rows, row)
	})
	if err != nil {
		return dialects.RowPage{}, err
	}
	return dialects.RowPage{Rows: rows}, nil
}

// exactValue keeps the type that the driver gives.
type exactValue dialects.Value

func (v *exactValue) Scan(source any) error {
	switch source := source.(type) {
	case nil:
		*v = exactValue{}
	case int64:
		*v = exactValue{dialects.Integer, strconv.FormatInt(source, 10)}
	case float64:
		*v = exactValue{dialects.Real, strconv.FormatFloat(source, 'g', -1, 64)}
	case string:
		*v = exactValue(dialects.TextValue(&source))
	case []byte:
		*v = exactValue{dialects.Bytes, string(source)}
		if len(source) > dialects.KeyWidth {
			*v = exactValue{Form: dialects.TooLong}
		}
	default:
		return fmt.Errorf("a key came as %T", source)
	}
	return nil
}

// argument is the reverse of exactValue.Scan. Numbers have been parsed before.
func argument(value dialects.Value) any {
	switch value.Form {
	case dialects.Integer:
		n, _ := strconv.ParseInt(value.Text, 10, 64)
		return n
	case dialects.Real:
		x, _ := strconv.ParseFloat(value.Text, 64)
		return x
	case dialects.Bytes:
		return []byte(value.Text)
	default:
		return value.Text
	}
}

var decimal = regexp.MustCompile(`^[-+]?(?:\d+\.?|\d*\.(\d+))$`)

// Decimals counts the digits that matter after a plain number's point. It is -1 for any other text.
func Decimals(text string) int {
	match := decimal.FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	return len(strings.TrimRight(match[1], "0"))
}

var hexadecimal = regexp.MustCompile(`^(?i)(?:0x([[:xdigit:]]*)|x'([[:xdigit:]]*)')$`)

// Unhex reads bytes that were typed as 0x00ff or x'00ff'.
func Unhex(value dialects.Value) (dialects.Value, bool) {
	match := hexadecimal.FindStringSubmatch(value.Text)
	if match == nil || value.Form != dialects.Typed {
		return value, false
	}
	bytes, err := hex.DecodeString(match[1] + match[2])
	return dialects.Value{Form: dialects.Bytes, Text: string(bytes)}, err == nil
}

// Literal writes a value in standard SQL.
func Literal(value dialects.Value) string {
	switch value.Form {
	case dialects.Integer, dialects.Real:
		return value.Text
	case dialects.Bytes:
		return "X'" + hex.EncodeToString([]byte(value.Text)) + "'"
	default:
		return "'" + strings.ReplaceAll(value.Text, "'", "''") + "'"
	}
}
