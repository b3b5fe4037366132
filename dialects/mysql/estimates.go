package mysql

import (
	"context"
	"slices"

	"schematree/dialects/catalog"
)

// maxFailedEstimates is how many locked tables end the search for estimates.
const maxFailedEstimates = 2

// readEstimates asks MySQL for row estimates. It would wait a second for each
// locked table, so the query has a time limit.
func (s *scan) readEstimates(names []string) statement {
	var name, comment string
	var rows, bytes int64
	text := query("estimates") + nameFilter("table_name", names)
	return statement{sql: text, dest: []any{&name, &rows, &bytes, &comment}, blocked: &s.estimatesCut, row: func() {
		r := s.relationRows[name]
		if r == nil {
			return
		}
		r.estimated = true
		// A table that could not be opened has the error for its comment, and a made-up estimate.
		if comment == r.Comment {
			r.Rows, r.bytes = rows, bytes
		} else {
			s.estimatesFailed++
		}
	}}
}

// resumeEstimates goes on where the time limit struck, for as long as that gets anywhere.
func (r *reader) resumeEstimates(ctx context.Context, s *scan) error {
	for before := -1; s.estimatesCut && s.estimatesFailed < maxFailedEstimates; {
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
