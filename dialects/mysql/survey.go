package mysql

import (
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
)

// surveyLife is how long after a survey its findings may stand in for a read.
const surveyLife = 5 * time.Second

func surveyOf(objects []*catalog.Description) catalog.Survey {
	// A database without objects has a marker too.
	survey := catalog.Survey{Stamp: catalog.Stamp{Marker: 1}, Marks: make([]catalog.Mark, len(objects))}
	hash := xxh3.New()
	encoder := cbor.NewEncoder(hash)
	for i, object := range objects {
		hash.Reset()
		// Neither a hash nor the encoding of these types can fail.
		_ = encoder.Encode([]any{object.Object.Ref, object.Object.Comment, &object.Details, &object.Links})
		survey.Marks[i] = catalog.Mark{Ref: object.Object.Ref, Marker: catalog.Marker(hash.Sum64())}
		survey.Stamp.Marker += survey.Marks[i].Marker
	}
	return survey
}

// surveyed is what a survey read when it found a change. The read that follows
// takes from it, instead of scanning the catalog four more times. Each part is
// given out once, so that whoever asks again sees the present. Nil holds nothing.
type surveyed struct {
	database string
	at       time.Time
	objects  map[catalog.Ref]*keptObject
	// The listings that have been taken.
	relations, routines bool
}

type keptObject struct {
	*catalog.Description
	taken part
}

// part is a set of the parts of a description.
type part uint8

const (
	detailsPart part = 1 << iota
	linksPart
)

func keep(database string, objects []*catalog.Description, now time.Time) *surveyed {
	s := &surveyed{database: database, at: now, objects: make(map[catalog.Ref]*keptObject, len(objects))}
	for _, object := range objects {
		s.objects[object.Object.Ref] = &keptObject{Description: object}
	}
	return s
}

// takeListing returns at least the objects of a scope.
func (s *surveyed) takeListing(within scope) (objects []catalog.Object, ok bool) {
	if s == nil || within.database != s.database || within.names != nil || within.relations && s.relations || within.routines && s.routines {
		return nil, false
	}
	s.relations, s.routines = s.relations || within.relations, s.routines || within.routines
	for _, object := range s.objects {
		objects = append(objects, object.Object)
	}
	return objects, true
}

func (s *surveyed) take(wanted part, refs []catalog.Ref) (objects []*catalog.Description, ok bool) {
	if s == nil {
		return nil, false
	}
	for _, ref := range refs {
		object := s.objects[ref]
		if object == nil || object.taken&wanted != 0 {
			return nil, false
		}
		object.taken |= wanted
		objects = append(objects, object.Description)
	}
	return objects, true
}
