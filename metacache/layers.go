package metacache

import (
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// ErrDamaged is wrapped by every failure to read a snapshot.
var ErrDamaged = pages.ErrDamaged

// pageCaches holds the decoded pages of one connection, across all its snapshots.
type pageCaches struct {
	objects *pages.PageCache[catalog.Object]
	details *pages.PageCache[catalog.Details]
	links   *pages.PageCache[catalog.Links]
	names   *pages.PageCache[ColumnNames]
	sizes   *pages.PageCache[catalog.Size]
	// scanned is the latest work of scanInheritedBy.
	scanned atomic.Pointer[inheritance]
	// referenceCounts is keyed by the hash of a table of links.
	referenceCounts *lru.Cache[uint64, map[catalog.Relation]int]
}

func newPageCaches() *pageCaches {
	referenceCounts, _ := lru.New[uint64, map[catalog.Relation]int](8) // Only a size of zero fails.
	return &pageCaches{
		referenceCounts: referenceCounts,
		objects: pages.NewPageCache(pages.Layout[catalog.Object]{
			Key:      func(o *catalog.Object) *catalog.Ref { return &o.Ref },
			PageRows: 512, CachedPages: 128,
			Mentions: func(o *catalog.Object, mention func(pages.Tag)) {
				mention(nameTag(o.Ref.Name))
				if o.Parent != nil {
					mention(relationTag(*o.Parent))
				}
				if o.Extension != "" {
					mention(extensionTag(o.Extension))
				}
			},
		}),
		details: pages.NewPageCache(pages.Layout[catalog.Details]{
			Key:      func(d *catalog.Details) *catalog.Ref { return &d.Ref },
			PageRows: 192, CachedPages: 10,
			Codec: detailsCodec{},
			Mentions: func(d *catalog.Details, mention func(pages.Tag)) {
				mentionWords(d, mention)
				for _, parent := range d.Inherits {
					mention(relationTag(parent))
				}
			},
		}),
		links: pages.NewPageCache(pages.Layout[catalog.Links]{
			Key:      func(l *catalog.Links) *catalog.Ref { return &l.Ref },
			PageRows: 256, CachedPages: 64,
			Mentions: func(l *catalog.Links, mention func(pages.Tag)) {
				for i := range l.ForeignKeys {
					mention(relationTag(l.ForeignKeys[i].Target))
				}
				for _, used := range l.Uses {
					mention(relationTag(used))
				}
			},
		}),
		names: pages.NewPageCache(pages.Layout[ColumnNames]{
			Key:      func(n *ColumnNames) *catalog.Ref { return &n.Ref },
			PageRows: 1024, CachedPages: 2,
			Codec: namesCodec{},
		}),
		sizes: pages.NewPageCache(pages.Layout[catalog.Size]{
			Key:      func(s *catalog.Size) *catalog.Ref { return &s.Ref },
			PageRows: 512, CachedPages: 128,
		}),
	}
}

func nameTag(name string) pages.Tag {
	return pages.TagOf(catalog.Lower(name))
}

func relationTag(r catalog.Relation) pages.Tag {
	return pages.TagOf(r.Database, r.Schema, r.Name)
}
