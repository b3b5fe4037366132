package mysql

import (
	"database/sql"
	"strings"

	"schematree/dialects/catalog"
)

// relation is what information_schema says of a table, view or sequence.
type relation struct {
	catalog.Object
	engine, collation string
	// irregular marks a table that these rows do not describe in full.
	irregular bool
	// estimated says that Rows has been read, where it comes apart from the rest.
	estimated bool
	bytes     int64
	columns   []columnRow
	parts     []indexRow
	keyParts  []keyRow
	triggers  []triggerRow
	// query is a view's.
	query string
}

type columnRow struct {
	position                                  int
	name, dataType, comment                   string
	nullable                                  bool
	defaultValue, collation, extra, generated sql.NullString
}

type indexRow struct {
	index, column, method, comment string
	position, length               int
	descending, unique, irregular  bool
}

type keyRow struct {
	key, column, targetColumn string
	position                  int
	target                    catalog.Relation
}

type triggerRow struct {
	name, fires string
	order       int
	visible     bool
}

func kindOf(tableType string) catalog.Kind {
	switch {
	case strings.HasSuffix(tableType, "VIEW"):
		return catalog.View
	case tableType == "SEQUENCE":
		return catalog.Sequence
	default:
		return catalog.Table
	}
}

func (s *scan) readTables() statement {
	var row relation
	var tableType string
	return statement{
		sql:  query("tables") + s.relationFilter("table_name"),
		dest: []any{&row.Ref.Name, &tableType, &row.engine, &row.Rows, &row.bytes, &row.collation, &row.irregular, &row.Comment},
		row: func() {
			r := row
			r.Ref.Database, r.Ref.Kind = s.database, kindOf(tableType)
			switch {
			case r.Ref.Kind == catalog.View:
				r.Rows, r.Comment = 0, ""
			case r.Ref.Kind == catalog.Sequence:
				r.Rows = 0
			case r.engine == "":
				r.Comment = "" // It says why the table cannot be opened.
			case r.engine == spider:
				r.Comment = hideSpiderPassword(r.Comment)
			}
			r.irregular = r.irregular || tableType != "BASE TABLE" || r.engine != "InnoDB"
			s.relationRows[r.Ref.Name] = &r
		},
	}
}

// byRelation reads a query whose first column names a relation, and gives the others to add.
func (s *scan) byRelation(name, nameColumn string, dest []any, add func(*relation)) statement {
	var owner string
	return statement{sql: query(name) + s.relationFilter(nameColumn), dest: append([]any{&owner}, dest...), row: func() {
		if r := s.relationRows[owner]; r != nil {
			add(r)
		}
	}}
}

func (s *scan) readColumns() statement {
	var row columnRow
	dest := []any{&row.position, &row.name, &row.dataType, &row.nullable, &row.defaultValue, &row.collation, &row.extra, &row.generated, &row.comment}
	return s.byRelation("columns", "table_name", dest, func(r *relation) { r.columns = append(r.columns, row) })
}

func (s *scan) readIndexes() statement {
	var row indexRow
	dest := []any{&row.index, &row.position, &row.column, &row.length, &row.descending, &row.unique, &row.method, &row.comment, &row.irregular}
	return s.byRelation("indexes", "table_name", dest, func(r *relation) { r.parts = append(r.parts, row) })
}

func (s *scan) readKeys() statement {
	var row keyRow
	dest := []any{&row.key, &row.position, &row.column, &row.target.Database, &row.target.Name, &row.targetColumn}
	return s.byRelation("keys", "table_name", dest, func(r *relation) { r.keyParts = append(r.keyParts, row) })
}

func (s *scan) readViews() statement {
	var text string
	return s.byRelation("views", "table_name", []any{&text}, func(r *relation) { r.query = text })
}

func (s *scan) readTriggers() statement {
	var row triggerRow
	dest := []any{&row.name, &row.fires, &row.order, &row.visible}
	return s.byRelation("triggers", "event_object_table", dest, func(r *relation) { r.triggers = append(r.triggers, row) })
}
