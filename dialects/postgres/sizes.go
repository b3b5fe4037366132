package postgres

import (
	"context"

	"schematree/dialects/catalog"
)

func (r *reader) Sizes(ctx context.Context, database string) ([]catalog.Size, error) {
	var sizes []catalog.Size
	err := r.read(ctx, database, scanning, func(p *pipeline) {
		p.add(query("sizes"), func(row *row) {
			sizes = append(sizes, catalog.Size{Ref: row.ref(database), Rows: row.int(), Bytes: row.int()})
		})
	})
	return sizes, r.target.readError(ctx, err)
}
