// Package sqlrows runs traced statements through database/sql.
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

// Cells runs a preview, whose values are text already cut to PreviewWidth+1 characters.
func (s Session) Cells(ctx context.Context, query string, columns int) ([][]dialects.Cell, error) {
	values, dest := make([]*string, columns), make([]any, columns)
	for i := range values {
		dest[i] = &values[i]
	}
	var rows [][]dialects.Cell
	err := s.Each(ctx, query, nil, dest, func() {
		row := make([]dialects.Cell, columns)
		for i, value := range values {
			row[i] = dialects.NewCell(value)
		}
		rows = append(rows, row)
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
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
