// Package sqlrows runs traced statements through database/sql, and writes those that read a page of rows.
package sqlrows

import (
	"context"
	"database/sql"

	"schematree/dialects"
)

// Querier is a *sql.DB, *sql.Conn or *sql.Tx.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// Session sends statements to one database.
type Session struct {
	Querier  Querier
	Database string
	Trace    dialects.Tracer
	// Explain turns a driver's error, never nil, into words for the user.
	Explain func(ctx context.Context, err error) error
}

// Each runs a query. It scans every row into dest, then calls row.
func (s Session) Each(ctx context.Context, query string, args, dest []any, row func()) error {
	return s.traced(ctx, query, func() error {
		rows, err := s.Querier.QueryContext(ctx, query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(dest...); err != nil {
				return err
			}
			row()
		}
		return rows.Err()
	})
}

// Exec runs a statement that returns no rows.
func (s Session) Exec(ctx context.Context, statement string, args ...any) error {
	return s.traced(ctx, statement, func() error {
		_, err := s.Querier.ExecContext(ctx, statement, args...)
		return err
	})
}

func (s Session) traced(ctx context.Context, statement string, run func() error) error {
	end := s.Trace.Begin(s.Database, statement)
	err := run()
	if err != nil {
		err = s.Explain(ctx, err)
	}
	end(err)
	return err
}
