// Package ddl puts a whole schema's statements into one script that replays.
package ddl

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Options say what goes into a script.
type Options struct {
	// Schemas, unless empty, holds the exact names of the only ones wanted. An object
	// that belongs to no schema is then left out, unless it is installed in one of them.
	Schemas []string
	Omit    catalog.Omissions
}

// Script is a schema as SQL.
type Script struct {
	// Pieces are whole statements. A blank line goes between them.
	Pieces []string
	// Partial holds the objects that are not known in full, so that their statements may fall short.
	Partial []catalog.Description
}

// Of makes the script of some databases. If there are several, the dialect must be a DatabaseSwitcher.
func Of(ctx context.Context, dialect dialects.Dialect, databases []*metacache.Database, options Options) (*Script, error) {
	g := gatherer{Options: options, dialect: dialect, names: map[string]bool{}}
	for _, db := range databases {
		err := db.ScanObjects(func(object *catalog.Object) error {
			g.names[catalog.Lower(object.Ref.Name)] = true
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, db := range databases {
		if err := g.gather(ctx, db); err != nil {
			return nil, err
		}
	}
	order := dialect.Traits().CreationOrder
	rank := func(n *node) int {
		if place := slices.Index(order, n.ref.Kind); place >= 0 {
			return place
		}
		return len(order)
	}
	slices.SortStableFunc(g.objects, func(a, b *node) int { return cmp.Compare(rank(a), rank(b)) })

	objects, creations := creationOrder(g.objects, dialect.Traits().Policy)
	everything := slices.Concat(g.databases, objects)
	all := slices.Concat(
		stage(g.databases, func(n *node) string { return n.Create }),
		creations,
		stage(everything, func(n *node) string { return n.Alter }),
		stage(everything, func(n *node) string { return n.Link }),
		stage(everything, func(n *node) string { return n.Grant }),
		stage(slices.Concat(g.objects, g.databases), func(n *node) string { return n.Finish }),
	)
	return &Script{piecesOf(all, dialect, databases), g.partial}, g.splitErr
}

func stage(nodes []*node, step func(*node) string) (all []statements) {
	for _, n := range nodes {
		if sql := step(n); sql != "" {
			all = append(all, statements{n.ref.Database, sql})
		}
	}
	return all
}

// piecesOf names the databases only if there are several, so that one can be replayed under any name.
func piecesOf(all []statements, dialect dialects.Dialect, databases []*metacache.Database) (pieces []string) {
	switcher, _ := dialect.(dialects.DatabaseSwitcher)
	switches, current := len(databases) > 1, ""
	if switches {
		for _, db := range databases {
			pieces = append(pieces, switcher.CreateDatabase(db.Name))
		}
	}
	for _, s := range all {
		if s.sql == "" {
			continue
		}
		if switches && s.database != current {
			pieces, current = append(pieces, switcher.UseDatabase(s.database)), s.database
		}
		pieces = append(pieces, s.sql)
	}
	return pieces
}

type gatherer struct {
	Options
	dialect dialects.Dialect
	// names holds that of every object, in lower case.
	names              map[string]bool
	databases, objects []*node
	partial            []catalog.Description
	splitErr           error
}

func (g *gatherer) wants(schema string) bool {
	return len(g.Schemas) == 0 || slices.Contains(g.Schemas, schema)
}

func (g *gatherer) gather(ctx context.Context, db *metacache.Database) error {
	var schemas []catalog.Schema
	for _, schema := range db.Schemas {
		if g.wants(schema.Name) {
			schema.Permissions = g.Omit.From(schema.Permissions)
			schemas = append(schemas, schema.Schema)
		}
	}
	g.databases = append(g.databases, &node{ref: catalog.Ref{Database: db.Name}, Steps: g.dialect.DatabaseSteps(schemas)})

	// Writing the statements is most of the work, so batches of objects are written side by side.
	const batchSize = 200
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	var batches []*batch
	var objects []catalog.Description
	flush := func() {
		next, taken := &batch{}, objects
		batches, objects = append(batches, next), make([]catalog.Description, 0, batchSize)
		workers.Go(func() error {
			for _, object := range taken {
				g.add(next, db, object)
			}
			return nil
		})
	}
	err := db.Scan(func(object catalog.Description, isDescribed bool) error {
		// Without its details, an object's statements would be wrong rather than short.
		if ref := object.Object.Ref; isDescribed && !g.Omit.Omits(ref.Kind) && (db.IsOwn(ref) || g.wants(ref.Schema)) {
			objects = append(objects, object)
		}
		if len(objects) == batchSize {
			flush()
		}
		return ctx.Err()
	})
	flush()
	_ = workers.Wait() // None fails.
	for _, b := range batches {
		g.objects, g.partial = append(g.objects, b.objects...), append(g.partial, b.partial...)
	}
	return err
}

// batch is what one worker has made of some adjacent objects.
type batch struct {
	objects []*node
	partial []catalog.Description
}

func (g *gatherer) add(to *batch, db *metacache.Database, object catalog.Description) {
	ref, details := object.Object.Ref, &object.Details
	g.Omit.Apply(details)
	steps := g.dialect.Steps(object)
	isInstalledIn := func(need dialects.Need) bool { return need.Name.Name == "" && g.wants(need.Name.Schema) }
	switch {
	case ref.Kind.IsDatabaseLevel() && len(g.Schemas) > 0 && !slices.ContainsFunc(steps.Needs, isInstalledIn):
		return
	case object.Object.Extension != "":
		extension := dialects.Need{Name: catalog.Relation{Database: ref.Database, Name: object.Object.Extension}, Kinds: []catalog.Kind{catalog.Extension}}
		steps = dialects.Steps{Needs: []dialects.Need{extension}, Grant: steps.Grant}
	case details.Blocked || details.IsPartial() || details.Omitted != "":
		to.partial = append(to.partial, object)
	}
	namesNothing := func(need dialects.Need) bool { return !g.names[catalog.Lower(need.Name.Name)] }
	if slices.ContainsFunc(steps.Needs, func(need dialects.Need) bool { return need.MayBeIndex && need.Deferrable && namesNothing(need) }) {
		steps = completedLast(steps)
	}
	// Most needs are the engine's own types and functions. They and the description outweigh the statements.
	steps.Needs = append([]dialects.Need(nil), slices.DeleteFunc(steps.Needs, namesNothing)...)
	if steps.Split != nil {
		steps.Split = func() (declare, complete string) { return g.split(db, ref) }
	}
	to.objects = append(to.objects, &node{ref: ref, Steps: steps})
}

// completedLast declares an object, and completes it once every index exists.
func completedLast(steps dialects.Steps) dialects.Steps {
	declare, complete := steps.Split()
	steps.Create, steps.Link, steps.Split = declare, dialects.Steps{Create: complete, Link: steps.Link}.String(), nil
	steps.Needs = slices.DeleteFunc(steps.Needs, func(need dialects.Need) bool { return need.Deferrable })
	return steps
}

// split describes an object again.
func (g *gatherer) split(db *metacache.Database, ref catalog.Ref) (declare, complete string) {
	object, err := db.Describe(ref)
	if object == nil {
		g.splitErr = cmp.Or(g.splitErr, err)
		return "", ""
	}
	g.Omit.Apply(&object.Details)
	return g.dialect.Steps(*object).Split()
}
