package dialects

import (
	"context"
	"fmt"
	"unicode/utf8"

	"schematree/dialects/catalog"
)

// RowReader is a Reader that can also read what is in a table or view.
type RowReader interface {
	// Rows answers with one statement, in which every value is bound. It leaves
	// nothing behind, and ends before any writer has waited for two seconds.
	Rows(ctx context.Context, query RowQuery) (RowPage, error)
}

// KeyWidth is the most characters of an exact value, or bytes if it is binary.
const KeyWidth = 1000

// RowQuery asks for a page of rows.
type RowQuery struct {
	Relation catalog.Ref
	// Columns are read as text, of which at most Width characters leave the engine.
	Columns []catalog.Column
	Width   int
	// Keys are read as exact values.
	Keys []catalog.Column
	// Where holds conditions that must all be met.
	Where []Condition
	// Order holds columns that are not NULL in any of those rows.
	Order      []catalog.Column
	Descending bool
	// BreaksTies also orders rows by the start of their text, so that pages by Offset agree with each other.
	BreaksTies bool
	// After, unless nil, has a value for each of Order, beyond which the page begins.
	After         []Value
	Offset, Limit int
	// AcceptsSample lets an engine that cannot read all of a table give some of its rows, in no order.
	AcceptsSample bool
}

// Condition compares a column with a value.
type Condition struct {
	Column   catalog.Column
	Operator Operator
	// Value is unused by IsNull and IsNotNull, and is never NULL otherwise.
	Value Value
	// Referenced is set where Value is that of a key which Column refers to, and is the key's column.
	Referenced *catalog.Column
}

// Operator is a comparison, as it is typed.
type Operator string

// The operators.
const (
	Equal     Operator = "="
	NotEqual  Operator = "!="
	Less      Operator = "<"
	AtMost    Operator = "<="
	Greater   Operator = ">"
	AtLeast   Operator = ">="
	Like      Operator = "like"
	IsNull    Operator = "is null"
	IsNotNull Operator = "is not null"
)

// Operators lists them all.
func Operators() []Operator {
	return []Operator{Equal, NotEqual, Less, AtMost, Greater, AtLeast, Like, IsNull, IsNotNull}
}

// TakesValue reports whether a value follows the operator.
func (o Operator) TakesValue() bool {
	return o != IsNull && o != IsNotNull
}

// Value is what a user typed, or a value of a row in a form that its engine reads back exactly.
type Value struct {
	Form Form
	// Text holds raw bytes if Form is Bytes.
	Text string
}

// Form says how a value's text is to be read.
type Form uint8

// The forms.
const (
	Null Form = iota
	// TooLong stands for a value beyond KeyWidth.
	TooLong
	Text
	Integer
	Real
	Bytes
	// Typed is text from the user, and Quoted such text that was put in quotes.
	Typed
	Quoted
)

// IsTyped reports whether a value came from the user, and so is written as the screen would show it.
func (v Value) IsTyped() bool {
	return v.Form == Typed || v.Form == Quoted
}

// TextValue makes a value of text that the engine cut to KeyWidth+1 characters. Nil is NULL.
func TextValue(text *string) Value {
	switch {
	case text == nil:
		return Value{}
	case utf8.RuneCountInString(*text) > KeyWidth:
		return Value{Form: TooLong}
	default:
		return Value{Text, *text}
	}
}

// Misfit is the error of a value that a column cannot hold. takes says what it can.
func Misfit(column catalog.Column, takes string) error {
	return NewError(Failed, fmt.Sprintf("the value does not fit %s, which takes %s", column.Name, takes), "")
}

// RowPage is the answer to a RowQuery.
type RowPage struct {
	Rows []Row
	// IsSample says that the query's order was not followed, and that more rows cannot be had.
	IsSample bool
	// HasHeirs says that tables inherit from the one read, so that its keys may not tell the rows apart.
	HasHeirs bool
}

// Row has a cell for each of a query's Columns, and a value for each of its Keys.
type Row struct {
	Cells []Cell
	Keys  []Value
}

// Cell is one value as the engine prints it.
type Cell struct {
	Text string
	Null bool
	// Cut says that the value goes on past Text.
	Cut bool
}

// NewCell makes a cell of at most width characters. Nil is NULL.
func NewCell(value *string, width int) Cell {
	if value == nil {
		return Cell{Null: true}
	}
	characters := 0
	for at := range *value {
		if characters++; characters > width {
			return Cell{Text: (*value)[:at], Cut: true}
		}
	}
	return Cell{Text: *value}
}

// RowRules is what differs between engines for whoever walks rows.
type RowRules struct {
	// RowID names a hidden column that tells apart the rows of a plain table with no key, if there is one.
	RowID string
	// IndexMethod is that of an index that names none, unless that is a B-tree.
	IndexMethod string
	// Condition and SortKey write parts of a query that has been read with, for a person to run.
	Condition func(Condition) string
	SortKey   func(catalog.Column) string
}
