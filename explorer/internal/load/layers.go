package load

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// layerReader reads the layers of one database into a sink.
type layerReader struct {
	worker Worker
	name   string
	sink   sink
	// previous lends what cannot be read again.
	previous *metacache.Database
	// progress hears of each stage and batch.
	progress func(stage Stage, done, total int)
	// applying, unless nil, gives the outcome of a step that is still being taken.
	applying <-chan error
}

// layersOf returns a reader whose steps are published, and which reports no progress.
func (w Worker) layersOf(name string) *layerReader {
	return &layerReader{
		worker: w, name: name, sink: liveSink{w.Cache, name}, previous: w.Cache.Previous(name),
		progress: func(Stage, int, int) {},
	}
}

func (r *layerReader) readSchemas(ctx context.Context, reader dialects.Reader) (catalog.Schemas, error) {
	return reader.Schemas(ctx, r.name)
}

// setSchemas is the step that keeps the schemas that the settings allow.
func (r *layerReader) setSchemas(schemas catalog.Schemas) step {
	schemas.All = slices.DeleteFunc(slices.Clone(schemas.All), func(s catalog.Schema) bool { return !r.worker.Settings.Allows(s.Name) })
	return func(db *metacache.Database) (*metacache.Database, error) {
		traits := r.worker.Settings.Traits
		kinds := slices.DeleteFunc(slices.Clone(traits.Kinds), func(kind catalog.Kind) bool { return slices.Contains(schemas.NotCovered, kind.Aspect()) })
		return db.WithOwnKinds(kinds).WithCoverage(traits.Coverage().Without(schemas.NotCovered)).SetSchemas(schemas)
	}
}

// wholeLists is the listing, not yet read, that covers some lists of some schemas.
func (r *layerReader) wholeLists(schemas []string, lists metacache.Lists) metacache.Listing {
	return metacache.Listing{
		Selection: catalog.Selection{Database: r.name, Schemas: schemas, Kinds: lists.Kinds(r.worker.Settings.Traits.Kinds)},
		Lists:     lists,
	}
}

// readListing fills in a listing. The engine is not asked for one that selects nothing.
func readListing(ctx context.Context, reader dialects.Reader, listing metacache.Listing) (_ metacache.Listing, err error) {
	if len(listing.Selection.Kinds) > 0 {
		listing.Objects, err = reader.Objects(ctx, listing.Selection)
	}
	return listing, err
}

// list reads and merges a listing, and returns its objects.
func (r *layerReader) list(ctx context.Context, listing metacache.Listing) ([]catalog.Ref, error) {
	if listing.IsEmpty() {
		return nil, nil
	}
	listing, err := ask(ctx, r.worker, func(ctx context.Context, reader dialects.Reader) (metacache.Listing, error) {
		return readListing(ctx, reader, listing)
	})
	if err != nil {
		return nil, err
	}
	return r.merge(listing, nil)
}

// merge returns the listed objects that are not cached under their marker.
func (r *layerReader) merge(listing metacache.Listing, markers metacache.ObjectMarkers) (outdated []catalog.Ref, err error) {
	if listing.IsEmpty() {
		return nil, nil
	}
	err = r.sink.update(func(db *metacache.Database) (merged *metacache.Database, err error) {
		merged, outdated, err = db.MergeObjects(listing, markers)
		return merged, err
	})
	return outdated, err
}

// alreadyDescribed returns those of refs whose details are shown, or were cached when the read began.
func (r *layerReader) alreadyDescribed(refs []catalog.Ref) []catalog.Ref {
	// If the job is too late, its next step says so.
	shown, _ := liveSink{r.worker.Cache, r.name}.database()
	return slices.DeleteFunc(slices.Clone(refs), func(ref catalog.Ref) bool {
		return !r.previous.HasDetails(ref) && (shown == nil || !shown.HasDetails(ref))
	})
}

// readDetails reads the details of those refs that, when their turn comes, are
// not cached under their marker. The caller must waitForApply, so that the last
// batch can be applied during its next read.
func (r *layerReader) readDetails(ctx context.Context, refs []catalog.Ref, markers metacache.ObjectMarkers) error {
	for batch := range r.batches(StageColumns, refs) {
		db, err := r.sink.database()
		if err != nil {
			return err
		}
		lacking, err := db.Lacking(batch, markers)
		if err != nil {
			return err
		}
		if len(lacking) == 0 {
			continue
		}
		found, err := ask(ctx, r.worker, func(ctx context.Context, reader dialects.Reader) ([]catalog.Details, error) {
			return reader.Details(ctx, lacking)
		})
		if err != nil {
			return err
		}
		err = r.applyInBackground(func(db *metacache.Database) (*metacache.Database, error) {
			return db.SetDetails(metacache.Reading{Asked: lacking, Found: found}, markers, r.previous)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readLinks reads the relationships that start at refs. If that fails for a
// reason of its own, the database says so and keeps those it knew, and ok is false.
func (r *layerReader) readLinks(ctx context.Context, refs []catalog.Ref) (ok bool, err error) {
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref catalog.Ref) bool { return !ref.Kind.IsRelation() })
	for batch, rest := range r.batches(StageRelationships, refs) {
		found, failure := ask(ctx, r.worker, func(ctx context.Context, reader dialects.Reader) ([]catalog.Links, error) {
			return reader.Links(ctx, batch)
		})
		if failure != nil {
			return false, r.failLinks(ctx, failure, slices.Concat(batch, rest))
		}
		err := r.applyInBackground(func(db *metacache.Database) (*metacache.Database, error) {
			return db.SetLinks(batch, found, r.previous)
		})
		if err != nil {
			return false, err
		}
	}
	return true, r.waitForApply()
}

func (r *layerReader) failLinks(ctx context.Context, failure error, unread []catalog.Ref) error {
	if err := r.waitForApply(); err != nil {
		return err
	}
	if EndsJob(failure) || ctx.Err() != nil {
		return failure
	}
	status := metacache.LinksFailed
	if dialects.ClassOf(failure) == dialects.Denied {
		status = metacache.LinksUnavailable
	}
	return r.sink.update(func(db *metacache.Database) (*metacache.Database, error) {
		return db.WithLinksStatus(status, failure.Error()).CarryLinks(unread, r.previous)
	})
}

// batches yields refs a batch at a time, with those that follow, and reports the progress.
func (r *layerReader) batches(stage Stage, refs []catalog.Ref) iter.Seq2[[]catalog.Ref, []catalog.Ref] {
	return func(yield func(batch, rest []catalog.Ref) bool) {
		done := 0
		for batch := range slices.Chunk(refs, cmp.Or(r.worker.Settings.Traits.Batch, len(refs), 1)) {
			r.progress(stage, done, len(refs))
			done += len(batch)
			if !yield(batch, refs[done:]) {
				return
			}
		}
	}
}

// applyInBackground takes a step while the next batch is being read, once the step before is done.
func (r *layerReader) applyInBackground(change step) error {
	if err := r.waitForApply(); err != nil {
		return err
	}
	applied := make(chan error, 1)
	r.applying = applied
	go func() { applied <- r.sink.update(change) }()
	return nil
}

func (r *layerReader) waitForApply() error {
	if r.applying == nil {
		return nil
	}
	err := <-r.applying
	r.applying = nil
	return err
}
