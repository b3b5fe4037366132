// Package search ranks the names and comments of a snapshot against a typed query.
//
// An index holds each distinct name and comment once, with the places where it
// occurs. A query is matched against those texts, and the places are only
// visited when they can make the best few or must be filtered.
package search

import (
	"context"
	"slices"

	"schematree/metacache"
)

// Index is the searchable form of one snapshot. It never changes, and is safe
// for concurrent use.
type Index struct {
	databases []database
	current   string
	unindexed Unindexed
}

type database struct {
	name       string
	searchPath []string
	contents   metacache.Contents
	objects    *objects
	columns    *columns
}

// Build indexes a snapshot without decoding any details. It shares with
// previous, which may be nil, the parts of databases that have not changed.
func Build(ctx context.Context, snapshot *metacache.Snapshot, previous *Index) (*Index, error) {
	known := map[string]database{}
	if previous != nil {
		for _, d := range previous.databases {
			known[d.name] = d
		}
	}
	index := &Index{current: snapshot.Current, unindexed: unindexedOf(snapshot)}
	for _, d := range snapshot.Databases {
		if listed, _ := d.Size(); listed == 0 {
			continue
		}
		indexed, err := known[d.Name].updated(ctx, d)
		if err != nil {
			return nil, err
		}
		index.databases = append(index.databases, indexed)
	}
	return index, nil
}

func (old database) updated(ctx context.Context, d *metacache.Database) (next database, err error) {
	next = database{name: d.Name, searchPath: d.SearchPath, contents: d.Contents(), objects: old.objects, columns: old.columns}
	if old.objects == nil || old.contents.Objects != next.contents.Objects {
		if next.objects, err = indexObjects(ctx, d); err != nil {
			return database{}, err
		}
	}
	if next.objects != old.objects || old.contents.ColumnNames != next.contents.ColumnNames {
		next.columns, err = indexColumns(ctx, d, next.objects)
	}
	return next, err
}

// Unindexed says what the snapshot lacks, and so what no search can find.
func (x *Index) Unindexed() Unindexed {
	return x.unindexed
}

// placeOf orders schemas: the search path of the current database comes first.
func (x *Index) placeOf(d *database, schema string) rank {
	const offPath = 100
	place := slices.Index(d.searchPath, schema)
	if place < 0 || place > offPath {
		place = offPath
	}
	if d.name != x.current {
		place += offPath + 1
	}
	return rank(place)
}
