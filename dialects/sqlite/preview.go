package sqlite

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

// lockBudget is how long a preview may hold up writers. A slower one starts again without a lock.
const lockBudget = 250 * time.Millisecond

func preview(ctx context.Context, visit filedb.Visit, relation catalog.Ref, columns []catalog.Column) (rows [][]dialects.Cell, err error) {
	query := previewQuery(relation, columns)
	read := func(ctx context.Context, session sqlrows.Session) (err error) {
		rows, err = session.Cells(ctx, query, len(columns))
		return err
	}
	unhurried := func(session sqlrows.Session) error { return read(ctx, session) }
	if !usesJournal(visit) {
		err = withSession(ctx, visit, unhurried)
		return rows, err
	}
	err = withSession(ctx, visit, func(session sqlrows.Session) error {
		brief, cancel := context.WithTimeout(ctx, lockBudget)
		defer cancel()
		return read(brief, session)
	})
	if dialects.ClassOf(err) == dialects.TimedOut {
		err = withUnlockedSession(ctx, visit, unhurried)
	}
	return rows, err
}

func previewQuery(relation catalog.Ref, columns []catalog.Column) string {
	values := make([]string, len(columns))
	for i, column := range columns {
		// Unqualified, the quoted name of a column that has gone would be taken for a string.
		values[i] = fmt.Sprintf(
			`iif(typeof(%[1]s) = 'blob', substr('x''' || hex(substr(%[1]s, 1, %[2]d)) || '''', 1, %[2]d), substr(%[1]s, 1, %[2]d))`,
			"t."+policy.AlwaysQuote(column.Name), dialects.PreviewWidth+1)
	}
	return fmt.Sprintf("SELECT %s FROM main.%s AS t LIMIT %d", strings.Join(values, ", "), policy.AlwaysQuote(relation.Name), dialects.PreviewRows)
}
