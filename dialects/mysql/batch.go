package mysql

import (
	"context"
	"database/sql"
	"strings"

	"schematree/dialects"
)

// batchSize is the most statements sent at once.
const batchSize = 250

// statement is one query of a batch.
type statement struct {
	sql string
	// Each row is scanned into dest, and then row is called. Further columns are dropped.
	dest []any
	row  func()
	// refused, if set, hears of an error that concerns this statement's object
	// alone. The batch then goes on.
	refused func(refusal)
}

// run sends queries to a database, many in each round trip.
func (r *reader) run(ctx context.Context, database string, statements ...statement) error {
	for len(statements) > 0 {
		done, err := r.send(ctx, database, statements[:min(batchSize, len(statements))])
		if err != nil {
			return err
		}
		statements = statements[done:]
	}
	return nil
}

// send returns how many statements were dealt with: a server skips those after an error.
func (r *reader) send(ctx context.Context, database string, statements []statement) (done int, err error) {
	texts := []string{"USE " + policy.AlwaysQuote(database)}
	for _, s := range statements {
		texts = append(texts, s.sql)
	}
	text := strings.Join(texts, ";\n")
	end := r.trace.Begin(database, text)
	defer func() { end(err) }()

	if done, err = r.receive(ctx, text, statements); err == nil {
		return done, nil
	}
	if refused, ok := refusalOf(err); ok && statements[done].refused != nil && concernsOneObject(refused) {
		statements[done].refused(refused)
		return done + 1, nil
	}
	return done, r.target.readError(ctx, err)
}

func concernsOneObject(refused refusal) bool {
	return !refused.explain().Class.Transient() && !refused.is(unknownDatabase, databaseDenied)
}

func (r *reader) receive(ctx context.Context, text string, statements []statement) (done int, err error) {
	rows, err := r.conn.QueryContext(ctx, text)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for i, s := range statements {
		if i > 0 {
			rows.NextResultSet() // If it fails, so does the next call, with its error.
		}
		if err := s.read(rows); err != nil {
			return i, err
		}
	}
	return len(statements), nil
}

func (s statement) read(rows *sql.Rows) error {
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	dest := s.dest
	for len(dest) < len(columns) {
		dest = append(dest, new(any))
	}
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		s.row()
	}
	return rows.Err()
}

// readCatalog runs queries of information_schema. Where a lock or a time limit
// is in the way those leave rows out and merely warn, which here is an error.
func (r *reader) readCatalog(ctx context.Context, database string, statements ...statement) error {
	var warning refusal
	var incomplete *dialects.Error
	warnings := statement{sql: "SHOW WARNINGS", dest: []any{new(any), &warning.code, &warning.message}, row: func() {
		if explained := warning.explain(); explained.Class.Transient() {
			incomplete = explained
		}
	}}
	var batch []statement
	for _, s := range statements {
		batch = append(batch, s, warnings)
	}
	if err := r.run(ctx, database, batch...); err != nil || incomplete == nil {
		return err
	}
	return incomplete
}
