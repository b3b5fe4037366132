package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

const previewTimeout = 10 * time.Second

// Preview keeps the session's search path, on which a view's functions may rely.
func (r *reader) Preview(ctx context.Context, relation catalog.Ref, columns []catalog.Column) ([][]dialects.Cell, error) {
	var rows [][]dialects.Cell
	var p pipeline
	p.begin(previewTimeout)
	if path := r.target.settings[keySearchPath]; path != "" {
		p.add(query("search_path"), nil, []byte(path))
	}
	// COMMIT has no time limit, so the rows are gathered before it.
	gather := []string{"MOVE ALL IN schematree", "MOVE ABSOLUTE 0 IN schematree"}
	p.addHeld(previewQuery(relation, columns), gather, func(row *row) {
		cells := make([]dialects.Cell, len(columns))
		for i := range cells {
			cells[i] = dialects.NewCell(row.nullable())
		}
		rows = append(rows, cells)
	})
	err := r.send(ctx, relation.Database, &p)
	switch {
	case hasCode(err, undefinedTable, undefinedColumn, unknownSchema):
		return nil, failure(dialects.Missing, serverMessage(err), "refresh the schema")
	case isLacking(err):
		return nil, failure(dialects.Failed, serverMessage(err), "")
	}
	return rows, r.target.readError(ctx, err)
}

func previewQuery(relation catalog.Ref, columns []catalog.Column) string {
	const width = dialects.PreviewWidth + 1
	values := make([]string, len(columns))
	for i, column := range columns {
		value := policy.AlwaysQuote(column.Name)
		if column.Type == "bytea" {
			// The hex form of a large value may not fit in the server's memory.
			value = fmt.Sprintf("pg_catalog.substr(%s, 1, %d)", value, width)
		}
		values[i] = fmt.Sprintf("pg_catalog.substr(%s::pg_catalog.text, 1, %d)", value, width)
	}
	return fmt.Sprintf("WITH preview AS MATERIALIZED (SELECT %s FROM %s LIMIT %d) TABLE preview",
		strings.Join(values, ", "), policy.Qualify(relation.Relation()), dialects.PreviewRows)
}
