package mysql

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

const (
	// previewTimeout is short because DDL waits for a running SELECT, and writers for the DDL.
	// With the second that the server gives a suspended client, it stays under two.
	previewTimeout = 900 * time.Millisecond
	// stopTimeout bounds stopping a query on a server that may no longer answer.
	stopTimeout = time.Second
)

// Rows ends the session, since a view can call functions that take named locks
// and set variables, and no rollback undoes those.
func (r *reader) Rows(ctx context.Context, q dialects.RowQuery) (rows dialects.RowPage, err error) {
	relation := q.Relation
	if len(q.Columns) == 0 {
		return rows, dialects.NewError(dialects.Failed, "its columns are not known, so it has no preview", "")
	}
	page, err := rowSyntax.Page(q)
	if err != nil {
		return rows, err
	}
	if err := r.connect(ctx); err != nil {
		return rows, err
	}
	defer r.disconnect()
	// A table is read in UTC, where no hour comes twice. A view may depend on the server's zone.
	setup := query("preview")
	if relation.Kind == catalog.View {
		setup += ", time_zone = DEFAULT"
		if len(page.Args) > 0 {
			setup += ";\n" + adoptCollation(relation)
		}
		if err := r.refuseSideEffects(ctx, relation); err != nil {
			return rows, err
		}
	}
	tag := rand.Text()
	text := fmt.Sprintf("/*M! SET STATEMENT max_statement_time = %g FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d) */ /* %s */ %s FROM %s.%s AS t%s",
		previewTimeout.Seconds(), previewTimeout.Milliseconds(), tag, strings.Join(page.Values, ", "),
		policy.AlwaysQuote(relation.Database), policy.AlwaysQuote(relation.Name), page.Clauses)
	willSend := ctx.Err() == nil
	session := r.session(relation.Database)
	session.Explain = r.target.previewError
	if len(page.Args) == 0 {
		text = setup + ";\n" + text
	} else if err := session.Exec(ctx, setup); err != nil { // A prepared statement travels alone.
		return rows, err
	}
	rows, err = session.Rows(ctx, text, page, q, func(column catalog.Column, text string) string { return readable(column, text, q.Width) })
	if err != nil && willSend && ctx.Err() != nil {
		r.stop(ctx, relation.Database, tag)
	}
	for _, row := range rows.Rows {
		for i := range row.Keys {
			row.Keys[i] = keyValue(q.Keys[i], row.Keys[i])
		}
	}
	return rows, err
}

// adoptCollation gives values the collation of a view's literals. Between two such, the server refuses to choose.
// On MariaDB only SET NAMES reaches them.
func adoptCollation(view catalog.Ref) string {
	return fmt.Sprintf(`SET collation_connection = (SELECT COALESCE(MAX(collation_connection), @@collation_connection) FROM information_schema.views
WHERE table_schema = %s AND table_name = %s AND collation_connection LIKE 'utf8mb4%%');
/*M! EXECUTE IMMEDIATE CONCAT('SET NAMES utf8mb4 COLLATE ', @@collation_connection) */ /*!80000 DO 0 */`, literal(view.Database), literal(view.Name))
}

func (t *target) previewError(ctx context.Context, err error) error {
	switch refused, _ := asServerError(err); {
	case refused.is(readOnlySession):
		return dialects.NewError(dialects.Failed, "reading it would write to the database, as nextval does, so it has no preview", "")
	case refused.is(mariaDBTimeout, mySQLTimeout):
		return dialects.NewError(dialects.TimedOut, fmt.Sprintf("the preview was ended after %s, so as not to keep writers waiting", previewTimeout), "")
	case refused.is(mixedCollations, unconvertible):
		return dialects.NewError(dialects.Failed, "the value has a character that the column's character set lacks", "")
	case refused.is(tableFull):
		return dialects.NewError(dialects.Failed, "the preview was ended because it needs too much temporary space", "")
	default:
		return t.readError(ctx, err)
	}
}

// stop ends a query that the server would run on with after its client has hung
// up. The query is found by its tag, because behind a load balancer the same
// connection id may be somebody else's. If this fails, the time limit remains.
func (r *reader) stop(ctx context.Context, database, tag string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	session := r.sideSession(database)
	var id uint64
	find := "SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND INSTR(info, " + literal(tag) + ")"
	if session.Each(ctx, find, nil, []any{&id}, func() {}) == nil && id != 0 {
		_ = session.Exec(ctx, fmt.Sprintf("KILL QUERY %d", id))
	}
}
