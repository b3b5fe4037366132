package mysql

import (
	"context"
	"maps"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/contenthash"
)

const (
	// maxNames is the most names to put in a query. Past it, all rows are read.
	maxNames = 500
	// maxScans bounds how often a read starts again because DDL tore it.
	maxScans = 3
)

// scope is the part of a database to read.
type scope struct {
	database string
	// relations, which here include sequences, and routines come from different tables.
	relations, routines bool
	// names, unless nil, are the only ones wanted.
	names []string
}

func (s *scope) addKind(kind catalog.Kind) {
	s.relations, s.routines = s.relations || !kind.IsRoutine(), s.routines || kind.IsRoutine()
}

// nameFilter narrows a query. The server may compare loosely and give more.
func nameFilter(column string, names []string) string {
	if names == nil || len(names) > maxNames {
		return ""
	}
	literals := make([]string, len(names))
	for i, name := range names {
		literals[i] = literal(name)
	}
	return " AND " + column + " IN (" + strings.Join(literals, ", ") + ")"
}

// scan gathers the rows of information_schema by object.
type scan struct {
	scope
	mariaDB bool
	// wanted holds the scope's names, or nothing if all are wanted.
	wanted       map[string]bool
	relationRows map[string]*relation
	routineRows  map[routineName]*routine
}

func (r *reader) newScan(within scope) *scan {
	s := &scan{scope: within, mariaDB: r.mariaDB, wanted: map[string]bool{}, relationRows: map[string]*relation{}, routineRows: map[routineName]*routine{}}
	for _, name := range within.names {
		s.wanted[name] = true
	}
	return s
}

func (s *scan) wants(name string) bool {
	return s.names == nil || s.wanted[name]
}

// listing holds the queries that find the objects.
func (s *scan) listing() (statements []statement) {
	if s.relations {
		statements = append(statements, s.readTables())
	}
	if s.routines {
		statements = append(statements, s.readRoutines(), s.readParameters())
	}
	return statements
}

// list reads what a listing says of the objects in a scope.
func (r *reader) list(ctx context.Context, within scope) (objects []catalog.Object, err error) {
	s := r.newScan(within)
	if err := r.readCatalog(ctx, within.database, s.listing()...); err != nil {
		return nil, err
	}
	for _, relation := range s.relationRows {
		objects = append(objects, relation.Object)
	}
	for _, routine := range s.routineRows {
		objects = append(objects, routine.listed())
	}
	return objects, nil
}

// describe reads everything about the objects in a scope.
func (r *reader) describe(ctx context.Context, within scope) ([]*catalog.Description, error) {
	for range maxScans {
		drafts, err := r.readDrafts(ctx, r.newScan(within))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(drafts, func(d *draft) bool { return d.torn }) {
			continue
		}
		var objects []*catalog.Description
		for _, d := range drafts {
			if !d.gone {
				objects = append(objects, d.finish())
			}
		}
		if err := r.respellTargets(ctx, within.database, objects); err != nil {
			return nil, err
		}
		contenthash.Mark(objects)
		return objects, nil
	}
	return nil, failure(dialects.TimedOut, "the database's tables keep being replaced while they are read", "try again when its migration has ended")
}

func (r *reader) readDrafts(ctx context.Context, s *scan) (drafts []*draft, err error) {
	statements := s.listing()
	if s.relations {
		statements = append(statements,
			s.readColumns(), s.readColumnGrants(), s.readIndexes(), s.readKeys(), s.readKeyRules(), s.readChecked(), s.readViews(), s.readTriggers())
	}
	if err := r.readCatalog(ctx, s.database, statements...); err != nil {
		return nil, err
	}
	var texts []statement
	for _, name := range slices.Sorted(maps.Keys(s.relationRows)) {
		d, missing := s.relationRows[name].draft(s.mariaDB)
		drafts, texts = append(drafts, d), append(texts, missing...)
	}
	for _, routine := range s.routineRows {
		d, missing := routine.draft()
		drafts, texts = append(drafts, d), append(texts, missing...)
	}
	return drafts, r.run(ctx, s.database, texts...)
}
