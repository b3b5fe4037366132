package mysql

import (
	"time"

	"schematree/dialects/catalog"
)

// surveyLife is how long after a survey its findings may stand in for a read.
const surveyLife = 5 * time.Second

// surveyed is what a survey read when it found a change. The read that follows
// takes from it, instead of scanning the catalog twice more. Each part is
// given out once, so that whoever asks again sees the present. Nil holds nothing.
type surveyed struct {
	database string
	at       time.Time
	objects  map[catalog.Ref]*keptObject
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
