package metacache

import (
	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// ErrDamaged is wrapped by every failure to read a snapshot.
var ErrDamaged = pages.ErrDamaged

// shelves holds the decoded pages of one connection, across all its snapshots.
type shelves struct {
	objects *pages.Shelf[catalog.Object]
	details *pages.Shelf[catalog.Details]
	links   *pages.Shelf[catalog.Links]
	names   *pages.Shelf[ColumnNames]
}

func newShelves() *shelves {
	return &shelves{
		objects: pages.NewShelf(pages.Layout[catalog.Object]{
			Key:      func(o *catalog.Object) *catalog.Ref { return &o.Ref },
			PageRows: 512, CachedPages: 128,
			Mentions: func(o *catalog.Object, mention func(pages.Tag)) {
				mention(nameTag(o.Ref.Name))
				if o.Parent != nil {
					mention(relationTag(*o.Parent))
				}
			},
		}),
		details: pages.NewShelf(pages.Layout[catalog.Details]{
			Key:      func(d *catalog.Details) *catalog.Ref { return &d.Ref },
			PageRows: 192, CachedPages: 10,
			Codec: detailsCodec{},
		}),
		links: pages.NewShelf(pages.Layout[catalog.Links]{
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
		names: pages.NewShelf(pages.Layout[ColumnNames]{
			Key:      func(n *ColumnNames) *catalog.Ref { return &n.Ref },
			PageRows: 1024, CachedPages: 2,
			Codec: namesCodec{},
		}),
	}
}

func nameTag(name string) pages.Tag {
	return pages.TagOf(catalog.Lower(name))
}

func relationTag(r catalog.Relation) pages.Tag {
	return pages.TagOf(r.Database, r.Schema, r.Name)
}
