// Package dump writes a snapshot as JSON. An unchanged database always gives the same bytes.
package dump

import (
	"context"
	"errors"
	"io"
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// format changes only if a reader of older dumps could misread new ones.
const format = 1

// The records above objects, each without its list of the next.
type (
	catalogRecord struct {
		Format int    `json:"format"`
		Engine string `json:"engine"`
	}
	namespaceRecord struct {
		Name      string `json:"name"`
		Comment   string `json:"comment,omitempty"`
		Extension string `json:"extension,omitempty"`
		catalog.Permissions
		Unread bool `json:"unread,omitempty"`
		// The rest is only ever set for a database.
		Covers        catalog.Coverage     `json:"covers,omitempty"`
		ObjectsUnread bool                 `json:"objects_unread,omitempty"`
		Withheld      catalog.Withholdings `json:"withheld,omitempty"`
	}
)

// Record is one object as a dump holds it.
type Record struct {
	Kind      catalog.Kind      `json:"kind"`
	Name      string            `json:"name"`
	Signature *string           `json:"signature,omitempty"`
	Comment   string            `json:"comment,omitempty"`
	Parent    *catalog.Relation `json:"parent,omitempty"`
	Extension string            `json:"extension,omitempty"`
	Unread    bool              `json:"unread,omitempty"`
	*catalog.Details
	*catalog.Links
}

// RecordOf returns an object's record. described says whether its details were read.
func RecordOf(d *catalog.Description, described bool) Record {
	ref, details := d.Object.Ref, d.Details
	details.Permissions = details.Sorted()
	record := Record{
		Kind: ref.Kind, Name: ref.Name, Comment: d.Object.Comment, Parent: d.Object.Parent, Extension: d.Object.Extension,
		Unread: !described, Details: &details, Links: &d.Links,
	}
	if ref.Kind.IsRoutine() || ref.Signature != "" {
		record.Signature = &ref.Signature
	}
	return record
}

// Write streams the prefetched databases, and returns the objects that it wrote with
// blocked or withheld parts. Verify the snapshot first: damage found here cuts the output short.
func Write(ctx context.Context, out io.Writer, engine string, snapshot *metacache.Snapshot, omit catalog.Omissions) (partial []catalog.Description, err error) {
	w := dumper{writer: newWriter(out), omit: omit}
	w.open(catalogRecord{format, engine}, "databases")
	for _, d := range snapshot.Databases {
		if !snapshot.Prefetches(d) {
			continue
		}
		implied := slices.DeleteFunc(slices.Clone(d.Withheld), func(w catalog.Withholding) bool { return !w.Implied || slices.Contains(omit, w.Aspect) })
		err := w.database(ctx, d, append(snapshot.Hidden(d), implied...))
		if errors.Is(err, metacache.ErrDamaged) {
			// Not ErrDamaged, on which a caller would rebuild the cache and write a second dump after this one.
			return nil, errors.New("the cache was damaged while the dump was being written; run it again")
		}
		if err != nil {
			return nil, err
		}
	}
	w.close()
	return w.partial, w.finish()
}

type dumper struct {
	*writer
	omit    catalog.Omissions
	partial []catalog.Description
}

func (w *dumper) database(ctx context.Context, d *metacache.Database, withheld catalog.Withholdings) error {
	// What is remembered of a database that now denies entry cannot be checked.
	unread := d.Denied != "" || !d.Listed
	w.open(namespaceRecord{
		Name: d.Name, Unread: unread, Covers: d.Coverage.Without(w.omit), ObjectsUnread: !unread && d.LacksOwnList(), Withheld: withheld,
	}, "schemas")
	defer w.close()
	if unread {
		return nil
	}
	// The database's own objects are stored among those of a schema named "", and are written last.
	var own []Record
	schemas := schemaCursor{writer: w.writer, omit: w.omit, ahead: d.Schemas}
	err := d.Scan(func(object catalog.Description, described bool) error {
		if w.omit.Omits(object.Object.Ref.Kind) {
			return nil
		}
		w.omit.Apply(&object.Details)
		if object.Details.Blocked || object.Details.IsWithheld() {
			w.partial = append(w.partial, object)
		}
		if record := RecordOf(&object, described); d.IsOwn(object.Object.Ref) {
			own = append(own, record)
		} else {
			schemas.advanceTo(object.Object.Ref.Schema)
			w.record(record)
		}
		if err := w.failure(); err != nil {
			return err
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	schemas.finish()
	if len(own) > 0 {
		w.nextList("objects")
	}
	for _, record := range own {
		w.record(record)
	}
	return nil
}

// schemaCursor writes a database's schemas in step with their objects, of which some have none.
type schemaCursor struct {
	writer *writer
	omit   catalog.Omissions
	// open is nil before the first schema.
	open  *metacache.Schema
	ahead []metacache.Schema
}

func (c *schemaCursor) advanceTo(name string) {
	for len(c.ahead) > 0 && (c.open == nil || c.open.Name != name) {
		c.advance()
	}
}

func (c *schemaCursor) advance() {
	if c.open != nil {
		c.writer.close()
	}
	c.open, c.ahead = &c.ahead[0], c.ahead[1:]
	c.writer.open(namespaceRecord{
		Name: c.open.Name, Comment: c.open.Comment, Extension: c.open.Extension,
		Permissions: c.omit.From(c.open.Sorted()), Unread: c.open.Loaded != metacache.BothLists,
	}, "objects")
}

func (c *schemaCursor) finish() {
	for len(c.ahead) > 0 {
		c.advance()
	}
	if c.open != nil {
		c.writer.close()
	}
}
