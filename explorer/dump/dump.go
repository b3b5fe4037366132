// Package dump writes a snapshot as JSON. The same schema always gives the same bytes.
package dump

import (
	"cmp"
	"context"
	"errors"
	"io"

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
		Name    string `json:"name"`
		Comment string `json:"comment,omitempty"`
		Unread  bool   `json:"unread,omitempty"`
		// Withheld is only ever set for a database.
		Withheld catalog.Withholdings `json:"withheld,omitempty"`
	}
)

// Record is one object as a dump holds it.
type Record struct {
	Kind      catalog.Kind      `json:"kind"`
	Name      string            `json:"name"`
	Signature *string           `json:"signature,omitempty"`
	Comment   string            `json:"comment,omitempty"`
	Parent    *catalog.Relation `json:"parent,omitempty"`
	Unread    bool              `json:"unread,omitempty"`
	*catalog.Details
	*catalog.Links
}

// RecordOf returns an object's record. described says whether its details were read.
func RecordOf(d *catalog.Description, described bool) Record {
	ref := d.Object.Ref
	record := Record{
		Kind: ref.Kind, Name: ref.Name, Comment: d.Object.Comment, Parent: d.Object.Parent,
		Unread: !described, Details: &d.Details, Links: &d.Links,
	}
	if ref.Kind.IsRoutine() {
		record.Signature = &ref.Signature
	}
	return record
}

// Write streams the prefetched databases, and returns the objects that it wrote with
// blocked or withheld parts. Verify the snapshot first: damage found here cuts the output short.
func Write(ctx context.Context, out io.Writer, engine string, snapshot *metacache.Snapshot) (partial []catalog.Description, err error) {
	w := dumper{writer: newWriter(out)}
	w.open(catalogRecord{format, engine}, "databases")
	for _, d := range snapshot.Databases {
		if !snapshot.Prefetches(d) {
			continue
		}
		err := w.database(ctx, d, snapshot.Hidden(d))
		if errors.Is(err, metacache.ErrDamaged) {
			// Not ErrDamaged, on which a caller would mend the cache and write a second dump after this one.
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
	partial []catalog.Description
}

func (w *dumper) database(ctx context.Context, d *metacache.Database, withheld catalog.Withholdings) error {
	// What is remembered of a database that now denies entry cannot be checked.
	unread := d.Denied != "" || !d.Listed
	w.open(namespaceRecord{Name: d.Name, Unread: unread, Withheld: withheld}, "schemas")
	defer w.close()
	if unread || len(d.Schemas) == 0 {
		return nil
	}

	// Objects come in the order of their schemas, some of which have none.
	schemas := d.Schemas
	w.openSchema(schemas[0])
	defer w.close()
	advanceTo := func(name string) {
		for schemas[0].Name != name && len(schemas) > 1 {
			schemas = schemas[1:]
			w.close()
			w.openSchema(schemas[0])
		}
	}
	defer advanceTo(schemas[len(schemas)-1].Name)
	return d.Scan(func(object catalog.Description, described bool) error {
		advanceTo(object.Object.Ref.Schema)
		if object.Details.Blocked || object.Details.IsWithheld() {
			w.partial = append(w.partial, object)
		}
		w.record(RecordOf(&object, described))
		return cmp.Or(w.failure(), ctx.Err())
	})
}

func (w *dumper) openSchema(schema metacache.Schema) {
	w.open(namespaceRecord{Name: schema.Name, Comment: schema.Comment, Unread: schema.Loaded != metacache.BothLists}, "objects")
}
