package sqlite

import (
	"context"
	"fmt"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
)

const (
	// previewBudget is how long a preview may hold up commits.
	previewBudget = 250 * time.Millisecond
	// memoryLimit, in MiB, bounds sorts and subqueries, which are kept off the disk. The
	// engine has one limit for the whole process, so it lasts beyond the preview,
	// and leaves room for the schema of 100,000 tables, which takes about 200.
	memoryLimit = 512
)

func preview(ctx context.Context, attempt filedb.Attempt, relation catalog.Ref, columns []catalog.Column) (rows [][]dialects.Cell, err error) {
	err = withSession(ctx, attempt, func(ctx context.Context, s *session) error {
		return s.step(ctx, previewBudget, func(ctx context.Context) (err error) {
			if err := s.Exec(ctx, fmt.Sprintf("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = %d", memoryLimit<<20)); err != nil {
				return err
			}
			rows, err = s.Cells(ctx, previewQuery(s.schema, relation, columns), len(columns))
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func previewQuery(schema string, relation catalog.Ref, columns []catalog.Column) string {
	values := make([]string, len(columns))
	for i, column := range columns {
		// Unqualified, the quoted name of a column that has gone would be taken for a string.
		values[i] = fmt.Sprintf(
			`iif(typeof(%[1]s) = 'blob', substr('x''' || hex(substr(%[1]s, 1, %[2]d)) || '''', 1, %[2]d), substr(%[1]s, 1, %[2]d))`,
			"t."+policy.AlwaysQuote(column.Name), dialects.PreviewWidth+1)
	}
	return fmt.Sprintf("SELECT %s FROM %s.%s AS t LIMIT %d", strings.Join(values, ", "), schema, policy.AlwaysQuote(relation.Name), dialects.PreviewRows)
}
