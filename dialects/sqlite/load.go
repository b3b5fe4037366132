package sqlite

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/filedb"
	"schematree/dialects/sqlrows"
)

// objectsPerLock is how many views are described before writers get their turn.
const objectsPerLock = 32

// entry is a row of sqlite_schema.
type entry struct {
	kind, name, table, sql string
}

// loader reads one version of a file's schema, in several brief transactions.
type loader struct {
	sqlrows.Session
	visit   filedb.Visit
	version *int64
}

func load(ctx context.Context, visit filedb.Visit, known catalog.Marker) (*filedb.Contents, error) {
	contents := &filedb.Contents{
		Database: mainName,
		Schemas:  catalog.Schemas{All: []catalog.Schema{{Name: mainName}}, SearchPath: []string{mainName}},
	}
	return contents, withSession(ctx, visit, func(session sqlrows.Session) error {
		l := loader{Session: session, visit: visit}
		entries, estimates, err := l.schema(ctx)
		if err != nil {
			return err
		}
		if contents.Marker = markerOf(entries); contents.Marker.Vouches(known) {
			return nil
		}
		contents.Objects = describe(entries)
		var undescribed []*catalog.Details
		for _, object := range contents.Objects {
			object.Object.Rows = estimates[object.Object.Ref.Name]
			if object.Object.Ref.Kind != catalog.Table {
				undescribed = append(undescribed, &object.Details)
			}
		}
		for chunk := range slices.Chunk(undescribed, objectsPerLock) {
			if err := l.transact(ctx, func() error { return l.columns(ctx, chunk) }); err != nil {
				return err
			}
		}
		filedb.Resolve(contents.Objects)
		return nil
	})
}

// markerOf hashes the schema's text, since a recreated file can repeat schema_version.
func markerOf(entries []entry) catalog.Marker {
	sum := uint64(1)
	for _, entry := range entries {
		sum += xxh3.HashString(entry.sql)
	}
	return catalog.Marker(sum)
}

// transact runs read under one lock, unless the schema has changed since the last.
// After an error the transaction ends with the connection.
func (l *loader) transact(ctx context.Context, read func() error) error {
	if err := l.Exec(ctx, "BEGIN"); err != nil {
		return err
	}
	var version int64
	if err := l.Each(ctx, "PRAGMA schema_version", nil, []any{&version}, func() {}); err != nil {
		return err
	}
	if l.version != nil && *l.version != version {
		return changing(l.visit)
	}
	l.version = &version
	if err := read(); err != nil {
		return err
	}
	return l.Exec(ctx, "ROLLBACK")
}

func (l *loader) schema(ctx context.Context) (entries []entry, estimates map[string]int64, err error) {
	estimates = map[string]int64{}
	err = l.transact(ctx, func() error {
		var row entry
		err := l.Each(ctx, schemaQuery, nil, []any{&row.kind, &row.name, &row.table, &row.sql}, func() { entries = append(entries, row) })
		if err != nil || !slices.ContainsFunc(entries, func(e entry) bool { return e.name == "sqlite_stat1" }) {
			return err
		}
		var rows int64
		return l.Each(ctx, estimatesQuery, nil, []any{&row.name, &rows}, func() { estimates[row.name] = rows })
	})
	return entries, estimates, err
}

func (l *loader) columns(ctx context.Context, objects []*catalog.Details) error {
	for _, details := range objects {
		column := catalog.Column{Nullable: true}
		err := l.Each(ctx, columnsQuery, []any{details.Ref.Name}, []any{&column.Name, &column.Type}, func() {
			details.Columns = append(details.Columns, column)
		})
		if failure, ok := errors.AsType[*dialects.Error](err); ok && failure.Class == dialects.Failed && ctx.Err() == nil {
			details.Error = failure.Cause
		} else if err != nil {
			return err
		}
	}
	return nil
}
