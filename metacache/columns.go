package metacache

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/metacache/block"
	"schematree/metacache/pages"
)

var errPacking = errors.New("a page's columns are not packed as they should be")

// wordEnd follows every word of a name but the last.
const wordEnd = "_"

// packedColumns holds many columns in little space. The words of their names
// repeat, and so does their shape (type, default and so on), so each is stored once.
type packedColumns[S comparable] struct {
	Words  []string `cbor:"1,keyasint"`
	Shapes []S      `cbor:"2,keyasint"`
	// Stream holds, for each column, a reference to each word of its name and then to its shape.
	Stream []byte `cbor:"3,keyasint"`
}

// packer returns a function that appends a column.
func (p *packedColumns[S]) packer() func(name string, shape S) {
	words, shapes := referrer[string]{}, referrer[S]{}
	return func(name string, shape S) {
		var isNew bool
		for word := range strings.SplitAfterSeq(name, wordEnd) {
			p.Stream, isNew = words.refer(p.Stream, word)
			if isNew {
				p.Words = append(p.Words, word)
			}
		}
		p.Stream, isNew = shapes.refer(p.Stream, shape)
		if isNew {
			p.Shapes = append(p.Shapes, shape)
		}
	}
}

// unpack returns the columns, of which there must be count. name points at a shape's name.
func (p *packedColumns[S]) unpack(count uint64, name func(*S) *string) ([]S, error) {
	if count > min(uint64(len(p.Stream)), block.MaxElements) {
		return nil, errPacking
	}
	words, shapes := resolver[string]{values: p.Words}, resolver[S]{values: p.Shapes}
	columns, stream := make([]S, count), p.Stream
	var text strings.Builder
	text.Grow(4 * len(stream))
	for i := range columns {
		start := text.Len()
		for isLast := false; !isLast; {
			word := words.next(&stream)
			if word == nil || text.Len() > block.MaxSize {
				return nil, errPacking
			}
			text.WriteString(*word)
			isLast = !strings.HasSuffix(*word, wordEnd)
		}
		shape := shapes.next(&stream)
		if shape == nil {
			return nil, errPacking
		}
		columns[i] = *shape
		*name(&columns[i]) = text.String()[start:]
	}
	return columns, nil
}

// referrer writes references into a list of distinct values. A reference is a
// varint: a place counted from one, or zero for the first value not yet used.
type referrer[V comparable] map[V]uint64

// refer appends a reference. If the value is new, the caller adds it to the list.
func (r referrer[V]) refer(stream []byte, value V) (_ []byte, isNew bool) {
	place := r[value]
	if place == 0 {
		r[value] = uint64(len(r)) + 1
	}
	return binary.AppendUvarint(stream, place), place == 0
}

// resolver reads what a referrer wrote.
type resolver[V any] struct {
	values []V
	used   uint64
}

// next takes one reference off the stream. It returns nil for one that is not valid.
func (r *resolver[V]) next(stream *[]byte) *V {
	place, size := binary.Uvarint(*stream)
	if place == 0 {
		r.used++
		place = r.used
	}
	if size <= 0 || place > uint64(len(r.values)) {
		return nil
	}
	*stream = (*stream)[size:]
	return &r.values[place-1]
}

// detailsCodec packs the columns of a page apart from the rest of its rows.
type detailsCodec struct{}

type detailsPage struct {
	Keys pages.Keys        `cbor:"1,keyasint"`
	Rows []catalog.Details `cbor:"2,keyasint"`
	// Widths holds the number of columns of each row.
	Widths  []uint32                      `cbor:"3,keyasint"`
	Columns packedColumns[catalog.Column] `cbor:"4,keyasint"`
}

func (detailsCodec) Encode(keys pages.Keys, rows []catalog.Details) ([]byte, error) {
	page := detailsPage{Keys: keys, Rows: slices.Clone(rows), Widths: make([]uint32, len(rows))}
	pack := page.Columns.packer()
	for i := range rows {
		page.Rows[i].Columns, page.Widths[i] = nil, uint32(len(rows[i].Columns))
		for _, column := range rows[i].Columns {
			name := column.Name
			column.Name = ""
			pack(name, column)
		}
	}
	return block.Encode(&page)
}

func (detailsCodec) Decode(data []byte) (pages.Keys, []catalog.Details, error) {
	page, err := block.Decode[detailsPage](data)
	if err != nil {
		return nil, nil, err
	}
	if len(page.Widths) != len(page.Rows) {
		return nil, nil, errPacking
	}
	var count uint64
	for _, width := range page.Widths {
		count += uint64(width)
	}
	columns, err := page.Columns.unpack(count, func(c *catalog.Column) *string { return &c.Name })
	if err != nil {
		return nil, nil, err
	}
	for i, width := range page.Widths {
		page.Rows[i].Upgrade()
		if width > 0 {
			page.Rows[i].Columns, columns = columns[:width:width], columns[width:]
		}
	}
	return page.Keys, page.Rows, nil
}
