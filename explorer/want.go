package explorer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Want says that the user is looking at a scope, which goes ahead of any
// prefetch if it is not cached: a database's schemas, a schema's lists, or one
// object's details. What is cached causes no statement. The first Want of a
// database that is not prefetched also has it read or checked in full.
func (c *Connection) Want(scope catalog.Scope) {
	if !c.options.Offline {
		c.wants.add(wantedScope(scope))
	}
}

// wantedScope is the scope that is loaded for one that is wanted.
func wantedScope(scope catalog.Scope) catalog.Scope {
	if scope.Level == catalog.LevelGroup {
		return catalog.SchemaScope(scope.Ref.Database, scope.Ref.Schema)
	}
	return scope
}

func (c *Connection) serveWants() {
	c.wants.serve(c.life, func(scopes []catalog.Scope) {
		for len(scopes) > 0 {
			// A run of objects, as left by a moving cursor, takes one read.
			run := 1
			for run < len(scopes) && scopes[0].Level == catalog.LevelObject &&
				scopes[run].Level == catalog.LevelObject && scopes[run].Ref.Database == scopes[0].Ref.Database {
				run++
			}
			c.serveWant(scopes[:run])
			scopes = scopes[run:]
		}
	})
}

// serveWant loads one scope, or several objects of one database.
func (c *Connection) serveWant(scopes []catalog.Scope) {
	state, name := c.State(), scopes[0].Ref.Database
	db := state.Snapshot.Database(name)
	if db == nil {
		return
	}
	if _, seen := c.opened.LoadOrStore(name, true); !seen && !state.Snapshot.Prefetches(db) {
		defer c.checks.add(check{})
	}
	scopes = slices.DeleteFunc(scopes, func(scope catalog.Scope) bool { return state.WhyNotLoading(scope) != nil })
	if len(scopes) == 0 || db.Complete() {
		return
	}
	ctx := c.work.Load()
	err := c.runJob(false, func(j *job) error {
		if j.State().Snapshot.Database(name) == nil {
			return nil
		}
		return j.draftInPlace(c.primary, name).fill(ctx, scopes)
	})
	if err != nil {
		c.noteFailure(err, scopes...)
	}
}

// noteFailure shows a failed read in place, and leaves a lost connection to the
// next check, which knows how to retry.
func (c *Connection) noteFailure(err error, scopes ...catalog.Scope) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("cancelled")
	}
	c.publish(func(s *State) {
		s.failures = maps.Clone(s.failures)
		if s.failures == nil {
			s.failures = map[catalog.Scope]error{}
		}
		for _, scope := range scopes {
			s.failures[scope] = err
		}
	})
	if endsJob(err) {
		c.checks.add(check{})
	}
}

func (d *draft) fill(ctx context.Context, scopes []catalog.Scope) error {
	switch scope := scopes[0]; scope.Level {
	case catalog.LevelObject:
		return d.fillDetails(ctx, scopes)
	case catalog.LevelSchema:
		return d.fillLists(ctx, scope.Ref.Schema)
	default:
		return d.fillFirstScreen(ctx)
	}
}

// fillFirstScreen loads the schemas and the current one's lists, ahead of the
// markers, which take longer than a person should wait for names.
func (d *draft) fillFirstScreen(ctx context.Context) error {
	isMissing := func(db *metacache.Database) bool { return !db.Listed }
	err := d.fillOnce(ctx, isMissing, func(ctx context.Context, reader dialects.Reader, _ *metacache.Database) (step, error) {
		schemas, err := d.schemasOf(ctx, reader)
		return setSchemas(schemas), err
	})
	if err != nil {
		return err
	}
	db, err := d.database()
	if err != nil || db.CurrentSchema() == nil {
		return err
	}
	return d.fillLists(ctx, db.CurrentSchema().Name)
}

func (d *draft) fillLists(ctx context.Context, schema string) error {
	missing := func(db *metacache.Database) metacache.Lists {
		if known := db.Schema(schema); known != nil {
			return metacache.BothLists &^ known.Loaded
		}
		return 0
	}
	isMissing := func(db *metacache.Database) bool { return missing(db) != 0 }
	return d.fillOnce(ctx, isMissing, func(ctx context.Context, reader dialects.Reader, db *metacache.Database) (step, error) {
		listing, err := fetch(ctx, reader, d.wholeLists([]string{schema}, missing(db)))
		return func(db *metacache.Database) (*metacache.Database, error) {
			// A list that arrived meanwhile stays.
			if listing.Lists &= missing(db); listing.Lists == 0 {
				return db, nil
			}
			merged, _, err := db.MergeObjects(listing, nil)
			return merged, err
		}, err
	})
}

func (d *draft) fillDetails(ctx context.Context, scopes []catalog.Scope) error {
	var missing []catalog.Ref
	isMissing := func(db *metacache.Database) bool {
		missing = missing[:0]
		for _, scope := range scopes {
			if db.LacksDetails(scope.Ref) {
				missing = append(missing, scope.Ref)
			}
		}
		return len(missing) > 0
	}
	return d.fillOnce(ctx, isMissing, func(ctx context.Context, reader dialects.Reader, _ *metacache.Database) (step, error) {
		reading := metacache.Reading{Asked: slices.Clone(missing)}
		var err error
		reading.Found, err = reader.Details(ctx, reading.Asked)
		return func(db *metacache.Database) (*metacache.Database, error) { return db.FillDetails(reading) }, err
	})
}

// fillOnce reads something that is missing. It looks again when its turn on the
// line has come, and applies the result before the turn ends, so that of two
// equal requests only the first is sent.
func (d *draft) fillOnce(ctx context.Context, isMissing func(*metacache.Database) bool,
	read func(context.Context, dialects.Reader, *metacache.Database) (step, error),
) error {
	if db, err := d.database(); err != nil || !isMissing(db) {
		return err
	}
	return d.line.use(ctx, func(ctx context.Context, reader dialects.Reader) error {
		db, err := d.database()
		if err != nil || !isMissing(db) {
			return err
		}
		fill, err := read(ctx, reader, db)
		if err != nil {
			return err
		}
		return d.update(func(db *metacache.Database) (*metacache.Database, error) {
			if !isMissing(db) {
				return db, nil
			}
			return fill(db)
		})
	})
}
