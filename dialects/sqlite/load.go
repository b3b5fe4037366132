package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
)

// objectsPerLock is how many views are described before writers get their turn.
const objectsPerLock = 32

// entry is a row of sqlite_schema.
type entry struct {
	kind, name, table, sql string
}

// loader reads one version of a file's schema, in several brief transactions.
type loader struct {
	*session
	// schemaVersion is the one that the first transaction saw.
	schemaVersion sql.Null[int64]
}

func load(ctx context.Context, attempt filedb.Attempt, known catalog.Marker) (*filedb.Contents, error) {
	contents := &filedb.Contents{
		Database: mainName,
		Schemas:  catalog.Schemas{All: []catalog.Schema{{Name: mainName}}, SearchPath: []string{mainName}},
	}
	return contents, withSession(ctx, attempt, func(ctx context.Context, s *session) error {
		l := loader{session: s}
		entries, estimates, err := l.entries(ctx)
		if err != nil {
			return err
		}
		contents.Marker = markerOf(entries)
		if contents.Marker.Matches(known) {
			return nil
		}
		contents.Objects = describe(entries)
		var undescribed []*catalog.Description
		for _, object := range contents.Objects {
			object.Object.Rows = estimates[object.Object.Ref.Name]
			if object.Object.Ref.Kind != catalog.Table || s.schema == damagedName {
				undescribed = append(undescribed, object)
			}
		}
		for chunk := range slices.Chunk(undescribed, objectsPerLock) {
			if err := l.transact(ctx, func(ctx context.Context) error { return l.columns(ctx, chunk) }); err != nil {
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
func (l *loader) transact(ctx context.Context, read func(context.Context) error) error {
	err := l.step(ctx, lockBudget, func(ctx context.Context) error {
		if err := l.Exec(ctx, "BEGIN"); err != nil {
			return err
		}
		var version sql.Null[int64]
		if err := l.Each(ctx, "PRAGMA "+l.schema+".schema_version", nil, []any{&version}, func() {}); err != nil {
			return err
		}
		if l.schemaVersion.Valid && l.schemaVersion != version {
			return l.attempt.ChangedError()
		}
		l.schemaVersion = version
		return read(ctx)
	})
	if err != nil {
		return err
	}
	return l.Exec(ctx, "ROLLBACK")
}

func (l *loader) entries(ctx context.Context) (entries []entry, estimates map[string]int64, err error) {
	err = l.transact(ctx, func(ctx context.Context) error {
		entries, estimates = nil, map[string]int64{}
		var row entry
		err := l.Each(ctx, fmt.Sprintf(query("schema"), l.schema), nil, []any{&row.kind, &row.name, &row.table, &row.sql}, func() { entries = append(entries, row) })
		if err != nil || !slices.ContainsFunc(entries, func(e entry) bool { return e.name == "sqlite_stat1" }) {
			return err
		}
		var rows int64
		// Without their table there are no estimates, as before ANALYZE.
		_, err = l.queryObject(ctx, query("estimates"), nil, []any{&row.name, &rows}, func() { estimates[row.name] = rows })
		return err
	})
	return entries, estimates, err
}

// queryObject is Each for a query about one object. An error that concerns that object alone is returned as fault.
func (l *loader) queryObject(ctx context.Context, text string, args, dest []any, row func()) (fault string, err error) {
	session := l.Session
	session.Explain = func(ctx context.Context, err error) error {
		if concernsOneObject(err) && ctx.Err() == nil {
			fault = err.Error()
		}
		return l.Explain(ctx, err)
	}
	err = session.Each(ctx, text, args, dest, row)
	if fault == "" {
		return "", err
	}
	return fault, nil
}

func (l *loader) columns(ctx context.Context, objects []*catalog.Description) error {
	for _, object := range objects {
		var columns []catalog.Column
		ref, column := object.Object.Ref, catalog.Column{Nullable: true}
		fault, err := l.queryObject(ctx, query("columns"), []any{ref.Name, l.schema}, []any{&column.Name, &column.Type}, func() { columns = append(columns, column) })
		switch {
		case err != nil:
			return err
		case fault == "" && columns == nil && l.schema == damagedName:
			object.Details = catalog.Details{Ref: ref, Definition: object.Details.Definition, Error: "SQLite rejects its definition as malformed"}
			object.Links = catalog.Links{Ref: ref}
		case ref.Kind != catalog.Table:
			object.Details.Columns, object.Details.Error = columns, fault
		}
	}
	return nil
}
