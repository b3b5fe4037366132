package lookup

import (
	"context"
	"slices"
	"sync"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/search"
	"schematree/metacache"
)

// Searcher keeps a connection's search index from one question to the next. Its
// zero value is ready, and it is safe for concurrent use.
type Searcher struct {
	mu       sync.Mutex
	snapshot *metacache.Snapshot
	index    *search.Index
}

// Matches are the results of a search.
type Matches struct {
	search.Results
	// Unindexed also names the databases that were never opened, which are no gap.
	Unindexed search.Unindexed
}

// Find searches a snapshot. A limit of 0 is none.
func (s *Searcher) Find(ctx context.Context, snapshot *metacache.Snapshot, query string, limit int) (Matches, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot != snapshot {
		index, err := search.Build(ctx, snapshot, s.index)
		if err != nil {
			return Matches{}, err
		}
		s.snapshot, s.index = snapshot, index
	}
	results, err := s.index.Search(ctx, query, limit)
	return Matches{results, s.index.Unindexed()}, err
}

// Search is Find, after a check of every database that has been read.
func (s *Searcher) Search(ctx context.Context, conn *explorer.Connection, query string, limit int) (matches Matches, basis Basis, err error) {
	trackOpened(conn, func(*metacache.Database) bool { return true })
	basis, err = ask(ctx, conn, lenient, func(c Catalog, basis *Basis) (err error) {
		if matches, err = s.Find(ctx, c.Snapshot, query, limit); err != nil {
			return err
		}
		basis.databases = c.Snapshot.Databases
		basis.Gaps = slices.Concat(
			c.unreadIn(c.Snapshot.Prefetched(), withDetails),
			c.withheldObjects(basis.databases, catalog.Name{}), withheldIn(basis.databases, catalog.AspectComments),
		)
		return nil
	})
	return matches, basis, err
}
