package mysql

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// lockGrace lets a brief lock pass before its relation is taken for locked.
const lockGrace = 100 * time.Millisecond

// warnings holds those of queries of information_schema. Where
// a lock or a time limit is in the way they leave rows out, and merely warn.
type warnings struct {
	// metLock does not say on what, since MariaDB's warning names no table.
	metLock bool
	failure error
}

// after follows each query with SHOW WARNINGS.
func (w *warnings) after(queries ...statement) (statements []statement) {
	var warning serverError
	show := statement{sql: "SHOW WARNINGS", dest: []any{new(any), &warning.code, &warning.message}, row: func() {
		switch explained := warning.explain(); {
		case warning.is(lockTimeout, deadlock, skippedDuringDDL):
			w.metLock = true
		case explained.Class.Transient():
			w.failure = explained
		}
	}}
	for _, s := range queries {
		statements = append(statements, s, show)
	}
	return statements
}

// findLocked returns the kinds of the relations that a lock kept from a scan, and that are still locked.
func (r *reader) findLocked(ctx context.Context, s *scan) (map[string]catalog.Kind, error) {
	select {
	case <-ctx.Done():
	case <-time.After(lockGrace):
	}
	suspects := slices.Collect(maps.Keys(s.locked))
	for name, relation := range s.relationRows {
		if len(relation.columns) == 0 {
			suspects = append(suspects, name)
		}
	}
	// information_schema calls whatever is locked a table. This statement takes no locks.
	var name, tableType string
	kinds := map[string]catalog.Kind{}
	statements := []statement{{sql: "SHOW FULL TABLES", dest: []any{&name, &tableType}, row: func() { kinds[name] = kindOf(tableType) }}}
	isLocked := make([]bool, len(suspects))
	for i, suspect := range suspects {
		statements = append(statements, statement{
			sql: "SHOW COLUMNS FROM " + policy.AlwaysQuote(suspect), row: func() {}, blocked: &isLocked[i],
			// Whoever may not ask cannot rule it out.
			onError: func(refused serverError) { isLocked[i] = refused.isDenial() },
		})
	}
	if err := r.run(ctx, batch{database: s.database}, statements...); err != nil {
		return nil, err
	}
	locked := map[string]catalog.Kind{}
	for i, suspect := range suspects {
		if kind, exists := kinds[suspect]; exists && isLocked[i] {
			locked[suspect] = kind
		}
	}
	return locked, nil
}

// relationFilter narrows a query to the scope, and keeps it from opening the locked relations.
func (s *scan) relationFilter(column string) string {
	if len(s.locked) == 0 {
		return nameFilter(column, s.names)
	}
	// Given one name, MariaDB opens it whatever else the query says.
	isFree := func(name string) bool { return s.locked[name] == "" }
	if s.names != nil && !slices.ContainsFunc(s.names, isFree) {
		return " AND FALSE"
	}
	return nameFilter(column, s.names) + " AND CAST(" + column + " AS BINARY) NOT IN (" + literals(slices.Sorted(maps.Keys(s.locked))) + ")"
}

func literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = literal(text)
	}
	return strings.Join(quoted, ", ")
}

// withLockProbes shortens MySQL's waits. SHOW CREATE waits a second at least, so
// a query that can give up sooner goes ahead of it. That query queues behind
// waiting DDL, so it is for all statements only once a lock is known to be held.
func (r *reader) withLockProbes(statements []statement, all bool) (probed []statement) {
	if r.mariaDB {
		return statements
	}
	for _, s := range statements {
		if s.relation != "" && (all || s.queues) {
			text := "SELECT /*+ MAX_EXECUTION_TIME(100) */ 1 FROM " + policy.AlwaysQuote(s.relation) + " LIMIT 0"
			probed = append(probed, statement{sql: text, blocked: s.blocked, onError: func(serverError) {}, queues: s.queues})
			s.relation = ""
		}
		probed = append(probed, s)
	}
	return probed
}

func keepsChanging() error {
	return dialects.NewError(dialects.TimedOut, "the database's tables keep being locked or replaced while they are read", "try again when its migration has ended")
}
