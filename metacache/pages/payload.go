package pages

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"schematree/metacache/block"
)

// Payload identifies a table's stored form: a head that lists the pages with
// their sizes and hashes, then the pages. The zero Payload is an empty table.
type Payload struct {
	// Hash is of the head, and so stands for the whole payload.
	Hash     uint64 `cbor:"1,keyasint,omitempty"`
	HeadSize int64  `cbor:"2,keyasint,omitempty"`
	Rows     int    `cbor:"3,keyasint,omitempty"`
}

// PayloadReader gives access to one stored payload.
type PayloadReader interface {
	// Read returns exactly size bytes. It must not trust size before allocating.
	Read(offset, size int64) ([]byte, error)
	// Damaged is told, once, that the payload could not be read. It must not block.
	Damaged()
}

// Storable is a table of any row type, as the disk sees it.
type Storable interface {
	// Payload also reports whether the table was opened from that very payload.
	Payload() (payload Payload, opened bool, err error)
	// Bytes returns the stored form. Pages are checked and copied, not decoded.
	Bytes() ([]byte, error)
	Damaged() bool
}

// Open returns the table that reader holds. Nothing is read until it is used.
func (c *PageCache[V]) Open(payload Payload, reader PayloadReader) *Table[V] {
	if payload.Rows <= 0 {
		return c.Empty()
	}
	t := &Table[V]{cache: c, rows: payload.Rows, stored: &payload, damaged: new(atomic.Bool)}
	t.head = func() ([]byte, error) { return t.read(reader, 0, payload.HeadSize, payload.Hash) }
	t.pages = sync.OnceValues(func() ([]page, error) {
		head, err := t.head()
		if err != nil {
			return nil, err
		}
		decoded, err := block.Decode[[]page](head)
		if err != nil {
			return nil, t.fail(reader, err)
		}
		pages, offset := *decoded, payload.HeadSize
		for i := range pages {
			pages[i].reader, pages[i].offset = reader, offset
			offset += pages[i].Size
		}
		return pages, nil
	})
	return t
}

// Payload implements Storable.
func (t *Table[V]) Payload() (payload Payload, opened bool, err error) {
	if t.stored != nil {
		return *t.stored, true, nil
	}
	if t.rows == 0 {
		return Payload{}, false, nil
	}
	head, err := t.head()
	return Payload{Hash: xxh3.Hash(head), HeadSize: int64(len(head)), Rows: t.rows}, false, err
}

// isStoredAs reports whether t was opened from the payload that other has.
func (t *Table[V]) isStoredAs(other *Table[V]) bool {
	if t.stored == nil {
		return false
	}
	payload, _, err := other.Payload()
	return err == nil && payload == *t.stored
}

// Bytes implements Storable.
func (t *Table[V]) Bytes() ([]byte, error) {
	pages, err := t.pages()
	if err != nil {
		return nil, err
	}
	head, err := t.head()
	if err != nil {
		return nil, err
	}
	parts := [][]byte{head}
	for i := range pages {
		data, err := t.bytesOf(&pages[i])
		if err != nil {
			return nil, err
		}
		parts = append(parts, data)
	}
	return bytes.Join(parts, nil), nil
}

func (t *Table[V]) encodeHead() ([]byte, error) {
	pages, err := t.pages()
	if err != nil {
		return nil, err
	}
	return block.Encode(&pages)
}
