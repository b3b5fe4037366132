package duckdb

import (
	"context"
	"fmt"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/internal/sqlrows"
)

// memoryLimit, in MiB, bounds sorts and joins, which have no directory to spill to.
const memoryLimit = 512

func preview(ctx context.Context, attempt filedb.Attempt, relation catalog.Ref, columns []catalog.Column) ([][]dialects.Cell, error) {
	try := func(readsFiles bool) ([][]dialects.Cell, error) {
		return withFile(ctx, attempt, func(ctx context.Context, session sqlrows.Session) (rows [][]dialects.Cell, err error) {
			err = attempt.Unlocked(ctx, func(ctx context.Context) (err error) {
				rows, err = firstRows(ctx, session, relation, columns, readsFiles)
				return err
			})
			return rows, err
		})
	}
	rows, err := try(false)
	if err != nil && strings.HasPrefix(err.Error(), "Permission Error") {
		rows, err = try(true)
	}
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// firstRows gives a view that reads other files little time: one may be a database, which the engine then locks.
func firstRows(ctx context.Context, session sqlrows.Session, relation catalog.Ref, columns []catalog.Column, readsFiles bool) ([][]dialects.Cell, error) {
	limits := fmt.Sprintf("SET memory_limit = '%dMiB';", memoryLimit)
	if !readsFiles {
		limits += " SET enable_external_access = false;"
	}
	// Were the settings not locked, a view could turn on logging or profiling to a file.
	if err := session.Exec(ctx, limits+" SET lock_configuration = true"); err != nil {
		return nil, err
	}
	schemas, err := readSchemas(ctx, session)
	if err != nil {
		return nil, err
	}
	owner := schemas.named(relation.Schema)
	if owner == nil {
		return nil, &dialects.Error{Cause: fmt.Sprintf("there is no schema %q", relation.Schema), Next: "refresh the database"}
	}
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = fmt.Sprintf("CAST(t.%s AS VARCHAR)[:%d]", policy.AlwaysQuote(column.Name), dialects.PreviewWidth+1)
	}
	statement := fmt.Sprintf("SELECT %s FROM %s AS t LIMIT %d", strings.Join(values, ", "), owner.fullName(relation.Name), dialects.PreviewRows)
	if !readsFiles {
		return session.Cells(ctx, statement, len(columns))
	}
	brief, cancel := context.WithTimeout(ctx, lockBudget)
	defer cancel()
	rows, err := session.Cells(brief, statement, len(columns))
	if err != nil && brief.Err() != nil && ctx.Err() == nil {
		err = &dialects.Error{Class: dialects.TimedOut, Cause: fmt.Sprintf("the preview was stopped after %s, as it may keep writers out of the files that it reads", lockBudget)}
	}
	return rows, err
}
