package mysql

import (
	"context"
	"database/sql"
	"slices"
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
	// blocked, if given, is set instead of failing when a lock is in the way.
	// Statements that share it are then not sent, since each would wait in turn.
	blocked *bool
}

// run sends queries to a database, many in each round trip.
func (r *reader) run(ctx context.Context, database string, statements ...statement) error {
	for len(statements) > 0 {
		done, err := r.send(ctx, database, statements[:min(batchSize, len(statements))])
		if err != nil {
			return err
		}
		last := statements[done-1]
		if statements = statements[done:]; last.blocked != nil && *last.blocked {
			statements = slices.DeleteFunc(statements, func(s statement) bool { return s.blocked == last.blocked })
		}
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
	refused, answered := refusalOf(err)
	switch failed := statements[done]; {
	case failed.blocked != nil && refused.is(lockTimeout):
		*failed.blocked = true
	case failed.refused != nil && answered && concernsOneObject(refused):
		failed.refused(refused)
	default:
		return done, r.target.readError(ctx, err)
	}
	return done + 1, nil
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
