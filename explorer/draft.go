package explorer

import (
	"context"
	"slices"
	"sync/atomic"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// draft is one database as a job changes it, with the reads that change it.
// Either each step is published, or the steps are gathered beside the snapshot.
type draft struct {
	*job
	line *line
	name string
	// beside holds the gathered steps. It is nil when each is published.
	beside *atomic.Pointer[metacache.Database]
	// previous lends what cannot be read again.
	previous *metacache.Database
	// progress, if set, hears of each batch.
	progress func(stage Stage, done, total int)
	// applying, if set, gives the outcome of a step that is still being taken.
	applying <-chan error
}

// draftInPlace returns a draft whose steps fail if the database is not listed.
func (j *job) draftInPlace(line *line, name string) *draft {
	d, state := &draft{job: j, line: line, name: name}, j.State()
	if shown := state.Snapshot.Database(name); shown != nil {
		d.previous = shown.Over(state.stored)
	}
	return d
}

// database returns the draft as it stands.
func (d *draft) database() (*metacache.Database, error) {
	state, err := d.current()
	switch {
	case err != nil:
		return nil, err
	case d.beside != nil:
		return d.beside.Load(), nil
	}
	return d.in(state.Snapshot)
}

// in finds the database in a snapshot. If it has gone, the job must start over.
func (d *draft) in(snapshot *metacache.Snapshot) (*metacache.Database, error) {
	if database := snapshot.Database(d.name); database != nil {
		return database, nil
	}
	return nil, errSuperseded
}

type step func(*metacache.Database) (*metacache.Database, error)

// update takes one step. Steps beside the snapshot must not overlap.
func (d *draft) update(change step) error {
	if d.beside == nil {
		return d.publishStep(change)
	}
	database, err := d.database()
	if err == nil {
		database, err = change(database)
	}
	if err == nil {
		d.beside.Store(database)
	}
	return err
}

func (d *draft) publishStep(change step) error {
	return d.apply(func(snapshot *metacache.Snapshot) (*metacache.Snapshot, error) {
		database, err := d.in(snapshot)
		if err == nil {
			database, err = change(database)
		}
		if err != nil {
			return nil, err
		}
		return snapshot.With(database), nil
	})
}

func (d *draft) deny(cause error) error {
	return d.publishStep(func(db *metacache.Database) (*metacache.Database, error) { return db.Deny(cause.Error()), nil })
}

// schemasOf returns the schemas that the source's filter allows.
func (d *draft) schemasOf(ctx context.Context, reader dialects.Reader) (catalog.Schemas, error) {
	schemas, err := reader.Schemas(ctx, d.name)
	return d.allowed(schemas), err
}

func (d *draft) allowed(schemas catalog.Schemas) catalog.Schemas {
	schemas.All = slices.DeleteFunc(schemas.All, func(s catalog.Schema) bool { return !d.source.Filter.Allows(s.Name) })
	return schemas
}

func setSchemas(schemas catalog.Schemas) step {
	return func(db *metacache.Database) (*metacache.Database, error) {
		return db.SetSchemas(schemas)
	}
}

// wholeLists is the listing that covers some lists of some schemas.
func (d *draft) wholeLists(schemas []string, lists metacache.Lists) metacache.Listing {
	return metacache.Listing{
		Selection: catalog.Selection{Database: d.name, Schemas: schemas, Kinds: lists.Kinds(d.traits.Kinds)},
		Lists:     lists,
	}
}

// fetch fills in a listing. An engine with no such kinds is not asked.
func fetch(ctx context.Context, reader dialects.Reader, listing metacache.Listing) (_ metacache.Listing, err error) {
	if len(listing.Selection.Kinds) > 0 {
		listing.Objects, err = reader.Objects(ctx, listing.Selection)
	}
	return listing, err
}

// list reads and merges a listing, and returns the objects that marks do not vouch for.
func (d *draft) list(ctx context.Context, listing metacache.Listing, marks metacache.Marks) (outdated []catalog.Ref, err error) {
	if len(listing.Selection.Schemas) == 0 {
		return nil, nil
	}
	if listing.Objects == nil {
		listing, err = ask(ctx, d.line, func(ctx context.Context, reader dialects.Reader) (metacache.Listing, error) {
			return fetch(ctx, reader, listing)
		})
		if err != nil {
			return nil, err
		}
	}
	err = d.update(func(db *metacache.Database) (merged *metacache.Database, err error) {
		merged, outdated, err = db.MergeObjects(listing, marks)
		return merged, err
	})
	return outdated, err
}
