package metacache

import (
	"encoding/binary"
	"errors"

	"schematree/dialects/catalog"
	"schematree/metacache/block"
	"schematree/metacache/pages"
)

// ColumnNames is the searchable part of one object's details.
type ColumnNames struct {
	Ref catalog.Ref
	// Columns are in table order. Objects stored near each other share the
	// pointers of equal columns.
	Columns []*ColumnName
}

// ColumnName is the searchable part of a column.
type ColumnName struct {
	_       struct{} `cbor:",toarray"`
	Name    string
	Type    string
	Comment string
}

func namesOf(details *catalog.Details) ColumnNames {
	columns := make([]ColumnName, len(details.Columns))
	names := ColumnNames{Ref: details.Ref, Columns: make([]*ColumnName, len(columns))}
	for i := range columns {
		column := &details.Columns[i]
		columns[i] = ColumnName{Name: column.Name, Type: column.Type, Comment: column.Comment}
		names.Columns[i] = &columns[i]
	}
	return names
}

// namesCodec writes each distinct column of a page once, in a dictionary.
type namesCodec struct{}

type namesPage struct {
	Keys       pages.Keys   `cbor:"1,keyasint"`
	Dictionary []ColumnName `cbor:"2,keyasint"`
	// Rows holds, for each key, a varint per column: its place in Dictionary.
	Rows [][]byte `cbor:"3,keyasint"`
}

func (namesCodec) Encode(keys pages.Keys, rows []ColumnNames) ([]byte, error) {
	page := namesPage{Keys: keys, Rows: make([][]byte, len(rows))}
	places := map[ColumnName]uint64{}
	for i, row := range rows {
		packed := make([]byte, 0, 2*len(row.Columns))
		for _, column := range row.Columns {
			place, known := places[*column]
			if !known {
				place = uint64(len(page.Dictionary))
				places[*column] = place
				page.Dictionary = append(page.Dictionary, *column)
			}
			packed = binary.AppendUvarint(packed, place)
		}
		page.Rows[i] = packed
	}
	return block.Encode(&page)
}

func (namesCodec) Decode(data []byte) (pages.Keys, []ColumnNames, error) {
	page, err := block.Decode[namesPage](data)
	if err != nil {
		return nil, nil, err
	}
	rows := make([]ColumnNames, len(page.Rows))
	for i, packed := range page.Rows {
		columns := make([]*ColumnName, 0, len(packed))
		for len(packed) > 0 {
			place, size := binary.Uvarint(packed)
			if size <= 0 || place >= uint64(len(page.Dictionary)) {
				return nil, nil, errors.New("a column is not in its page's dictionary")
			}
			columns = append(columns, &page.Dictionary[place])
			packed = packed[size:]
		}
		rows[i].Columns = columns
	}
	return page.Keys, rows, nil
}
