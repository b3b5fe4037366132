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
	// Gaps are what the role may not see, and the objects whose DDL could not be searched in full.
	Gaps Gaps
}

// concernParts is false once a table or a column is found, whose finder need not be told of unknown keys and triggers.
func (m Matches) concernParts() bool {
	return m.InDDL || !m.AreConvincing() || m.Corrected != "" || m.Matches[0].PartKind != ""
}

// Find searches an index of the catalog's snapshot. A limit of 0 is none.
func (c Catalog) Find(ctx context.Context, index *search.Index, query string, limit int) (Matches, error) {
	results, err := index.WithDDL(c.DDL).Search(ctx, query, limit)
	matches := Matches{Results: results, Unindexed: index.Unindexed()}
	aspects := []catalog.Aspect{catalog.AspectComments}
	if matches.concernParts() {
		aspects = append(aspects, catalog.AspectConstraints, catalog.AspectIndexes, catalog.AspectTriggers, catalog.AspectPolicies)
	}
	matches.Gaps = slices.Concat(c.withheldObjects(c.Snapshot.Databases, catalog.Name{}), withheldIn(c.Snapshot.Databases, aspects...))
	for i := range results.Partial {
		matches.Gaps = append(matches.Gaps, c.detailGaps(results.Partial[i].Ref, &results.Partial[i]).Of(Blocked, Withheld, Undescribable)...)
	}
	return matches, err
}

// indexOf brings the index up to date with a snapshot.
func (s *Searcher) indexOf(ctx context.Context, snapshot *metacache.Snapshot) (*search.Index, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot != snapshot {
		index, err := search.Build(ctx, snapshot, s.index)
		if err != nil {
			return nil, err
		}
		s.snapshot, s.index = snapshot, index
	}
	return s.index, nil
}

// Find is Catalog.Find with an index that it keeps.
func (s *Searcher) Find(ctx context.Context, c Catalog, query string, limit int) (Matches, error) {
	index, err := s.indexOf(ctx, c.Snapshot)
	if err != nil {
		return Matches{}, err
	}
	return c.Find(ctx, index, query, limit)
}

// Search is Find, after a check of every database that has been read.
func (s *Searcher) Search(ctx context.Context, conn *explorer.Connection, query string, limit int) (matches Matches, basis Basis, err error) {
	trackOpened(conn, func(*metacache.Database) bool { return true })
	// Most checks find nothing, so the cache is indexed meanwhile. An error is met again below.
	var indexing sync.WaitGroup
	defer indexing.Wait()
	cached := conn.State().Snapshot
	indexing.Go(func() { _, _ = s.indexOf(ctx, cached) })

	basis, err = ask(ctx, conn, lenient, func(c Catalog, basis *Basis) (err error) {
		indexing.Wait()
		if matches, err = s.Find(ctx, c, query, limit); err != nil {
			return err
		}
		basis.databases = c.Snapshot.Databases
		needed := withDetails
		if matches.concernParts() {
			needed |= withLinks
		}
		basis.Gaps = slices.Concat(c.unreadIn(c.Snapshot.Prefetched(), needed), matches.Gaps)
		return nil
	})
	return matches, basis, err
}
