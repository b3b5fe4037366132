package filedb

import (
	"fmt"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/contenthash"
)

// Contents is the whole catalog of a file.
type Contents struct {
	// Marker covers all the rest, row estimates aside. If the engine leaves it
	// zero, it is worked out from them.
	Marker   catalog.Marker
	Database string
	Schemas  catalog.Schemas
	Objects  []*catalog.Description

	byRef    map[catalog.Ref]*catalog.Description
	isMarked bool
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

// mark works out the markers, which the first screen does not wait for.
func (c *Contents) mark() {
	if c.isMarked {
		return
	}
	c.isMarked = true
	contenthash.Mark(c.Objects)
	if c.Marker == 0 {
		c.Marker = contenthash.ReadMarkers(c.Schemas, c.Objects).Version.Marker
	}
}

func (c *Contents) schemas() catalog.Schemas {
	return catalog.Schemas{All: slices.Clone(c.Schemas.All), SearchPath: slices.Clone(c.Schemas.SearchPath)}
}

func (c *Contents) list(selection catalog.Selection) (objects []catalog.Object) {
	isSelected := selection.Filter()
	for _, object := range c.Objects {
		if isSelected(object.Object.Ref) {
			objects = append(objects, cloneObject(object.Object))
		}
	}
	return objects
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
