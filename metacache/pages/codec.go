package pages

import (
	"errors"

	"schematree/dialects/catalog"
	"schematree/metacache/block"
)

// Codec turns one page's rows into a block and back. Keys travel beside the
// rows, so a decoded row's Ref is filled in afterwards.
type Codec[V any] interface {
	Encode(keys Keys, rows []V) ([]byte, error)
	Decode(data []byte) (Keys, []V, error)
}

// Plain stores each row as its own CBOR.
type Plain[V any] struct{}

type plainPage[V any] struct {
	Keys Keys `cbor:"1,keyasint"`
	Rows []V  `cbor:"2,keyasint"`
}

// Encode implements Codec.
func (Plain[V]) Encode(keys Keys, rows []V) ([]byte, error) {
	return block.Encode(&plainPage[V]{keys, rows})
}

// Decode implements Codec.
func (Plain[V]) Decode(data []byte) (Keys, []V, error) {
	page, err := block.Decode[plainPage[V]](data)
	if err != nil {
		return nil, nil, err
	}
	return page.Keys, page.Rows, nil
}

// Keys are a page's Refs, with what neighbours share written once.
type Keys []keyRun

type keyRun struct {
	// Shared is each key of the run, less its name.
	Shared catalog.Ref `cbor:"1,keyasint"`
	Names  []string    `cbor:"2,keyasint"`
}

func (c *PageCache[V]) encode(rows []V) ([]byte, error) {
	var keys Keys
	for i := range rows {
		shared := c.key(&rows[i])
		name := shared.Name
		shared.Name = ""
		if len(keys) == 0 || keys[len(keys)-1].Shared != shared {
			keys = append(keys, keyRun{Shared: shared})
		}
		run := &keys[len(keys)-1]
		run.Names = append(run.Names, name)
	}
	return c.layout.Codec.Encode(keys, rows)
}

func (c *PageCache[V]) decode(data []byte) ([]V, error) {
	c.decodes.Add(1)
	keys, rows, err := c.layout.Codec.Decode(data)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, run := range keys {
		count += len(run.Names)
	}
	if count != len(rows) {
		return nil, errors.New("a page's keys and rows do not pair up")
	}
	next := 0
	for _, run := range keys {
		for _, name := range run.Names {
			key := c.layout.Key(&rows[next])
			*key = run.Shared
			key.Name = name
			next++
		}
	}
	return rows, nil
}
