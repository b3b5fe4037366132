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

// readRows is the one way to a user's rows. It takes a bounded number of locks for
// a bounded time, and leaves nothing behind. build makes a query for addConfined,
// out of a FROM item that has the given columns.
func (r *reader) readRows(ctx context.Context, relation catalog.Relation, columns []string, build func(from string) string, scan func(*row)) error {
	source, err := r.rowSource(ctx, relation)
	if err != nil {
		return r.target.readError(ctx, err)
	}
	var p pipeline
	p.begin()
	// A view's functions may rely on the session's search path.
	if path := r.target.settings[keySearchPath]; path != "" {
		p.add(query("search_path"), nil, []byte(path))
	}
	hasRows := false
	p.addUserQuery(build(source.from(columns)), func(row *row) {
		hasRows = true
		scan(row)
	})
	p.rollback()
	err = r.send(ctx, relation.Database, &p)
	switch {
	case err == nil && !hasRows && source.isPartial:
		return source.refusal()
	case hasCode(err, undefinedTable, undefinedColumn, unknownSchema):
		return dialects.NewError(dialects.Missing, serverMessage(err), "refresh the schema")
	case isLacking(err):
		return dialects.NewError(dialects.Failed, serverMessage(err), "")
	case hasCode(err, queryCanceled) && ctx.Err() == nil:
		return dialects.NewError(dialects.TimedOut, fmt.Sprintf("the query was stopped after %v, since it keeps migrations waiting", holdTimeout), "look at the tables that it reads")
	}
	return r.target.readError(ctx, err)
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
	// allowedLocks is how many locks one query may take on this server.
	allowedLocks int64
	// leaves, unless empty, are read without their children, and instead of the relation.
	leaves []catalog.Relation
	// isPartial says that tables with rows may be missing from leaves.
	isPartial bool
}

// rowSource counts the locks that a query would take, one for every partition and every index.
func (r *reader) rowSource(ctx context.Context, relation catalog.Relation) (*rowSource, error) {
	s := &rowSource{relation: relation}
	var id oid
	var hasLeaves bool
	var locks int64
	err := r.read(ctx, relation.Database, probing, func(p *pipeline) {
		p.add(query("row_locks"), func(row *row) {
			id, hasLeaves, locks, s.allowedLocks = row.oid(), row.bool(), row.int(), row.int()
		}, []byte(relation.Schema), []byte(relation.Name))
	})
	if err != nil || locks <= s.allowedLocks {
		return s, err
	}
	if !hasLeaves {
		return nil, s.refusal()
	}
	// The table itself is read too, so that the role needs its privilege.
	s.leaves, locks = []catalog.Relation{relation}, 0
	return s, r.read(ctx, relation.Database, probing, func(p *pipeline) {
		p.add(query("leaves"), func(row *row) {
			leaf, isReadable, cost := row.relation(relation.Database), row.bool(), row.int()
			locks += cost
			if isReadable && locks < min(leafLocks, s.allowedLocks) {
				s.leaves = append(s.leaves, leaf)
			} else {
				s.isPartial = true
			}
		}, number(int64(id)), number(leafLocks))
	})
}

func (s *rowSource) from(columns []string) string {
	if len(s.leaves) == 0 {
		return policy.Qualify(s.relation)
	}
	quoted := make([]string, len(columns))
	for i, column := range columns {
		quoted[i] = policy.AlwaysQuote(column)
	}
	branches := make([]string, len(s.leaves))
	for i, leaf := range s.leaves {
		branches[i] = "SELECT " + strings.Join(quoted, ", ") + " FROM ONLY " + policy.Qualify(leaf)
	}
	return "(" + strings.Join(branches, " UNION ALL ") + ") AS leaves"
}

func (s *rowSource) refusal() error {
	return dialects.NewError(dialects.Failed, fmt.Sprintf("reading %s would lock more than %d tables and indexes, and could leave other sessions no room for their locks",
		policy.Qualify(s.relation), s.allowedLocks), "look at one partition or table at a time")
}
