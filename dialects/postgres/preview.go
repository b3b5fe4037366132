package postgres

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

func (r *reader) Preview(ctx context.Context, relation catalog.Ref, columns []catalog.Column) ([][]dialects.Cell, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	var rows [][]dialects.Cell
	err := r.readRows(ctx, relation.Relation(), names, func(from string) string { return r.previewQuery(from, columns) }, func(row *row) {
		cells := make([]dialects.Cell, len(columns))
		for i := range cells {
			cells[i] = dialects.NewCell(row.nullable())
		}
		rows = append(rows, cells)
	})
	return rows, err
}

func (r *reader) previewQuery(from string, columns []catalog.Column) string {
	width := dialects.PreviewWidth + 1
	if r.conn.ParameterStatus("server_encoding") == noEncoding {
		// The server counts bytes.
		width *= utf8.UTFMax
	}
	values := make([]string, len(columns))
	for i, column := range columns {
		value := policy.AlwaysQuote(column.Name)
		if column.Type == "bytea" {
			// The hex form of a large value may not fit in the server's memory.
			value = fmt.Sprintf("pg_catalog.substr(%s, 1, %d)", value, width)
		}
		values[i] = fmt.Sprintf("pg_catalog.substr(%s::pg_catalog.text, 1, %d)", value, width)
	}
	return fmt.Sprintf("SELECT ARRAY[%s]::pg_catalog.text[] FROM %s LIMIT %d", strings.Join(values, ", "), from, dialects.PreviewRows)
}
