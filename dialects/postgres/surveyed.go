package postgres

import (
	"slices"

	"schematree/dialects/catalog"
)

// surveyed is the listing of a survey that found a change, kept for the read
// that follows. It answers once for each kind.
type surveyed struct {
	database string
	byKind   map[catalog.Kind][]catalog.Object
}

func newSurveyed(database string, objects []listed) surveyed {
	s := surveyed{database, map[catalog.Kind][]catalog.Object{}}
	for _, kind := range (Dialect{}).Traits().Kinds {
		s.byKind[kind] = nil
	}
	for _, object := range objects {
		s.byKind[object.Ref.Kind] = append(s.byKind[object.Ref.Kind], object.Object)
	}
	return s
}

// take answers a selection that names its kinds, unless one of them has been taken.
func (s surveyed) take(selection catalog.Selection) (objects []catalog.Object, ok bool) {
	isTaken := func(kind catalog.Kind) bool {
		_, held := s.byKind[kind]
		return !held
	}
	if selection.Database != s.database || len(selection.Kinds) == 0 || slices.ContainsFunc(selection.Kinds, isTaken) {
		return nil, false
	}
	for _, kind := range selection.Kinds {
		objects = append(objects, s.byKind[kind]...)
		delete(s.byKind, kind)
	}
	selected := selection.Filter()
	return slices.DeleteFunc(objects, func(object catalog.Object) bool { return !selected(object.Ref) }), true
}
