package duckdb

import (
	"context"
	"fmt"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/filedb"
	"schematree/dialects/sqlrows"
)

// lockBudget is how long a preview may keep writers out of the file.
const lockBudget = 2 * time.Second

func preview(ctx context.Context, visit filedb.Visit, relation catalog.Ref, columns []catalog.Column) ([][]dialects.Cell, error) {
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = fmt.Sprintf("CAST(t.%s AS VARCHAR)[:%d]", policy.AlwaysQuote(column.Name), dialects.PreviewWidth+1)
	}
	return withFile(ctx, visit, func(session sqlrows.Session) ([][]dialects.Cell, error) {
		schemas, err := readSchemas(ctx, session)
		if err != nil {
			return nil, err
		}
		owner := schemas.named(relation.Schema)
		if owner == nil {
			return nil, &dialects.Error{Cause: fmt.Sprintf("there is no schema %q", relation.Schema), Next: "refresh the database"}
		}
		brief, cancel := context.WithTimeout(ctx, lockBudget)
		defer cancel()
		rows, err := session.Cells(brief, fmt.Sprintf("SELECT %s FROM %s AS t LIMIT %d",
			strings.Join(values, ", "), owner.fullName(relation.Name), dialects.PreviewRows), len(columns))
		if err != nil && brief.Err() != nil && ctx.Err() == nil {
			err = &dialects.Error{Class: dialects.TimedOut, Cause: fmt.Sprintf("the preview was stopped after %s, as it keeps writers out of the file", lockBudget)}
		}
		return rows, err
	})
}
