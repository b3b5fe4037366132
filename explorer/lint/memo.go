package lint

import (
	"context"
	"slices"
	"sync/atomic"

	"schematree/metacache"
)

// Memo keeps one connection's latest report for as long as its schema stays the same. It may be nil.
type Memo struct {
	latest atomic.Pointer[remembered]
}

type remembered struct {
	snapshot  *metacache.Snapshot
	databases []*metacache.Database
	report    Report
}

// All is Linter.All. The report is shared.
func (m *Memo) All(ctx context.Context, l Linter, databases []*metacache.Database) (Report, error) {
	if m == nil {
		return l.All(ctx, databases)
	}
	areSame := func(a, b []*metacache.Database) bool {
		return slices.EqualFunc(a, b, (*metacache.Database).HoldsSameAs)
	}
	// Keys may end in any database of the snapshot.
	if known := m.latest.Load(); known != nil && areSame(known.databases, databases) && areSame(known.snapshot.Databases, l.Snapshot.Databases) {
		return known.report, nil
	}
	report, err := l.All(ctx, databases)
	if err == nil {
		m.latest.Store(&remembered{l.Snapshot, databases, report})
	}
	return report, err
}
