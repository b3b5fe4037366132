// Package pages is the storage under each layer of a snapshot: an immutable
// table of rows, sorted by Ref and cut into compressed pages.
//
// Whether a page ends at a row depends on that row's key alone. So equal rows
// give equal pages however they were arrived at, an edit rewrites only the
// pages it touches, and two tables are compared by skipping equal hashes.
package pages

import (
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
)

// Layout says how rows of one type are stored.
type Layout[V any] struct {
	// Key points at the row's Ref, which is stored apart from the rest of the row.
	Key func(*V) *catalog.Ref
	// PageRows is the mean number of rows in a page.
	PageRows uint64
	// CachedPages is how many decoded pages are kept.
	CachedPages int
	// Mentions, if set, gives the tags by which Table.Mentioning finds a row.
	Mentions func(row *V, mention func(Tag))
	// Codec is Plain unless set.
	Codec Codec[V]
}

// Tag is a short hash of something that a row mentions.
type Tag uint32

// TagOf hashes the parts of a name. Tags collide, so a match must be confirmed.
func TagOf(parts ...string) Tag {
	return Tag(hashOf(parts...) % (1 << (8 * tagSize)))
}

// HashRef is a hash of ref that stays the same in every release.
func HashRef(ref catalog.Ref) uint64 {
	return hashOf(ref.Schema, string(ref.Kind), ref.Name, ref.Signature)
}

func hashOf(parts ...string) uint64 {
	var hash uint64
	for _, part := range parts {
		hash = xxh3.HashStringSeed(part, hash)
	}
	return hash
}

// PageCache makes tables of one layout, and holds their bounded cache of decoded pages.
type PageCache[V any] struct {
	layout  Layout[V]
	decoded *lru.Cache[uint64, []V]
	decodes atomic.Int64
}

// NewPageCache returns an empty cache.
func NewPageCache[V any](layout Layout[V]) *PageCache[V] {
	if layout.Codec == nil {
		layout.Codec = Plain[V]{}
	}
	decoded, _ := lru.New[uint64, []V](max(layout.CachedPages, 1)) // Fails only for a size below 1.
	return &PageCache[V]{layout: layout, decoded: decoded}
}

// Empty returns a table with no rows.
func (c *PageCache[V]) Empty() *Table[V] {
	return c.table(nil, new(atomic.Bool))
}

// Decodes counts the pages decoded so far.
func (c *PageCache[V]) Decodes() int {
	return int(c.decodes.Load())
}

func (c *PageCache[V]) key(row *V) catalog.Ref {
	return *c.layout.Key(row)
}

func (c *PageCache[V]) endsPage(key catalog.Ref) bool {
	return HashRef(key)%c.layout.PageRows == 0
}
