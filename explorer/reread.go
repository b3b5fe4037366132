package explorer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Reread reads one scope again in the background, whatever the markers say, and
// replaces what is cached of it. Everything outside the scope stays as it is.
func (c *Connection) Reread(scope catalog.Scope) {
	switch scope.Level {
	case catalog.LevelConnection:
		c.Rebuild()
	case catalog.LevelDatabase:
		c.opened.Store(scope.Ref.Database, true)
		c.checks.add(check{asked: true, full: true, only: scope.Ref.Database})
	default:
		c.rereads.add(scope)
	}
}

func (c *Connection) serveRereads() {
	c.rereads.serve(c.life, func(scopes []catalog.Scope) {
		ctx := c.work.Load()
		for _, scope := range scopes {
			c.reread(ctx, scope)
		}
	})
}

func (c *Connection) reread(ctx context.Context, scope catalog.Scope) {
	c.login.refusal.Store(nil)
	before := c.State().Snapshot
	c.publish(func(s *State) {
		s.Rereading, s.failures = &scope, maps.Clone(s.failures)
		delete(s.failures, scope)
		delete(s.failures, wantedScope(scope))
	})
	err := c.runJob(false, func(j *job) error { return j.reread(ctx, scope) })
	if err != nil {
		c.noteFailure(err, scope)
	}
	c.publish(func(s *State) {
		if s.Rereading = nil; err == nil {
			s.raise(Refreshed)
			s.announce(before)
		}
	})
	// The database is back, so whatever its absence left undone can go on.
	if err == nil && c.State().Err != nil {
		c.checks.add(check{})
	}
}

func (j *job) reread(ctx context.Context, scope catalog.Scope) error {
	name := scope.Ref.Database
	db := j.State().Snapshot.Database(name)
	if db == nil || db.Schema(scope.Ref.Schema) == nil {
		return nil
	}
	reason := db.RebuildReason(j.now(), j.options.TTL, j.Dialect().ReaderVersion())
	if reason != metacache.Unchanged && (reason != metacache.TTLPassed || db.Freshness(j.now(), j.options.TTL) == metacache.Expired) {
		// Of the databases that are due for a rebuild, only a stale one may be the base of a merge.
		j.Reread(catalog.DatabaseScope(name))
		return nil
	}
	if err := j.primary.connect(ctx); err != nil {
		return err
	}
	if _, err := j.claim(ctx); err != nil {
		return err
	}

	d := j.draftInPlace(j.primary, name)
	if scope.Level == catalog.LevelSchema {
		if err := d.rereadSchemaEntry(ctx, scope.Ref.Schema); err != nil {
			return err
		}
	}
	refs, err := d.list(ctx, d.listingOf(scope, db.Schema(scope.Ref.Schema)), nil)
	if err != nil {
		return err
	}
	if _, err := d.link(ctx, refs); err != nil {
		return err
	}
	// Details come last because they take the objects' markers away, even those
	// of a refresh that has overtaken the relationships read here.
	if err := cmp.Or(d.describe(ctx, refs, nil, nil), d.settle()); err != nil {
		return err
	}
	return j.save(ctx)
}

// listingOf is the listing that covers a schema, a type group or an object.
func (d *draft) listingOf(scope catalog.Scope, schema *metacache.Schema) metacache.Listing {
	schemas, kind := []string{schema.Name}, scope.Ref.Kind
	switch {
	case scope.Level == catalog.LevelSchema:
		return d.wholeLists(schemas, metacache.BothLists)
	case !schema.HasLoaded(kind):
		return d.wholeLists(schemas, metacache.ListOf(kind))
	default:
		return metacache.Listing{Selection: catalog.Selection{Database: d.name, Schemas: schemas, Kinds: []catalog.Kind{kind}, Name: scope.Ref.Name}}
	}
}

// rereadSchemaEntry updates or drops one entry in the list of schemas.
func (d *draft) rereadSchemaEntry(ctx context.Context, name string) error {
	read, err := ask(ctx, d.line, d.schemasOf)
	if err != nil {
		return err
	}
	return d.update(func(db *metacache.Database) (*metacache.Database, error) {
		schemas := slices.DeleteFunc(read.All, func(s catalog.Schema) bool { return s.Name != name })
		for _, other := range db.Schemas {
			if other.Name != name {
				schemas = append(schemas, catalog.Schema{Name: other.Name, Comment: other.Comment})
			}
		}
		return db.SetSchemas(catalog.Schemas{All: schemas, SearchPath: db.SearchPath, Withheld: db.Withheld})
	})
}

// Invalidate forgets what is cached of one schema, here and on disk, without
// touching the database. The next check reads it again.
func (c *Connection) Invalidate(ctx context.Context, database, schema string) error {
	return c.runJob(true, func(j *job) error {
		if _, err := j.claim(ctx); err != nil {
			return err
		}
		err := j.tryPublish(func(s *State) error {
			invalidated, err := s.best().InvalidateSchema(database, schema)
			if err = cmp.Or(j.admit(s), err); err == nil {
				s.stored = invalidated
				s.replace(Invalidated)
				s.edits++
				j.generation = s.generation
			}
			return err
		})
		if err != nil {
			return err
		}
		return cmp.Or(j.save(ctx), j.unsaved)
	})
}
