package postgres

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// oid identifies a row of a catalog.
type oid uint32

// row hands out a result's values from left to right. NULL is the zero value.
// It is several times cheaper than pgx's Scan, over millions of values.
type row struct {
	values [][]byte
	err    error
}

func (r *row) bytes() []byte {
	if len(r.values) == 0 {
		r.check(strconv.ErrRange)
		return nil
	}
	value := r.values[0]
	r.values = r.values[1:]
	return value
}

func (r *row) check(err error) {
	if err != nil {
		r.err = cmp.Or[error](r.err, dialects.NewError(dialects.Failed, "the server sent a catalog row in an unknown form", "use PostgreSQL 13 or later"))
	}
}

func (r *row) text() string {
	return string(r.bytes())
}

// nullable is text that keeps NULL apart.
func (r *row) nullable() *string {
	if value := r.bytes(); value != nil {
		return new(string(value))
	}
	return nil
}

// char is a one-letter code of the catalogs.
func (r *row) char() byte {
	if value := r.bytes(); len(value) > 0 {
		return value[0]
	}
	return 0
}

func (r *row) bool() bool {
	return r.char() == 't'
}

func (r *row) int() int64 {
	value := r.bytes()
	if value == nil {
		return 0
	}
	n, err := strconv.ParseInt(string(value), 10, 64)
	r.check(err)
	return n
}

func (r *row) oid() oid {
	return oid(r.int())
}

// ints reads an array or a vector of numbers.
func (r *row) ints() []int64 {
	var list []int64
	for field := range strings.FieldsFuncSeq(r.text(), func(c rune) bool { return strings.ContainsRune("{,} ", c) }) {
		n, err := strconv.ParseInt(field, 10, 64)
		r.check(err)
		list = append(list, n)
	}
	return list
}

func (r *row) texts() []string {
	var list []string
	for _, element := range r.elements() {
		list = append(list, string(element))
	}
	return list
}

// options reads an array of names and values, and leaves out those with no value.
func (r *row) options() (options []catalog.Option) {
	for pair := range slices.Chunk(r.texts(), 2) {
		if len(pair) == 2 && pair[1] != "" {
			options = append(options, catalog.Option{Name: catalog.OptionName(pair[0]), Value: pair[1]})
		}
	}
	return options
}

// inner reads an array as a row of its own. It is nil for NULL.
func (r *row) inner() *row {
	if values := r.elements(); values != nil {
		return &row{values: values}
	}
	return nil
}

// elements reads an array of one dimension, with nil for NULL. The parser of
// pgtype would replace the bytes that are not UTF-8.
func (r *row) elements() (list [][]byte) {
	array := r.bytes()
	if array == nil || string(array) == "{}" {
		return nil
	}
	if len(array) < 2 || array[0] != '{' {
		r.check(strconv.ErrSyntax)
		return nil
	}
	plain := make([]byte, 0, len(array))
	start, isQuoted, wasQuoted := 0, false, false
	for i := 1; i < len(array); i++ {
		switch c := array[i]; {
		case c == '\\' && i+1 < len(array):
			i++
			plain = append(plain, array[i])
		case c == '"':
			isQuoted, wasQuoted = !isQuoted, true
		case !isQuoted && (c == ',' || c == '}'):
			element := plain[start:]
			if !wasQuoted && string(element) == "NULL" {
				element = nil
			}
			list, start, wasQuoted = append(list, element), len(plain), false
		default:
			plain = append(plain, c)
		}
	}
	return list
}

func number(n int64) []byte {
	return strconv.AppendInt(nil, n, 10)
}

// optional is a text argument that is NULL when empty.
func optional(text string) []byte {
	if text == "" {
		return nil
	}
	return []byte(text)
}

// numberArray is an array argument, made of one number from each item.
func numberArray[T any](items []T, of func(T) int64) []byte {
	array := []byte{'{'}
	for i, item := range items {
		if i > 0 {
			array = append(array, ',')
		}
		array = strconv.AppendInt(array, of(item), 10)
	}
	return append(array, '}')
}

func oidArray(ids []oid) []byte {
	return numberArray(ids, func(id oid) int64 { return int64(id) })
}

// textArray is an array argument. A nil list is NULL.
func textArray(list []string) []byte {
	// Any list of strings can be encoded.
	array, _ := pgtype.NewMap().Encode(pgtype.TextArrayOID, pgtype.TextFormatCode, list, nil)
	return array
}
