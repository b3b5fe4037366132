package postgres

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	statementTimeout = time.Minute
	// answerTimeout is for a server that is in no state to enforce statementTimeout.
	answerTimeout = statementTimeout + 10*time.Second
)

// query returns the SQL of a file in queries, without its comment lines.
func query(name string) string {
	text, err := queries.ReadFile("queries/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	var sql strings.Builder
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(strings.TrimSpace(line), "--") {
			sql.WriteString(line)
		}
	}
	return strings.TrimSpace(sql.String())
}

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
	batch pgconn.Batch
	sql   []string
	scans []func(*row)
	// completed counts the statements that ran to their end.
	completed int
}

// add queues a statement. Its rows go to scan, unless that is nil.
func (p *pipeline) add(sql string, scan func(*row), args ...[]byte) {
	p.batch.ExecParams(sql, args, nil, nil, nil)
	p.sql, p.scans = append(p.sql, sql), append(p.scans, scan)
}

// begin starts a read-only transaction with time limits.
func (p *pipeline) begin(timeout time.Duration) {
	p.add("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", nil)
	p.add(query("limits"), nil, number(timeout.Milliseconds()))
}

// beginCatalog starts a transaction for queries of the catalogs.
func (p *pipeline) beginCatalog(how plan) {
	p.begin(statementTimeout)
	p.pin(how)
}

func (p *pipeline) pin(how plan) {
	p.add(query("pins"), nil, []byte(how))
}

func (p *pipeline) commit() {
	p.add("COMMIT", nil)
}

// Names in public are printed bare. A query is declared before public joins the
// search path and run afterwards, so that nobody's function there can stand in
// for a built-in one.
const (
	showPublic = "SET LOCAL search_path = pg_catalog, public, pg_temp"
	hidePublic = "SET LOCAL search_path = pg_catalog, pg_temp"
)

// addPrinting is add for a query that prints the names of types or other objects.
func (p *pipeline) addPrinting(sql string, scan func(*row), args ...[]byte) {
	p.add("DECLARE schematree NO SCROLL CURSOR FOR "+sql, nil, args...)
	p.add(showPublic, nil)
	p.fetch(scan)
	p.add(hidePublic, nil)
}

// addHeld commits a query that locks the user's tables, and only then fetches
// its rows. A server that is stuck sending to a suspended client ignores its
// timeouts, so it must hold no lock by then. The statements in before run first.
func (p *pipeline) addHeld(sql string, before []string, scan func(*row), args ...[]byte) {
	p.add("DECLARE schematree SCROLL CURSOR WITH HOLD FOR "+sql, nil, args...)
	for _, statement := range before {
		p.add(statement, nil)
	}
	p.commit()
	p.add("BEGIN READ ONLY", nil)
	p.fetch(scan)
	p.commit()
}

const fetchAll = "FETCH ALL FROM schematree"

func (p *pipeline) fetch(scan func(*row)) {
	p.add(fetchAll, scan)
	p.add("CLOSE schematree", nil)
}

// run sends the pipeline. A failure leaves the connection outside any transaction, or closed.
func (p *pipeline) run(ctx context.Context, conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	results := conn.ExecBatch(ctx, &p.batch)
	var r row
	for p.completed < len(p.scans) && results.NextResult() {
		rows := results.ResultReader()
		for scan := p.scans[p.completed]; scan != nil && rows.NextRow(); {
			r.values = rows.Values()
			scan(&r)
		}
		if _, err := rows.Close(); err != nil {
			break
		}
		p.completed++
	}
	err := cmp.Or(results.Close(), r.err)
	if err == nil || conn.IsClosed() || conn.TxStatus() == 'I' {
		return err
	}
	// A held cursor would outlast the rollback.
	if p.completed < len(p.sql) && p.sql[p.completed] == fetchAll || conn.Exec(ctx, "ROLLBACK").Close() != nil {
		_ = conn.Close(ctx)
	}
	return err
}
