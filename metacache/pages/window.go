package pages

import (
	"sort"

	"schematree/dialects/catalog"
)

// Rank counts the rows that sort before key. It decodes at most one page.
func (t *Table[V]) Rank(key catalog.Ref) (int, error) {
	pages, err := t.pages()
	if err != nil {
		return 0, err
	}
	rank := 0
	for p := range pages {
		if catalog.CompareRefs(pages[p].Last, key) < 0 {
			rank += pages[p].Rows
			continue
		}
		rows, err := t.cachedRows(&pages[p])
		return rank + sort.Search(len(rows), func(i int) bool { return catalog.CompareRefs(t.cache.key(&rows[i]), key) >= 0 }), err
	}
	return rank, nil
}

// Window returns the rows whose ranks are at least from and below to. It
// decodes only the pages that hold them.
func (t *Table[V]) Window(from, to int) ([]*V, error) {
	pages, err := t.pages()
	if err != nil {
		return nil, err
	}
	var found []*V
	for p, first := 0, 0; p < len(pages) && first < to; p, first = p+1, first+pages[p].Rows {
		if first+pages[p].Rows <= from {
			continue
		}
		rows, err := t.cachedRows(&pages[p])
		if err != nil {
			return nil, err
		}
		for i := max(from-first, 0); i < min(to-first, len(rows)); i++ {
			found = append(found, &rows[i])
		}
	}
	return found, nil
}
