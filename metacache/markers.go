package metacache

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// Marks holds the marker of each object in a survey. Nil vouches for nothing.
type Marks map[catalog.Ref]catalog.Marker

// MarkerTree is a survey, summed level by level as a database sums its own markers.
type MarkerTree struct {
	catalog.Survey
	Marks Marks
	// schemas holds, for each schema, a sum for each of its lists.
	schemas map[string]listSums
	// own is the sum of the objects that belong to no schema.
	own catalog.Marker
}

type listSums [BothLists]catalog.Marker

// NewMarkerTree sums a survey.
func NewMarkerTree(survey catalog.Survey) *MarkerTree {
	tree := &MarkerTree{Survey: survey, Marks: make(Marks, len(survey.Objects)), schemas: map[string]listSums{}}
	for i := range survey.Objects {
		ref, marker := survey.Objects[i].Ref, survey.Objects[i].Marker
		tree.Marks[ref] = marker
		// An object without a marker must not match its cached copy, which has none either.
		part := share(ref, max(marker, 1))
		if ref.Kind.IsDatabaseLevel() {
			tree.own += part
			continue
		}
		sums := tree.schemas[ref.Schema]
		sums[ListOf(ref.Kind)] += part
		tree.schemas[ref.Schema] = sums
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
		if schema.Loaded&list == 0 || tree.Stamp.Marker == 0 || schema.markerOf(list) != tree.schemas[schema.Name][list] {
			outdated = append(outdated, schema.Name)
		}
	}
	return outdated
}

// IsOwnListOutdated is OutdatedSchemas for the database's own objects.
func (d *Database) IsOwnListOutdated(tree *MarkerTree) bool {
	return len(d.OwnKinds) > 0 && (d.LacksOwnList() || tree.Stamp.Marker == 0 || d.Own.markerOf(BothLists) != tree.own)
}

func (s *Schema) markerOf(lists Lists) (sum catalog.Marker) {
	for _, group := range s.Groups {
		if lists&ListOf(group.Kind) != 0 {
			sum += group.Marker
		}
	}
	return sum
}

// Vouch gives the database the survey's marker, if it holds just what was
// surveyed. Otherwise it gets none, so that the next check looks closer.
func (d *Database) Vouch(tree *MarkerTree) (*Database, error) {
	next := d.edited()
	switch {
	case !d.isWhole():
	case tree.Stamp.Marker == 0:
		blocked, err := d.Blocked()
		next.Unmarked = len(blocked) == 0
		return next, err
	case len(d.OutdatedSchemas(tree, ObjectList))+len(d.OutdatedSchemas(tree, RoutineList)) == 0 && !d.IsOwnListOutdated(tree):
		next.Stamp.Marker = tree.Stamp.Marker
	}
	return next, nil
}

// IsTorn reports whether any of refs, which have just been read, was not in the state that marks give.
func (d *Database) IsTorn(refs []catalog.Ref, marks Marks) (bool, error) {
	for _, ref := range refs {
		object, err := d.objects.Get(ref)
		_, isSurveyed := marks[ref]
		switch {
		case err != nil || object == nil && isSurveyed:
			return true, err
		case object == nil || object.Marker == marks[ref]:
			continue
		}
		if details, err := d.details.Get(ref); details == nil || !details.Blocked {
			return true, err
		}
	}
	return false, nil
}

// Blocked returns, in order, the objects of which a lock kept something from being read.
func (d *Database) Blocked() (blocked []catalog.Ref, err error) {
	// A blocked object has no marker, and so its database has no stamp.
	if d.Stamp.Marker != 0 || d.Unmarked {
		return nil, nil
	}
	err = d.objects.Scan(func(object *catalog.Object) error {
		if object.Marker != 0 {
			return nil
		}
		details, err := d.details.Get(object.Ref)
		if details != nil && details.Blocked {
			blocked = append(blocked, object.Ref)
		}
		return err
	})
	return blocked, err
}

// IsExact reports whether the snapshot is complete, and each prefetched database
// holds one state of its schema, rather than parts from before and after a change.
func (s *Snapshot) IsExact() bool {
	return s.Complete() && !slices.ContainsFunc(s.enterable(), func(d *Database) bool {
		hasOldLinks := d.Slice.Status.IsRetried() && !d.Slice.ReadAt.IsZero()
		return d.Stamp.Marker == 0 && !d.Unmarked || hasOldLinks
	})
}

// clearMarkersUnlike takes the markers from those of refs that have another in seen.
func (d *Database) clearMarkersUnlike(refs []catalog.Ref, seen Marks) (*Database, error) {
	var before []*catalog.Object
	var after []catalog.Object
	for _, ref := range refs {
		object, err := d.objects.Get(ref)
		if err != nil {
			return nil, err
		}
		if object != nil && object.Marker != 0 && object.Marker != seen[ref] {
			before, after = append(before, object), append(after, *object)
			after[len(after)-1].Marker = 0
		}
	}
	return d.editObjects(before, after)
}

// MarkChecked records that a database was found unchanged at a given time. A
// stamp with another marker changes nothing.
func (s *Snapshot) MarkChecked(database string, stamp catalog.Stamp, at time.Time) *Snapshot {
	d := s.Database(database)
	if d == nil || !stamp.Marker.Vouches(d.Stamp.Marker) {
		return s
	}
	next := d.clone()
	next.Stamp, next.CheckedAt = stamp, at
	return s.With(next)
}

// WithPulses gives each database the pulse of its stamp, if the markers agree.
func (s *Snapshot) WithPulses(stamps map[string]catalog.Stamp) *Snapshot {
	return s.withEach(func(d *Database) *Database {
		stamp := stamps[d.Name]
		if !stamp.Marker.Vouches(d.Stamp.Marker) {
			return d
		}
		next := d.clone()
		next.Stamp = stamp
		return next
	})
}
