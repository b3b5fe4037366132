package mysql

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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

// Preview ends the session, since a view can call functions that take named locks
// and set variables, and no rollback undoes those.
func (r *reader) Preview(ctx context.Context, relation catalog.Ref, columns []catalog.Column) (rows [][]dialects.Cell, err error) {
	if len(columns) == 0 {
		return nil, dialects.NewError(dialects.Failed, "its columns are not known, so it has no preview", "")
	}
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	defer r.disconnect()
	if relation.Kind == catalog.View {
		if err := r.refuseSideEffects(ctx, relation); err != nil {
			return nil, err
		}
	}
	values, dest, expressions := make([]*string, len(columns)), make([]any, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		dest[i], expressions[i] = &values[i], previewExpression(column)
	}
	tag := rand.Text()
	text := fmt.Sprintf("/*M! SET STATEMENT max_statement_time = %g FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d) */ /* %s */ %s FROM %s.%s LIMIT %d",
		previewTimeout.Seconds(), previewTimeout.Milliseconds(), tag, strings.Join(expressions, ", "),
		policy.AlwaysQuote(relation.Database), policy.AlwaysQuote(relation.Name), dialects.PreviewRows)
	willSend := ctx.Err() == nil
	session := r.session(relation.Database)
	session.Explain = r.target.previewError
	err = session.Each(ctx, query("preview")+";\n"+text, nil, dest, func() {
		row := make([]dialects.Cell, len(columns))
		for i, value := range values {
			if value != nil && binaryTypes.Has(baseType(columns[i].Type)) {
				value = new(readable(*value))
			}
			row[i] = dialects.NewCell(value)
		}
		rows = append(rows, row)
	})
	if err == nil {
		return rows, nil
	}
	if willSend && ctx.Err() != nil {
		r.stop(ctx, relation.Database, tag)
	}
	return nil, err
}

func (t *target) previewError(ctx context.Context, err error) error {
	switch refused, _ := asServerError(err); {
	case refused.is(readOnlySession):
		return dialects.NewError(dialects.Failed, "reading it would write to the database, as nextval does, so it has no preview", "")
	case refused.is(mariaDBTimeout, mySQLTimeout):
		return dialects.NewError(dialects.TimedOut, fmt.Sprintf("the preview was ended after %s, so as not to keep writers waiting", previewTimeout), "")
	case refused.is(tableFull):
		return dialects.NewError(dialects.Failed, "the preview was ended because it needs too much temporary space", "")
	default:
		return t.readError(ctx, err)
	}
}

func previewExpression(column catalog.Column) string {
	value, width := policy.AlwaysQuote(column.Name), dialects.PreviewWidth+1
	switch base := baseType(column.Type); {
	case binaryTypes.Has(base):
		return fmt.Sprintf("LEFT(CAST(%s AS BINARY), %d)", value, width*utf8.UTFMax)
	case spatialTypes.Has(base):
		value = "ST_AsText(" + value + ")"
	case base == "bit":
		value = "CONCAT('b''', BIN(" + value + "), '''')"
	}
	return fmt.Sprintf("LEFT(CONVERT(%s USING utf8mb4), %d)", value, width)
}

// readable returns bytes as they are if what will be shown of them is text, and otherwise in hex.
func readable(bytes string) string {
	isBinary := func(c rune) bool { return c == utf8.RuneError || unicode.IsControl(c) && !unicode.IsSpace(c) }
	if strings.ContainsFunc(dialects.NewCell(&bytes).Text, isBinary) {
		return "0x" + hex.EncodeToString([]byte(bytes))
	}
	return bytes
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
