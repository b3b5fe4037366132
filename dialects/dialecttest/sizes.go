package dialecttest

import (
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// Sizes returns the database's sizes, in order.
func (s *Session) Sizes() []catalog.Size {
	s.t.Helper()
	sizes, err := s.Reader.(dialects.SizeReader).Sizes(s.t.Context(), s.Database)
	s.must(err)
	slices.SortFunc(sizes, func(a, b catalog.Size) int { return catalog.CompareRefs(a.Ref, b.Ref) })
	return sizes
}
