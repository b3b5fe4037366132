package metacache

import (
	"encoding/binary"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// ColumnFlags is what relationships need to know of a column besides its name and type.
type ColumnFlags uint8

// The flags.
const (
	Nullable ColumnFlags = 1 << iota
	InPrimaryKey
	// Serial columns number their own rows.
	Serial
	Inherited
)

// packKeys returns a byte of flags for each column, and then each unique key: the
// places of its columns as varints, counted from one, with a zero after the last.
func packKeys(details *catalog.Details) []byte {
	packed := make([]byte, len(details.Columns))
	for i := range details.Columns {
		c := &details.Columns[i]
		isSerial := c.Identity != "" || strings.HasPrefix(c.Default, "nextval(")
		for bit, isSet := range [...]bool{c.Nullable, slices.Contains(details.PrimaryKey, c.Name), isSerial, c.Inherited} {
			if isSet {
				packed[i] |= 1 << bit
			}
		}
	}
	for _, key := range slices.CompactFunc(details.UniqueKeys(), slices.Equal) {
		for _, name := range key {
			place := details.ColumnIndex(name)
			if place < 0 {
				place = len(details.Columns)
			}
			packed = binary.AppendUvarint(packed, uint64(place)+1)
		}
		packed = append(packed, 0)
	}
	return packed
}

// Is reports whether the column at a place has a flag. None has in a page that was stored without them.
func (n *ColumnNames) Is(place int, flag ColumnFlags) bool {
	return 0 <= place && place < len(n.keys) && ColumnFlags(n.keys[place])&flag != 0
}

// Place returns the place of the column with that exact name, or -1.
func (n *ColumnNames) Place(name string) int {
	return slices.IndexFunc(n.Columns, func(c *ColumnName) bool { return c.Name == name })
}

// UniqueKeys is that of Details, as places in Columns.
func (n *ColumnNames) UniqueKeys() (keys [][]int) {
	var key []int
	for rest := n.keys[min(len(n.Columns), len(n.keys)):]; len(rest) > 0; {
		place, size := binary.Uvarint(rest)
		if size <= 0 {
			break
		}
		rest = rest[size:]
		if place > 0 {
			key = append(key, int(min(place-1, uint64(len(n.Columns)))))
			continue
		}
		// A key may name a column that the role cannot see.
		if len(key) > 0 && !slices.Contains(key, len(n.Columns)) {
			keys = append(keys, key)
		}
		key = nil
	}
	return keys
}
