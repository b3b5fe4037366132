package metacache

import (
	"encoding/binary"
	"errors"
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache/block"
	"schematree/metacache/pages"
)

var errPacking = errors.New("a page's columns are not packed as they should be")

// packedColumns holds many columns in little space. What they have besides
// their names (type, default and so on) repeats, so each such shape is stored once.
type packedColumns[S comparable] struct {
	Shapes []S `cbor:"1,keyasint"`
	// Stream holds, for each column, the length of its name, the name, and its place in Shapes.
	Stream []byte `cbor:"2,keyasint"`
}

// packer returns a function that appends a column.
func (p *packedColumns[S]) packer() func(name string, shape S) {
	places := map[S]uint64{}
	return func(name string, shape S) {
		place, known := places[shape]
		if !known {
			place = uint64(len(p.Shapes))
			places[shape], p.Shapes = place, append(p.Shapes, shape)
		}
		p.Stream = binary.AppendUvarint(append(binary.AppendUvarint(p.Stream, uint64(len(name))), name...), place)
	}
}

// unpack returns the columns, of which there must be count. name points at a shape's name.
func (p *packedColumns[S]) unpack(count uint64, name func(*S) *string) ([]S, error) {
	if count > min(uint64(len(p.Stream)), block.MaxElements) {
		return nil, errPacking
	}
	columns, text, at := make([]S, count), string(p.Stream), 0
	for i := range columns {
		length, size := binary.Uvarint(p.Stream[at:])
		if at += size; size <= 0 || length > uint64(len(text)-at) {
			return nil, errPacking
		}
		end := at + int(length)
		place, size := binary.Uvarint(p.Stream[end:])
		if size <= 0 || place >= uint64(len(p.Shapes)) {
			return nil, errPacking
		}
		columns[i] = p.Shapes[place]
		*name(&columns[i]), at = text[at:end], end+size
	}
	return columns, nil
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
		if width > 0 {
			page.Rows[i].Columns, columns = columns[:width:width], columns[width:]
		}
	}
	return page.Keys, page.Rows, nil
}
