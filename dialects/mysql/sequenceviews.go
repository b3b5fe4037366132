package mysql

import (
	"context"
	"database/sql"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// describeSequenceViews describes the views that call nextval, which MariaDB
// refuses to do in a read-only session. It advances no sequence to describe a
// view, but it does call stored functions, so a writable session is only for
// views that are known to reach none.
func (r *reader) describeSequenceViews(ctx context.Context, s *scan, pending []*pendingObject) error {
	var statements []statement
	for _, d := range pending {
		if !d.writes || !r.mariaDB {
			continue
		}
		isHarmless, err := r.reachesNoFunction(ctx, s, d.Object.Ref.Relation(), map[catalog.Relation]bool{})
		if err != nil {
			return err
		}
		if isHarmless {
			d.Details.Error = ""
			statements = append(statements, d.askColumns(), d.askProgram(s.collation))
		}
	}
	return r.run(ctx, batch{database: s.database, waits: true, holdsLocks: true, writable: true}, statements...)
}

// reachesNoFunction follows a view down to its tables. What cannot be seen may call anything.
func (r *reader) reachesNoFunction(ctx context.Context, s *scan, name catalog.Relation, visited map[catalog.Relation]bool) (bool, error) {
	if visited[name] {
		return true, nil
	}
	visited[name] = true
	if name.Database != s.database || s.relationRows[name.Name] == nil {
		s = r.newScan(scope{database: name.Database, relations: true, names: []string{name.Name}})
		err := r.readRows(ctx, s, true, []statement{s.readTables(), s.readViews()})
		if class := dialects.ClassOf(err); err != nil && class != dialects.Denied && class != dialects.Missing {
			return false, err
		}
	}
	found := s.relationRows[name.Name]
	switch {
	case found == nil || s.metLock:
		return false, nil
	case found.Ref.Kind != catalog.View:
		return true, nil
	case mayCallFunction(found.query):
		return false, nil
	}
	for _, used := range usesOf(found.query) {
		if ok, err := r.reachesNoFunction(ctx, s, used, visited); !ok {
			return false, err
		}
	}
	return true, nil
}

// mayCallFunction reads a view's query as the server printed it. The name of a
// stored function is quoted and that of a built-in one is not, unless the view
// was made with quoting turned off, which its qualified names show.
func mayCallFunction(query string) bool {
	tokens, isQuoted := sqltext.Tokenize(policy, query), false
	for i, token := range tokens {
		switch next := tokens.At(i + 1); {
		case token.Kind == sqltext.Quoted && next.Is("("), token.Kind == sqltext.Word && next.Is("."):
			return true
		case next.Is("."):
			isQuoted = true
		}
	}
	return !isQuoted
}

// askColumns reads the columns of one view, where information_schema might open others too.
func (d *pendingObject) askColumns() statement {
	var column catalog.Column
	var nullable string
	var skipped sql.NullString
	dest := []any{&column.Name, &column.Type, &skipped, &nullable, &skipped, &skipped, &skipped, &skipped, &column.Comment}
	return d.ask(statement{sql: "SHOW FULL COLUMNS FROM " + policy.AlwaysQuote(d.Object.Ref.Name), dest: dest, row: func() {
		column.Nullable = nullable == "YES"
		d.Details.Columns = append(d.Details.Columns, column)
	}})
}
