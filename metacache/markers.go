package metacache

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// ObjectMarkers holds the marker of each object. Nil matches nothing.
type ObjectMarkers map[catalog.Ref]catalog.Marker

// MarkerTree is what a reader gave, summed level by level as a database sums its own markers.
type MarkerTree struct {
	catalog.Markers
	ByObject ObjectMarkers
	// schemas holds, for each schema, a sum for each of its lists.
	schemas map[string]listSums
	// own is the sum of the objects that belong to no schema.
	own catalog.Marker
}

type listSums [BothLists]catalog.Marker

// NewMarkerTree sums the markers.
func NewMarkerTree(markers catalog.Markers) *MarkerTree {
	tree := &MarkerTree{Markers: markers, ByObject: make(ObjectMarkers, len(markers.Objects)), schemas: map[string]listSums{}}
	for i := range markers.Objects {
		ref, marker := markers.Objects[i].Ref, markers.Objects[i].Marker
		tree.ByObject[ref] = marker
		// An object without a marker must not match its cached copy, which has none either.
		part := markerTerm(ref, max(marker, 1))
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

// markerTerm is an object's part of its group's marker. The terms are added, so that a
// group's marker follows an edit without a look at the other objects.
func markerTerm(ref catalog.Ref, marker catalog.Marker) catalog.Marker {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(marker))
	return catalog.Marker(xxh3.HashSeed(bytes[:], pages.HashRef(ref)))
}

// OutdatedSchemas returns the schemas whose given list is not loaded, or differs from the tree.
func (d *Database) OutdatedSchemas(tree *MarkerTree, list Lists) []string {
	var outdated []string
	for i := range d.Schemas {
		schema := &d.Schemas[i]
		if schema.Loaded&list == 0 || tree.Version.Marker == 0 || schema.markerOf(list) != tree.schemas[schema.Name][list] {
			outdated = append(outdated, schema.Name)
		}
	}
	return outdated
}

// IsOwnListOutdated is OutdatedSchemas for the database's own objects.
func (d *Database) IsOwnListOutdated(tree *MarkerTree) bool {
	return len(d.OwnKinds) > 0 && (d.LacksOwnList() || tree.Version.Marker == 0 || d.Own.markerOf(BothLists) != tree.own)
}

func (s *Schema) markerOf(lists Lists) (sum catalog.Marker) {
	for _, group := range s.Groups {
		if lists&ListOf(group.Kind) != 0 {
			sum += group.Marker
		}
	}
	return sum
}

// SetVersionIfCurrent gives the database the tree's version, if it holds just what the
// tree lists. Otherwise it gets none, so that the next check looks closer.
func (d *Database) SetVersionIfCurrent(tree *MarkerTree) (*Database, error) {
	next := d.edited()
	switch {
	case !d.isWhole():
	case tree.Version.Marker == 0:
		blocked, err := d.Blocked()
		next.Unmarked = len(blocked) == 0
		return next, err
	case len(d.OutdatedSchemas(tree, ObjectList))+len(d.OutdatedSchemas(tree, RoutineList)) == 0 && !d.IsOwnListOutdated(tree):
		next.Version.Marker = tree.Version.Marker
	}
	return next, nil
}

// IsTorn reports whether any of refs, which have just been read, was not in the state that its marker stands for.
func (d *Database) IsTorn(refs []catalog.Ref, markers ObjectMarkers) (bool, error) {
	for _, ref := range refs {
		object, err := d.objects.Get(ref)
		_, isMarked := markers[ref]
		switch {
		case err != nil || object == nil && isMarked:
			return true, err
		case object == nil || object.Marker == markers[ref]:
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
	// A blocked object has no marker, and so its database has no version.
	if d.Version.Marker != 0 || d.Unmarked {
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
		hasOldLinks := d.LinksState.Status.IsRetried() && !d.LinksState.ReadAt.IsZero()
		return d.Version.Marker == 0 && !d.Unmarked || hasOldLinks
	})
}

// clearMarkersUnlike takes the markers from those of refs that have another in seen.
func (d *Database) clearMarkersUnlike(refs []catalog.Ref, seen ObjectMarkers) (*Database, error) {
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
// version with another marker changes nothing.
func (s *Snapshot) MarkChecked(database string, version catalog.DatabaseVersion, at time.Time) *Snapshot {
	d := s.Database(database)
	if d == nil || !version.Marker.Matches(d.Version.Marker) {
		return s
	}
	next := d.clone()
	next.Version, next.CheckedAt = version, at
	return s.With(next)
}

// WithChangeTokens gives each database the change token of its version, if the markers agree.
func (s *Snapshot) WithChangeTokens(versions map[string]catalog.DatabaseVersion) *Snapshot {
	return s.withEach(func(d *Database) *Database {
		version := versions[d.Name]
		if !version.Marker.Matches(d.Version.Marker) {
			return d
		}
		next := d.clone()
		next.Version = version
		return next
	})
}
