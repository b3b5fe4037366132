package pages

import (
	"slices"
	"sort"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"schematree/dialects/catalog"
	"schematree/metacache/block"
)

// edit puts row under key, or deletes key if row is nil.
type edit[V any] struct {
	key catalog.Ref
	row *V
}

// Edit returns a table with puts set and deletes gone, sharing the pages that
// neither touches. No key may be among both.
func (t *Table[V]) Edit(puts []V, deletes []catalog.Ref) (*Table[V], error) {
	if len(puts)+len(deletes) == 0 {
		return t, nil
	}
	old, err := t.pages()
	if err != nil {
		return nil, err
	}
	edits := t.cache.sortedEdits(puts, deletes)
	next := builder[V]{cache: t.cache, pages: make([]*page, 0, len(old)+1)}
	next.encoding.SetLimit(block.Concurrency)
	for p := range old {
		own := len(edits)
		if p < len(old)-1 || t.cache.endsPage(old[p].Last) {
			own = sort.Search(own, func(i int) bool { return catalog.CompareRefs(edits[i].key, old[p].Last) > 0 })
		}
		if own == 0 && len(next.open) == 0 {
			next.pages = append(next.pages, &old[p])
			continue
		}
		rows, err := t.rowsOf(&old[p])
		if err != nil {
			return nil, err
		}
		next.merge(rows, edits[:own])
		edits = edits[own:]
	}
	next.merge(nil, edits)
	edited, err := next.finish()
	if err != nil {
		return nil, err
	}
	return t.cache.table(edited, t.damaged), nil
}

func (c *PageCache[V]) sortedEdits(puts []V, deletes []catalog.Ref) []edit[V] {
	edits := make([]edit[V], 0, len(puts)+len(deletes))
	for i := range puts {
		edits = append(edits, edit[V]{c.key(&puts[i]), &puts[i]})
	}
	for _, key := range deletes {
		edits = append(edits, edit[V]{key: key})
	}
	slices.SortFunc(edits, func(a, b edit[V]) int { return catalog.CompareRefs(a.key, b.key) })
	return slices.CompactFunc(edits, func(a, b edit[V]) bool { return a.key == b.key })
}

// builder cuts a sorted stream of rows into pages.
type builder[V any] struct {
	cache    *PageCache[V]
	pages    []*page
	open     []*V
	encoding errgroup.Group
}

func (b *builder[V]) merge(rows []V, edits []edit[V]) {
	for _, edit := range edits {
		for len(rows) > 0 {
			order := catalog.CompareRefs(b.cache.key(&rows[0]), edit.key)
			if order > 0 {
				break
			}
			if order < 0 {
				b.add(&rows[0])
			}
			rows = rows[1:]
		}
		if edit.row != nil {
			b.add(edit.row)
		}
	}
	for i := range rows {
		b.add(&rows[i])
	}
}

func (b *builder[V]) add(row *V) {
	b.open = append(b.open, row)
	if b.cache.endsPage(b.cache.key(row)) {
		b.closePage()
	}
}

// closePage has the open rows encoded in the background.
func (b *builder[V]) closePage() {
	if len(b.open) == 0 {
		return
	}
	open, closed := b.open, new(page)
	b.open, b.pages = nil, append(b.pages, closed)
	b.encoding.Go(func() error {
		rows := make([]V, len(open))
		for i, row := range open {
			rows[i] = *row
		}
		data, err := b.cache.encode(rows)
		*closed = page{
			Last: b.cache.key(&rows[len(rows)-1]),
			Rows: len(rows),
			Size: int64(len(data)),
			Hash: xxh3.Hash(data),
			Tags: b.cache.tagsOf(rows),
			data: data,
		}
		return err
	})
}

func (b *builder[V]) finish() ([]page, error) {
	b.closePage()
	err := b.encoding.Wait()
	pages := make([]page, len(b.pages))
	for i, p := range b.pages {
		pages[i] = *p
	}
	return pages, err
}
