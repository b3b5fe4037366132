package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	statementTimeout = time.Minute
	// answerTimeout is for a server that is in no state to enforce statementTimeout.
	answerTimeout = statementTimeout + 10*time.Second
	// lockTimeout is well below deadlock_timeout, so that it is never a migration that gives way.
	lockTimeout = 250 * time.Millisecond
)

// plan tells the planner what it cannot know when the catalogs' statistics are
// stale, as they are after every large migration.
type plan string

const (
	// scanning reads whole catalogs, and joins them by hashing.
	scanning plan = "scan"
	// probing reads a few objects through indexes, whatever the catalogs' size.
	probing plan = "probe"
)

// pipeline is statements that travel in one round trip. All are unnamed, and
// nothing that they set outlasts its transaction, so any pooler can carry it.
type pipeline struct {
	sql   []string
	args  [][][]byte
	scans []func(*row)
	// completed counts the statements that ran to their end.
	completed int

	// held takes the rows of the confined queries, which are fetched at the rollback.
	held []func(*row)
	// isScript says that the statements travel as one message.
	isScript bool
	// undo runs in a transaction that has failed, before its rollback.
	undo []string
	// unreadable lists the catalogs that are to seem empty.
	unreadable []string
	// tag is a comment that starts each statement.
	tag string
}

// add queues a statement. Its rows go to scan, unless that is nil.
func (p *pipeline) add(sql string, scan func(*row), args ...[]byte) {
	p.sql, p.args, p.scans = append(p.sql, sql), append(p.args, args), append(p.scans, scan)
}

// begin starts a read-only transaction with time limits.
func (p *pipeline) begin() {
	p.add("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", nil)
	p.limit(statementTimeout, lockTimeout)
}

func (p *pipeline) limit(statement, lock time.Duration) {
	p.add(query("limits"), nil, number(statement.Milliseconds()), number(lock.Milliseconds()))
}

// beginCatalog starts a transaction for queries of the catalogs.
func (p *pipeline) beginCatalog(how plan) {
	p.begin()
	p.pin(how)
}

func (p *pipeline) pin(how plan) {
	p.add(query("pins"), nil, []byte(how))
}

// rollback ends a transaction. None is ever committed.
func (p *pipeline) rollback() {
	p.fetchHeld()
	p.add("ROLLBACK", nil)
}

// Names in public are printed bare. A query is declared before public joins the
// search path and run afterwards, so that nobody's function there can stand in
// for a built-in one.
const (
	showPublic = "SET LOCAL search_path = pg_catalog, public, pg_temp"
	hidePublic = "SET LOCAL search_path = pg_catalog, pg_temp"
)

const declare = "DECLARE schematree NO SCROLL CURSOR FOR "

// addPrinting is add for a query that prints the names of types or other objects.
func (p *pipeline) addPrinting(sql string, scan func(*row), args ...[]byte) {
	p.add(declare+sql, nil, args...)
	p.add(showPublic, nil)
	p.add("FETCH ALL FROM schematree", scan)
	p.add("CLOSE schematree", nil)
	p.add(hidePublic, nil)
}

// run sends the pipeline. A failure leaves the connection outside any transaction, or closed.
func (p *pipeline) run(ctx context.Context, conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	codec := codecOf(conn)
	results := p.start(ctx, conn, codec)
	var r row
	for p.completed < len(p.scans) && results.NextResult() {
		rows := results.ResultReader()
		for scan := p.scans[p.completed]; scan != nil && rows.NextRow(); {
			r.values = codec.decodeAll(rows.Values())
			scan(&r)
		}
		if _, err := rows.Close(); err != nil {
			break
		}
		p.completed++
	}
	err := results.Close()
	if err == nil {
		err = r.err
	}
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		server.Message = string(codec.decode([]byte(server.Message)))
	}
	if err == nil || conn.IsClosed() || conn.TxStatus() == 'I' {
		return err
	}
	undo := pipeline{unreadable: p.unreadable}
	for _, sql := range append(p.undo, "ROLLBACK") {
		undo.add(sql, nil)
	}
	if conn.Exec(ctx, undo.script()).Close() != nil {
		_ = conn.Close(ctx)
	}
	return err
}

func (p *pipeline) start(ctx context.Context, conn *pgconn.PgConn, codec *codec) *pgconn.MultiResultReader {
	if p.isScript {
		return conn.Exec(ctx, string(codec.encode([]byte(p.tag+p.script()))))
	}
	var batch pgconn.Batch
	for i, sql := range p.sql {
		batch.ExecParams(p.tag+withoutCatalogs(sql, p.unreadable), codec.encodeAll(p.args[i]), nil, nil, nil)
	}
	return conn.ExecBatch(ctx, &batch)
}
