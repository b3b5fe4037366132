package load

import (
	"context"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Fill reads what is missing of one database or schema, or of some objects of
// one database. It replaces nothing, so it may run beside any other job.
func (w Worker) Fill(ctx context.Context, scopes []catalog.Scope) error {
	first := scopes[0]
	r := w.layersOf(first.Ref.Database)
	switch {
	case r.previous == nil:
		return nil
	case first.Level == catalog.LevelObject:
		return r.fillDetails(ctx, scopes)
	case first.Level == catalog.LevelSchema:
		return r.fillLists(ctx, first.Ref.Schema)
	default:
		return r.fillFirstScreen(ctx)
	}
}

// fillFirstScreen loads the schemas and the current one's lists, ahead of the
// markers, which take longer than a person should wait for names.
func (r *layerReader) fillFirstScreen(ctx context.Context) error {
	isMissing := func(db *metacache.Database) bool { return !db.Listed }
	err := r.fillOnce(ctx, isMissing, func(ctx context.Context, reader dialects.Reader, _ *metacache.Database) (step, error) {
		schemas, err := r.readSchemas(ctx, reader)
		return r.setSchemas(schemas), err
	})
	if err != nil {
		return err
	}
	db, err := r.sink.database()
	if err != nil || db.CurrentSchema() == nil {
		return err
	}
	return r.fillLists(ctx, db.CurrentSchema().Name)
}

func (r *layerReader) fillLists(ctx context.Context, schema string) error {
	missing := func(db *metacache.Database) metacache.Lists {
		if known := db.Schema(schema); known != nil {
			return metacache.BothLists &^ known.Loaded
		}
		return 0
	}
	isMissing := func(db *metacache.Database) bool { return missing(db) != 0 }
	return r.fillOnce(ctx, isMissing, func(ctx context.Context, reader dialects.Reader, db *metacache.Database) (step, error) {
		listing, err := readListing(ctx, reader, r.wholeLists([]string{schema}, missing(db)))
		return func(db *metacache.Database) (*metacache.Database, error) {
			// A list that arrived meanwhile stays.
			listing := listing
			listing.Lists &= missing(db)
			if listing.Lists == 0 {
				return db, nil
			}
			merged, _, err := db.MergeObjects(listing, nil)
			return merged, err
		}, err
	})
}

func (r *layerReader) fillDetails(ctx context.Context, scopes []catalog.Scope) error {
	refs := make([]catalog.Ref, len(scopes))
	for i, scope := range scopes {
		refs[i] = scope.Ref
	}
	for batch := range r.batches(StageColumns, refs) {
		isMissing := func(db *metacache.Database) bool { return slices.ContainsFunc(batch, db.LacksDetails) }
		err := r.fillOnce(ctx, isMissing, func(ctx context.Context, reader dialects.Reader, db *metacache.Database) (step, error) {
			missing := slices.DeleteFunc(slices.Clone(batch), func(ref catalog.Ref) bool { return !db.LacksDetails(ref) })
			found, err := reader.Details(ctx, missing)
			return func(db *metacache.Database) (*metacache.Database, error) {
				return db.FillDetails(metacache.Reading{Asked: missing, Found: found})
			}, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// fillOnce reads something that is missing. Two jobs may miss the same thing and
// queue for the reader. The first applies its result before its turn ends, and
// the second looks again when its own begins, so it sends nothing.
func (r *layerReader) fillOnce(ctx context.Context, isMissing func(*metacache.Database) bool,
	read func(context.Context, dialects.Reader, *metacache.Database) (step, error),
) error {
	if db, err := r.sink.database(); err != nil || !isMissing(db) {
		return err
	}
	return r.worker.Reader.Use(ctx, func(ctx context.Context, reader dialects.Reader) error {
		db, err := r.sink.database()
		if err != nil || !isMissing(db) {
			return err
		}
		fill, err := read(ctx, reader, db)
		if err != nil {
			return err
		}
		if err := r.worker.checkServer(reader); err != nil {
			return err
		}
		return r.sink.update(func(db *metacache.Database) (*metacache.Database, error) {
			if !isMissing(db) {
				return db, nil
			}
			return fill(db)
		})
	})
}
