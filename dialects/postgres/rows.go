package postgres

import (
	"context"
	"fmt"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// leafLocks is the most locks that a query of leaves takes.
const leafLocks = 200

// probe has fill queue queries of the catalogs, whose settings the rest of the transaction is spared.
func (p *pipeline) probe(fill func()) {
	p.add("SAVEPOINT probe", nil)
	p.pin(probing)
	fill()
	p.add("ROLLBACK TO probe", nil)
}

// addUserQuery is addConfined for code that may take advisory locks, which no rollback frees.
func (p *pipeline) addUserQuery(sql string, scan func(*row)) {
	// Behind a pooler the session may hold other clients' locks. They are spared unless the query adds to them.
	held := "(" + query("advisory_locks") + ")"
	unlock := "SELECT pg_catalog.pg_advisory_unlock_all() WHERE (" + held +
		" OPERATOR(pg_catalog.=) pg_catalog.current_setting('schematree.locks')) IS NOT TRUE"
	// If the query fails while this process is suspended, the server ends the session, and the locks with it.
	p.add("SELECT pg_catalog.set_config('schematree.locks', "+held+", true), "+
		"pg_catalog.set_config('idle_in_transaction_session_timeout', '250ms', true)", nil)
	p.addConfined(sql, lockTimeout, scan)
	p.add(unlock, nil)
	p.undo = []string{leaveConfinement, unlock}
}

// rowSource is where a relation's rows are read from.
type rowSource struct {
	relation catalog.Relation
	id       oid
	// hasLeaves says that the relation is a table whose rows may be taken from its partitions or children.
	hasLeaves bool
	hasHeirs  bool
	// locks is how many a query of it would take, and allowedLocks how many one may on this server.
	locks, allowedLocks int64
	// leaves, unless empty, are read without their children, and instead of the relation.
	leaves []catalog.Relation
	// isPartial says that tables with rows may be missing from leaves.
	isPartial bool
}

// queueLocks counts one lock for every partition and every index.
func (s *rowSource) queueLocks(p *pipeline) {
	p.add(query("row_locks"), func(row *row) {
		s.id, s.hasLeaves, s.hasHeirs, s.locks, s.allowedLocks = row.oid(), row.bool(), row.bool(), row.int(), row.int()
	}, []byte(s.relation.Schema), []byte(s.relation.Name))
}

// chooseLeaves finds a few tables to read, if the relation would take too many locks. It runs in the open transaction.
func (r *reader) chooseLeaves(ctx context.Context, s *rowSource) error {
	if s.locks <= s.allowedLocks || !s.hasLeaves {
		return nil
	}
	// The table itself is read too, so that the role needs its privilege.
	s.leaves = []catalog.Relation{s.relation}
	var locks int64
	var p pipeline
	p.probe(func() {
		p.add(query("leaves"), func(row *row) {
			leaf, isReadable, cost := row.relation(s.relation.Database), row.bool(), row.int()
			locks += cost
			if isReadable && locks < min(leafLocks, s.allowedLocks) {
				s.leaves = append(s.leaves, leaf)
			} else {
				s.isPartial = true
			}
		}, number(int64(s.id)), number(leafLocks))
	})
	return r.send(ctx, s.relation.Database, &p)
}

// from is a FROM item that has a list of columns.
func (s *rowSource) from(columns string) string {
	if len(s.leaves) == 0 {
		return policy.Qualify(s.relation)
	}
	branches := make([]string, len(s.leaves))
	for i, leaf := range s.leaves {
		branches[i] = "SELECT " + columns + " FROM ONLY " + policy.Qualify(leaf)
	}
	return "(" + strings.Join(branches, " UNION ALL ") + ")"
}

func (s *rowSource) refusal() error {
	return dialects.NewError(dialects.Failed, fmt.Sprintf("reading %s would lock more than %d tables and indexes, and could leave other sessions no room for their locks",
		policy.Qualify(s.relation), s.allowedLocks), "look at one partition or table at a time")
}
