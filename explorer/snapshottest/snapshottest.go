// Package snapshottest makes snapshots for the tests of the packages that only read them.
package snapshottest

import (
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

// Read reads a target in full.
func Read(tb testing.TB, target dialects.Target) *metacache.Snapshot {
	tb.Helper()
	connection := explorer.New(explorer.Source{Target: target}, explorer.Options{TTL: time.Hour})
	defer connection.Close()
	if _, err := connection.Refresh(tb.Context(), explorer.Request{}); err != nil {
		tb.Fatal(err)
	}
	return connection.State().Snapshot
}

// Of reads a fake server that holds objects. It prefetches the current database, or all if that is "".
func Of(tb testing.TB, current string, objects ...catalog.Description) *metacache.Snapshot {
	tb.Helper()
	server := fake.New(current)
	if server.Batch = 5000; current == "" {
		server.Drop(catalog.DatabaseScope(""))
	}
	server.Put(objects...)
	return Read(tb, server)
}

// Policy is that of the fake server.
func Policy() catalog.Policy {
	return fake.New("").Policy
}

// Must returns value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Undescribed returns the snapshot with ref listed, but without its details.
func Undescribed(s *metacache.Snapshot, ref catalog.Ref) *metacache.Snapshot {
	object := Must(s.Object(ref))
	d := s.Database(ref.Database)
	listing := metacache.Listing{Selection: catalog.Selection{Database: ref.Database, Schemas: []string{ref.Schema}, Name: ref.Name}}
	if d.IsOwn(ref) {
		listing.Selection.Schemas, listing.Selection.Kinds = nil, []catalog.Kind{ref.Kind}
	}
	for _, listing.Objects = range [][]catalog.Object{nil, {*object}} {
		merged, _, err := d.MergeObjects(listing, nil)
		d = Must(merged, err)
	}
	return s.With(d)
}
