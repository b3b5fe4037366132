package duckdb

import (
	"context"
	"fmt"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/filedb"
	"schematree/dialects/sqlrows"
)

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
		return session.Cells(ctx, fmt.Sprintf("SELECT %s FROM %s AS t LIMIT %d",
			strings.Join(values, ", "), owner.fullName(relation.Name), dialects.PreviewRows), len(columns))
	})
}
