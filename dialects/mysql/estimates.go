package mysql

import (
	"context"
	"slices"

	"schematree/dialects/catalog"
)

// readEstimates asks MySQL for row estimates. It would wait a second for each
// locked table, so the query has a time limit.
func (s *scan) readEstimates(names []string) statement {
	var name string
	var rows int64
	return statement{sql: query("estimates") + nameFilter("table_name", names), dest: []any{&name, &rows}, blocked: &s.estimatesCut, row: func() {
		if r := s.relationRows[name]; r != nil {
			r.Rows, r.estimated = rows, true
		}
	}}
}

// resumeEstimates goes on where the time limit struck, for as long as that gets anywhere.
func (r *reader) resumeEstimates(ctx context.Context, s *scan) error {
	for before := -1; s.estimatesCut; {
		var missing []string
		for name, relation := range s.relationRows {
			if relation.Ref.Kind == catalog.Table && !relation.estimated {
				missing = append(missing, name)
			}
		}
		if len(missing) == before {
			return nil
		}
		slices.Sort(missing)
		var statements []statement
		for names := range slices.Chunk(missing, maxNames) {
			statements = append(statements, s.readEstimates(names))
		}
		before, s.estimatesCut = len(missing), false
		if err := r.run(ctx, batch{database: s.database}, statements...); err != nil {
			return err
		}
	}
	return nil
}
