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
	// Denied, unless empty, is why the file lacks the database's catalog.
	Denied string
	// Others are the file's further databases.
	Others []*Contents

	byRef      map[catalog.Ref]*catalog.Description
	hasMarkers bool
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

// ensureMarkers works out the markers on first use, so that the first screen does not wait for them.
func (c *Contents) ensureMarkers() {
	if c.hasMarkers {
		return
	}
	c.hasMarkers = true
	contenthash.SetMarkers(c.Objects)
	if c.Marker == 0 {
		c.Marker = contenthash.Markers(c.Schemas, c.Objects).Version.Marker
	}
}

func (c *Contents) schemas() catalog.Schemas {
	s := c.Schemas
	s.All, s.SearchPath, s.Withheld = slices.Clone(s.All), slices.Clone(s.SearchPath), slices.Clone(s.Withheld)
	return s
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

func (c *Contents) all() []*Contents {
	return append([]*Contents{c}, c.Others...)
}

// of returns the contents of one of the file's databases.
func (c *Contents) of(database string) (*Contents, error) {
	for _, contents := range c.all() {
		switch {
		case contents.Database != database:
		case contents.Denied != "":
			return nil, dialects.NewError(dialects.Denied, contents.Denied, "")
		default:
			return contents, nil
		}
	}
	return nil, &dialects.Error{Class: dialects.Missing, Cause: fmt.Sprintf("the file holds the database %q, not %q", c.Database, database)}
}
