// Package dialecttest is the conformance suite: what every dialect must do, checked on its real engine.
package dialecttest

import (
	"sync"
	"testing"

	"schematree/dialects"
)

// Engine is what the suite needs to know of an engine.
type Engine struct {
	// New makes an empty database that lasts until the test ends.
	New func(t *testing.T) Database
	// Showcase is a script that makes objects of every kind, in several schemas
	// where there are any. The suite's own names begin with "ct_".
	Showcase string
	// Endless is a SELECT of one named column that takes minutes to give its first row.
	Endless string
	// Seed is the script that random changes start from.
	Seed string
	// Steps are the random changes. In each, every # becomes a digit from 0 to 2,
	// and every {a|b} one of its alternatives. Those that the engine rejects are
	// passed over, but each must be accepted at some time.
	Steps []string
	// Undone are changes of the Seed that are made and undone within one read.
	Undone []Change
	// EveryClause is a script that uses each clause of each CREATE in the engine's manual.
	EveryClause string
	// NeverRead names the objects of EveryClause and Seed that hold something which no script can carry.
	NeverRead []string
	// KeyTypes are those by which rows are followed and paged.
	KeyTypes []KeyType
	// NewAlone, if set, is New on a server of its own. The slow checks then run side by side.
	NewAlone func(*testing.T) Database
}

// Change is a script, and one that puts the schema back as it was.
type Change struct {
	Do, Undo string
}

// Database is a real database for one test.
type Database struct {
	// Target names this database, so that the reader reports it as current.
	Target dialects.Target
	// Exec runs and commits a script of one or more statements in the current
	// schema, over a connection of its own that holds no lock afterwards.
	Exec func(script string) error
	// Replay runs a script through the engine's own client, which stops at the first error.
	Replay func(script string) error
	// Dump is the engine's own dump of the schema, less whatever is no part of
	// the schema: times, counters, the database's name. Replay accepts it.
	Dump func() (string, error)
}

// Run checks a dialect against the contracts.
func Run(t *testing.T, engine Engine) {
	t.Run("an empty database has a current schema and no objects", func(t *testing.T) { emptyDatabase(Open(t, engine.New(t))) })

	t.Run("reading", func(t *testing.T) {
		db := engine.New(t)
		s := Open(t, db)
		s.Exec(s.sample()...)
		s.Exec(engine.Showcase)
		for _, check := range []struct {
			name string
			run  func(*Session)
		}{
			{"a redacted target parses to the same address", redactedTarget},
			{"every declared kind is listed and no other", declaredKinds},
			{"selections agree with the whole", selections},
			{"an object reads the same alone and with others", aloneAndTogether},
			{"markers agree with the listing", markersMatchListing},
			{"an unchanged database keeps its markers", unchangedMarkers},
			{"columns keep their order, nullability and defaults", columns},
			{"keys and indexes keep their order", keys},
			{"views name what they use", viewUses},
			{"awkward names stay as they are", awkwardNames},
			{"results belong to the caller", ownedResults},
			{"a preview is bounded", previewBounds},
			{"an ended context ends every call", endedContext},
			{"statements are traced", tracing},
		} {
			t.Run(check.name, func(t *testing.T) { check.run(Open(t, db)) })
		}
		t.Run("a slow preview can be cancelled", func(t *testing.T) { slowPreview(Open(t, db), engine.Endless) })
	})

	t.Run("rows", func(t *testing.T) {
		db := engine.New(t)
		t.Run("filters are bound, and add up", func(t *testing.T) { rowFilters(Open(t, db)) })
		t.Run("pages follow each other in order, both ways", func(t *testing.T) { rowOrder(Open(t, db)) })
		t.Run("inserts make no page skip or repeat a row", func(t *testing.T) { pagingUnderInserts(Open(t, db)) })
		t.Run("a value that was cut can be had whole", func(t *testing.T) { wholeValues(Open(t, db)) })
		for i, key := range engine.KeyTypes {
			t.Run("sorts, filters and hops by "+key.Type, func(t *testing.T) {
				s := Open(t, db)
				if key.Setup != "" {
					s.Exec(key.Setup)
				}
				rowValues(s, i, key)
				if !key.IsNoKey {
					rowHops(s, i, key)
				}
			})
		}
	})

	t.Run("changing", func(t *testing.T) {
		db := engine.New(t)
		s := Open(t, db)
		s.Exec(s.sample()...)
		t.Run("DDL replays to the same objects", func(t *testing.T) { replay(Open(t, db)) })
		t.Run("one change moves one marker", func(t *testing.T) { oneChange(Open(t, db)) })
		t.Run("objects that are gone are left out", func(t *testing.T) { goneObjects(Open(t, db)) })
	})

	if engine.EveryClause != "" {
		t.Run("the script of every clause replays to the same dump", func(t *testing.T) { replaysWhole(t, engine, engine.EveryClause) })
		t.Run("the script of the showcase replays to the same dump", func(t *testing.T) { replaysWhole(t, engine, engine.Showcase) })
	}
	runWalks(t, engine)
}

// runWalks runs the slow checks. t.Parallel would queue them behind the package's other tests.
func runWalks(t *testing.T, engine Engine) {
	var walks sync.WaitGroup
	defer walks.Wait()
	start := func(walk func()) { walk() }
	if engine.NewAlone != nil {
		engine.New, start = engine.NewAlone, walks.Go
	}
	run := func(name string, walk func(*testing.T, Engine)) {
		start(func() { t.Run(name, func(t *testing.T) { walk(t, engine) }) })
	}
	if engine.EveryClause != "" {
		run("a diff differs exactly when the dump does", diffFollowsDump)
	}
	run("an incremental refresh equals a full read", incrementalEqualsFull)
	run("a change that is undone within a read leaves no trace", undoneWithinARead)
}
