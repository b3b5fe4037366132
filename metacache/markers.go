package metacache

import (
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// Marks holds the marker of each object in a survey. Nil vouches for nothing.
type Marks map[catalog.Ref]catalog.Marker

// MarkerTree is a survey, summed level by level as a database sums its own markers.
type MarkerTree struct {
	Stamp catalog.Stamp
	Marks Marks
	// schemas holds, for each schema, a sum for each of its lists.
	schemas map[string]listSums
}

type listSums [BothLists]catalog.Marker

// NewMarkerTree sums a survey.
func NewMarkerTree(survey catalog.Survey) *MarkerTree {
	tree := &MarkerTree{Stamp: survey.Stamp, Marks: make(Marks, len(survey.Marks)), schemas: map[string]listSums{}}
	for _, mark := range survey.Marks {
		tree.Marks[mark.Ref] = mark.Marker
		sums := tree.schemas[mark.Ref.Schema]
		// An object without a marker must not match its cached copy, which has none either.
		sums[ListOf(mark.Ref.Kind)] += share(mark.Ref, max(mark.Marker, 1))
		tree.schemas[mark.Ref.Schema] = sums
	}
	return tree
}

// share is an object's part of its group's marker. Shares are added, so that a
// group's marker follows an edit without a look at the other objects.
func share(ref catalog.Ref, marker catalog.Marker) catalog.Marker {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(marker))
	return catalog.Marker(xxh3.HashSeed(bytes[:], pages.HashRef(ref)))
}

// OutdatedSchemas returns the schemas whose given list is not loaded, or differs from the survey.
func (d *Database) OutdatedSchemas(tree *MarkerTree, list Lists) []string {
	var outdated []string
	for i := range d.Schemas {
		schema := &d.Schemas[i]
		var sum catalog.Marker
		for _, group := range schema.Groups {
			if ListOf(group.Kind) == list {
				sum += group.Marker
			}
		}
		if schema.Loaded&list == 0 || tree.Stamp.Marker == 0 || sum != tree.schemas[schema.Name][list] {
			outdated = append(outdated, schema.Name)
		}
	}
	return outdated
}

// Vouch gives the database the survey's stamp, if it holds just what was
// surveyed. Otherwise it gets none, so that the next check looks closer.
func (d *Database) Vouch(tree *MarkerTree, now time.Time) *Database {
	next := d.clone()
	next.Stamp, next.CheckedAt = catalog.Stamp{}, now
	if d.isWhole() && len(d.OutdatedSchemas(tree, ObjectList))+len(d.OutdatedSchemas(tree, RoutineList)) == 0 {
		next.Stamp = tree.Stamp
	}
	return next
}

// Distrust takes the markers from the objects that moved between two surveys.
// A marker made of content may come back, and must not then vouch for what was
// read in between.
func (d *Database) Distrust(earlier, later *MarkerTree) (*Database, error) {
	var before []*catalog.Object
	var after []catalog.Object
	for ref, marker := range earlier.Marks {
		if later.Marks[ref] == marker {
			continue
		}
		object, err := d.objects.Get(ref)
		if err != nil {
			return nil, err
		}
		if object != nil {
			before, after = append(before, object), append(after, *object)
			after[len(after)-1].Marker = 0
		}
	}
	return d.editObjects(before, after)
}

// Confirm records that the database was found unchanged at a given time. A
// stamp with another marker changes nothing.
func (d *Database) Confirm(stamp catalog.Stamp, at time.Time) *Database {
	if !stamp.Marker.Vouches(d.Stamp.Marker) {
		return d
	}
	next := d.clone()
	next.Stamp, next.CheckedAt = stamp, at
	return next
}

// WithoutPulses forgets the pulses, for when they would vouch for a list of
// databases that was not read after them.
func (s *Snapshot) WithoutPulses() *Snapshot {
	return s.withEach(func(d *Database) *Database {
		next := d.clone()
		next.Stamp.Pulse = ""
		return next
	})
}
