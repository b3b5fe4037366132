package filedb

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/zeebo/xxh3"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// Contents is the whole catalog of a file.
type Contents struct {
	// Marker covers all the rest, row estimates aside. If the engine leaves it
	// zero, it is worked out from them.
	Marker   catalog.Marker
	Database string
	Schemas  dialects.Schemas
	Objects  []*catalog.Description

	byRef map[catalog.Ref]*catalog.Description
	marks []catalog.Mark
}

// NewDescription begins the description of an object.
func NewDescription(ref catalog.Ref) *catalog.Description {
	return &catalog.Description{Object: catalog.Object{Ref: ref}, Details: catalog.Details{Ref: ref}, Links: catalog.Links{Ref: ref}}
}

func (c *Contents) find(ref catalog.Ref) *catalog.Description {
	if c.byRef == nil {
		c.byRef = make(map[catalog.Ref]*catalog.Description, len(c.Objects))
		for _, object := range c.Objects {
			c.byRef[object.Object.Ref] = object
		}
	}
	return c.byRef[ref]
}

// survey marks each object with a hash of all that is known of it, so a mark
// moves exactly when the object does, whatever the cause.
func (c *Contents) survey() (catalog.Marker, []catalog.Mark) {
	if c.marks == nil {
		c.marks = make([]catalog.Mark, len(c.Objects))
		var workers sync.WaitGroup
		cores := runtime.GOMAXPROCS(0)
		for first := range cores {
			workers.Go(func() {
				for i := first; i < len(c.marks); i += cores {
					c.marks[i] = markOf(c.Objects[i])
				}
			})
		}
		workers.Wait()
	}
	if c.Marker == 0 {
		var sum catalog.Marker
		for _, mark := range c.marks {
			sum += mark.Marker
		}
		c.Marker = markerOf(c.Database, c.Schemas, sum)
	}
	return c.Marker, slices.Clone(c.marks)
}

func markOf(object *catalog.Description) catalog.Mark {
	listing := object.Object
	listing.Rows = 0
	return catalog.Mark{Ref: listing.Ref, Marker: markerOf(listing.Ref, listing, &object.Details, &object.Links)}
}

func markerOf(parts ...any) catalog.Marker {
	encoded, err := cbor.Marshal(parts)
	if err != nil {
		return 0
	}
	return catalog.Marker(xxh3.Hash(encoded))
}

func (c *Contents) check(database string) error {
	if database == c.Database {
		return nil
	}
	return &dialects.Error{Class: dialects.Missing, Cause: fmt.Sprintf("the file holds the database %q, not %q", c.Database, database)}
}

func cloneObject(object catalog.Object) catalog.Object {
	if object.Parent != nil {
		object.Parent = new(*object.Parent)
	}
	return object
}

func cloneDetails(d catalog.Details) catalog.Details {
	d.Columns, d.PrimaryKey = slices.Clone(d.Columns), slices.Clone(d.PrimaryKey)
	d.Constraints, d.Indexes, d.Triggers = slices.Clone(d.Constraints), slices.Clone(d.Indexes), slices.Clone(d.Triggers)
	d.Labels, d.Options = slices.Clone(d.Labels), slices.Clone(d.Options)
	for i, constraint := range d.Constraints {
		d.Constraints[i].Columns = slices.Clone(constraint.Columns)
	}
	for i, index := range d.Indexes {
		d.Indexes[i].Parts = slices.Clone(index.Parts)
	}
	return d
}

func cloneLinks(l catalog.Links) catalog.Links {
	l.ForeignKeys, l.Uses = slices.Clone(l.ForeignKeys), slices.Clone(l.Uses)
	for i, key := range l.ForeignKeys {
		l.ForeignKeys[i].Columns, l.ForeignKeys[i].TargetColumns = slices.Clone(key.Columns), slices.Clone(key.TargetColumns)
	}
	return l
}
