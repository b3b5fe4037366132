package explorer

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// batches yields refs a batch at a time, with those that follow, and reports the progress.
func (d *draft) batches(stage Stage, refs []catalog.Ref) iter.Seq2[[]catalog.Ref, []catalog.Ref] {
	return func(yield func(batch, rest []catalog.Ref) bool) {
		done := 0
		for batch := range slices.Chunk(refs, cmp.Or(d.traits.Batch, len(refs), 1)) {
			d.count(stage, done, len(refs))
			if done += len(batch); !yield(batch, refs[done:]) {
				return
			}
		}
	}
}

// applyBehind runs apply while the next batch is being read, once the one before is done.
func (d *draft) applyBehind(apply func() error) error {
	if err := d.settle(); err != nil {
		return err
	}
	applied := make(chan error, 1)
	d.applying = applied
	go func() { applied <- apply() }()
	return nil
}

// settle waits for the last applyBehind.
func (d *draft) settle() error {
	if d.applying == nil {
		return nil
	}
	defer func() { d.applying = nil }()
	return <-d.applying
}

// describe reads the details of those refs that, when their turn comes, still
// lack details that marks vouch for. Between batches it calls between. The
// caller must settle, so that the last batch can be applied during its next read.
func (d *draft) describe(ctx context.Context, refs []catalog.Ref, marks metacache.Marks, between func(context.Context) error) error {
	for batch, rest := range d.batches(StageColumns, refs) {
		reading, err := d.readLacking(ctx, batch, marks)
		if err != nil {
			return err
		}
		err = d.applyBehind(func() error {
			err := d.update(func(db *metacache.Database) (*metacache.Database, error) {
				return db.SetDetails(reading, marks, d.previous)
			})
			if err != nil || between == nil || len(rest) == 0 {
				return err
			}
			return between(ctx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) readLacking(ctx context.Context, refs []catalog.Ref, marks metacache.Marks) (reading metacache.Reading, err error) {
	db, err := d.database()
	if err != nil {
		return reading, err
	}
	if reading.Asked, err = db.Lacking(refs, marks); err != nil || len(reading.Asked) == 0 {
		return reading, err
	}
	reading.Found, err = ask(ctx, d.line, func(ctx context.Context, reader dialects.Reader) ([]catalog.Details, error) {
		return reader.Details(ctx, reading.Asked)
	})
	return reading, err
}

// link reads the relationships that start at refs. If that fails for a reason
// of its own, the slice is marked, keeps what was known, and ok is false.
func (d *draft) link(ctx context.Context, refs []catalog.Ref) (ok bool, err error) {
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref catalog.Ref) bool { return !ref.Kind.IsRelation() })
	for batch, rest := range d.batches(StageRelationships, refs) {
		found, failure := ask(ctx, d.line, func(ctx context.Context, reader dialects.Reader) ([]catalog.Links, error) {
			return reader.Links(ctx, batch)
		})
		if failure != nil {
			return false, d.failSlice(ctx, failure, slices.Concat(batch, rest))
		}
		err := d.applyBehind(func() error {
			return d.update(func(db *metacache.Database) (*metacache.Database, error) {
				return db.SetLinks(batch, found, d.previous)
			})
		})
		if err != nil {
			return false, err
		}
	}
	return true, d.settle()
}

func (d *draft) failSlice(ctx context.Context, failure error, unread []catalog.Ref) error {
	if err := d.settle(); err != nil || endsJob(failure) || ctx.Err() != nil {
		return cmp.Or(err, failure)
	}
	status := metacache.SliceFailed
	if dialects.ClassOf(failure) == dialects.Denied {
		status = metacache.SliceUnavailable
	}
	return d.update(func(db *metacache.Database) (*metacache.Database, error) {
		return db.WithSlice(status, failure.Error()).CarryLinks(unread, d.previous)
	})
}

func (d *draft) count(stage Stage, done, total int) {
	if d.progress != nil {
		d.progress(stage, done, total)
	}
}
