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
func (d *draft) schemasOf(ctx context.Context, reader dialects.Reader) (dialects.Schemas, error) {
	schemas, err := reader.Schemas(ctx, d.name)
	schemas.All = slices.DeleteFunc(schemas.All, func(s catalog.Schema) bool { return !d.source.Filter.Allows(s.Name) })
	return schemas, err
}

func setSchemas(schemas dialects.Schemas) step {
	return func(db *metacache.Database) (*metacache.Database, error) {
		return db.SetSchemas(schemas.All, schemas.SearchPath)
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
	listing, err = ask(ctx, d.line, func(ctx context.Context, reader dialects.Reader) (metacache.Listing, error) {
		return fetch(ctx, reader, listing)
	})
	if err != nil {
		return nil, err
	}
	err = d.update(func(db *metacache.Database) (merged *metacache.Database, err error) {
		merged, outdated, err = db.MergeObjects(listing, marks)
		return merged, err
	})
	return outdated, err
}

func (d *draft) readDetails(ctx context.Context, refs []catalog.Ref) (metacache.Reading, error) {
	if len(refs) == 0 {
		return metacache.Reading{}, nil
	}
	found, err := ask(ctx, d.line, func(ctx context.Context, reader dialects.Reader) ([]catalog.Details, error) {
		return reader.Details(ctx, refs)
	})
	return metacache.Reading{Asked: refs, Found: found}, err
}

// describe reads the details of those refs that, when their turn comes, still
// lack details that marks vouch for. After each batch it calls done.
func (d *draft) describe(ctx context.Context, refs []catalog.Ref, marks metacache.Marks, done func(context.Context) error) error {
	read := 0
	_, err := inBatches(ctx, refs, d.traits.Batch, func(batch []catalog.Ref) (func() error, error) {
		d.count(StageColumns, read, len(refs))
		read += len(batch)
		db, err := d.database()
		if err != nil {
			return nil, err
		}
		if batch, err = db.Lacking(batch, marks); err != nil {
			return nil, err
		}
		reading, err := d.readDetails(ctx, batch)
		isLast := read == len(refs)
		return func() error {
			err := d.update(func(db *metacache.Database) (*metacache.Database, error) {
				return db.SetDetails(reading, marks, d.previous)
			})
			if err != nil || done == nil || isLast {
				return err
			}
			return done(ctx)
		}, err
	})
	return err
}

// link reads the relationships that start at refs. If that fails for a reason
// of its own, the slice is marked, keeps what was known, and ok is false.
func (d *draft) link(ctx context.Context, refs []catalog.Ref) (ok bool, err error) {
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref catalog.Ref) bool { return !ref.Kind.IsRelation() })
	read := 0
	unread, failure := inBatches(ctx, refs, d.traits.Batch, func(batch []catalog.Ref) (func() error, error) {
		d.count(StageRelationships, read, len(refs))
		read += len(batch)
		found, err := ask(ctx, d.line, func(ctx context.Context, reader dialects.Reader) ([]catalog.Links, error) {
			return reader.Links(ctx, batch)
		})
		return func() error {
			return d.update(func(db *metacache.Database) (*metacache.Database, error) { return db.SetLinks(batch, found) })
		}, err
	})
	if failure == nil || endsJob(failure) || ctx.Err() != nil {
		return failure == nil, failure
	}
	status := metacache.SliceFailed
	if dialects.ClassOf(failure) == dialects.Denied {
		status = metacache.SliceUnavailable
	}
	return false, d.update(func(db *metacache.Database) (*metacache.Database, error) {
		return db.WithSlice(status, failure.Error()).CarryLinks(unread, d.previous)
	})
}

func (d *draft) count(stage Stage, done, total int) {
	if d.progress != nil {
		d.progress(stage, done, total)
	}
}
