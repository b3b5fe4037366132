package disk

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// Entry is one cached connection.
type Entry struct {
	ID ID `json:"id"`
	Summary
	// Bytes is its size on disk, history included.
	Bytes int64 `json:"bytes"`
	// HoldsSecret marks a connection whose identity holds a password. Its Summary is without it, and has no target.
	HoldsSecret bool `json:"holds_secret,omitempty"`
}

// List returns the cached connections, the most recently checked first.
func (s *Store) List() []Entry {
	var entries []Entry
	for id, indexed := range s.readIndex().Connections {
		if indexed.Summary.Identity.ID() != id {
			continue
		}
		entry, dir := Entry{ID: id, Summary: indexed.Summary}, s.connectionDir(id)
		if !indexed.Scrubbed {
			entry.Label = entry.scrubbedLabel()
		}
		if entry.Identity.holdsSecret() {
			entry.Identity, entry.HoldsSecret = entry.Identity.concealed(), true
		}
		for _, check := range readChecks(dir) {
			if check.At.After(entry.CheckedAt) {
				entry.CheckedAt = check.At
			}
		}
		for _, name := range filesIn(dir, "") {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
				entry.Bytes += info.Size()
			}
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.CheckedAt.Compare(a.CheckedAt), cmp.Compare(a.ID, b.ID)) })
	return entries
}

// Clear removes some connections with their history. Reads of them that are
// under way can no longer commit. Leases stay with their holders.
func (s *Store) Clear(ctx context.Context, ids ...ID) error {
	return s.clear(ctx, func(x *index) []ID {
		for _, id := range ids {
			x.Connections[id] = indexEntry{Generation: x.Generation}
		}
		return ids
	})
}

// ClearAll is Clear for every connection.
func (s *Store) ClearAll(ctx context.Context) error {
	return s.clear(ctx, func(x *index) []ID {
		x.AllClearedAt, x.Connections = x.Generation, nil
		return s.connectionIDs()
	})
}

func (s *Store) clear(ctx context.Context, forget func(*index) []ID) error {
	return s.withWriterLock(ctx, func(x *index) error {
		x.Generation++
		x.Revision++
		ids := forget(x)
		// On a full disk the index can only be written once the files are gone.
		failure := s.writeIndex(x)
		var removal error
		for _, id := range ids {
			dir := s.connectionDir(id)
			err := s.removeFiles(dir, func(string) bool { return true })
			removal = cmp.Or(removal, err)
			_ = os.Remove(dir) // It stays while it holds a lease.
		}
		if failure != nil {
			failure = s.writeIndex(x)
		}
		return cmp.Or(failure, removal)
	})
}
