package metacache_test

import (
	"errors"
	"io"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
	"schematree/metacache"
	"schematree/metacache/block"
	"schematree/metacache/pages"
)

type memory []byte

func (m memory) Read(offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || size > int64(len(m))-offset {
		return nil, io.ErrUnexpectedEOF
	}
	return m[offset : offset+size], nil
}

func (memory) Damaged() {}

// FuzzAPayloadDecodesOrIsDamaged gives the input right hashes and compression,
// so that it reaches the decoders: once as a head, and once as a page.
func FuzzAPayloadDecodesOrIsDamaged(f *testing.F) {
	compressor, decompressor := must(zstd.NewWriter(nil)), must(zstd.NewReader(nil))
	stored := must(complete(shopObjects()...).Store(func(table pages.Storable) (pages.Payload, error) {
		payload, _, err := table.Payload()
		data := must(table.Bytes())
		f.Add(must(decompressor.DecodeAll(data[:payload.HeadSize], nil)))
		f.Add(must(decompressor.DecodeAll(data[payload.HeadSize:], nil)))
		return payload, err
	}))
	type headEntry struct {
		Last catalog.Ref `cbor:"1,keyasint"`
		Size int         `cbor:"3,keyasint"`
		Hash uint64      `cbor:"4,keyasint"`
	}

	f.Fuzz(func(t *testing.T, raw []byte) {
		data := compressor.EncodeAll(raw, nil)
		overPage := must(block.Encode(&[]headEntry{{Last: big, Size: len(data), Hash: xxh3.Hash(data)}}))
		for _, head := range [][]byte{data, overPage} {
			payload := pages.Payload{Hash: xxh3.Hash(head), HeadSize: int64(len(head)), Rows: 1}
			database := metacache.StoredDatabase{Outline: stored.Databases[0].Outline, Objects: payload, Details: payload, Names: payload, Links: payload}
			s := metacache.New(false).Restore(metacache.Stored{Databases: []metacache.StoredDatabase{database}},
				func(pages.Payload) pages.PayloadReader { return memory(string(head) + string(data)) })
			d := s.Database("shop")
			_, errDescribe := s.Describe(orders)
			_, errIncoming := s.Incoming(orders)
			_, errObjects := d.Objects("public", catalog.Table)
			for _, err := range []error{
				errDescribe, errIncoming, errObjects,
				d.Scan(func(catalog.Description, bool) error { return nil }),
				d.ScanColumnNames(func(*metacache.ColumnNames) error { return nil }),
			} {
				if err != nil && !errors.Is(err, metacache.ErrDamaged) {
					t.Fatalf("not classed as damage: %v", err)
				}
			}
		}
	})
}
