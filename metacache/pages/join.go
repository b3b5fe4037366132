package pages

import (
	"slices"

	"schematree/dialects/catalog"
)

// Diff visits, in order, the rows that may differ between two tables. A side
// that lacks the key is nil. Pages that both tables have are not read.
func Diff[V any](a, b *Table[V], visit func(a, b *V) error) error {
	if a == b || a.isStoredAs(b) {
		return nil
	}
	pagesA, err := a.pages()
	if err != nil {
		return err
	}
	pagesB, err := b.pages()
	if err != nil {
		return err
	}
	return join(&cursor[V]{table: a, pages: without(pagesA, pagesB)}, &cursor[V]{table: b, pages: without(pagesB, pagesA)}, visit)
}

// Join visits every key of two tables in order. A side that lacks the key is nil.
func Join[A, B any](a *Table[A], b *Table[B], visit func(*A, *B) error) error {
	pagesA, err := a.pages()
	if err != nil {
		return err
	}
	pagesB, err := b.pages()
	if err != nil {
		return err
	}
	return join(&cursor[A]{table: a, pages: pagesA}, &cursor[B]{table: b, pages: pagesB}, visit)
}

func without(pages, others []page) []page {
	hashes := make(map[uint64]bool, len(others))
	for i := range others {
		hashes[others[i].Hash] = true
	}
	return slices.DeleteFunc(slices.Clone(pages), func(p page) bool { return hashes[p.Hash] })
}

func join[A, B any](left *cursor[A], right *cursor[B], visit func(*A, *B) error) error {
	for {
		a, err := left.peek()
		if err != nil {
			return err
		}
		b, err := right.peek()
		if err != nil || a == nil && b == nil {
			return err
		}
		if a != nil && b != nil {
			switch order := catalog.CompareRefs(left.table.cache.key(a), right.table.cache.key(b)); {
			case order < 0:
				b = nil
			case order > 0:
				a = nil
			}
		}
		if a != nil {
			left.skip()
		}
		if b != nil {
			right.skip()
		}
		if err := visit(a, b); err != nil {
			return err
		}
	}
}

// cursor walks the rows of some of a table's pages.
type cursor[V any] struct {
	table *Table[V]
	pages []page
	rows  []V
}

// peek returns the next row, or nil at the end.
func (c *cursor[V]) peek() (*V, error) {
	for len(c.rows) == 0 {
		if len(c.pages) == 0 {
			return nil, nil
		}
		rows, err := c.table.rowsOf(&c.pages[0])
		if err != nil {
			return nil, err
		}
		c.rows, c.pages = rows, c.pages[1:]
	}
	return &c.rows[0], nil
}

func (c *cursor[V]) skip() {
	c.rows = c.rows[1:]
}
