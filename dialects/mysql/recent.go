package mysql

import (
	"time"

	"schematree/dialects/catalog"
)

// recentReadLife is how long a recentRead may answer in place of the server.
const recentReadLife = 5 * time.Second

// recentRead is what ReadMarkers read when it found a change. The Details and Links
// that follow answer from it, instead of scanning the catalog twice more. Each
// part is given out once, so that a second call reads the server.
type recentRead struct {
	at      time.Time
	objects map[catalog.Ref]*keptObject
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

func newRecentRead(objects []*catalog.Description, now time.Time) *recentRead {
	s := &recentRead{at: now, objects: make(map[catalog.Ref]*keptObject, len(objects))}
	for _, object := range objects {
		s.objects[object.Object.Ref] = &keptObject{Description: object}
	}
	return s
}

func (s *recentRead) take(wanted part, refs []catalog.Ref) (objects []*catalog.Description, ok bool) {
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
