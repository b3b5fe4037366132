package postgres

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// holdTimeout bounds a query that locks the user's tables. A migration waits
// behind it and every writer behind the migration, and none may wait for 2 s.
const holdTimeout = 1500 * time.Millisecond

// addConfined queues a query that locks the user's tables or runs the user's
// code. Each of its rows is one array of text, whose elements go to scan.
//
// A server that is stuck sending to a suspended client ignores its timeouts, and
// so does one that waits for the rest of a pipeline. Neither may hold a lock then:
//
//  1. Under a savepoint the query runs, and puts its rows into a setting.
//  2. A cursor from before the savepoint copies them out of the setting.
//  3. Rolling back to the savepoint frees the locks, and undoes all that the query did.
//  4. Only when the transaction ends is the cursor fetched.
//
// The whole pipeline travels as one message, which the server reads before it
// runs any of it. Queries with many rows must be queued after the confined ones.
func (p *pipeline) addConfined(sql string, lockWait time.Duration, scan func(*row), args ...[]byte) {
	cursor := heldCursor(len(p.held))
	p.held, p.isScript = append(p.held, scan), true
	p.add("DECLARE "+cursor+" NO SCROLL CURSOR FOR "+query("held"), nil)
	p.add("SAVEPOINT confined", nil)
	p.limit(holdTimeout, lockWait)
	p.add("SELECT pg_catalog.set_config('schematree.rows', ARRAY(SELECT fields::pg_catalog.text FROM (\n"+sql+
		"\n) AS confined (fields))::pg_catalog.text, true) IS NULL", nil, args...)
	p.add("MOVE 1 IN "+cursor, nil)
	p.add(leaveConfinement, nil)
}

const leaveConfinement = "ROLLBACK TO confined"

func heldCursor(i int) string {
	return fmt.Sprint("schematree_", i)
}

func (p *pipeline) fetchHeld() {
	for i, scan := range p.held {
		p.add("FETCH ALL FROM "+heldCursor(i), func(row *row) {
			row.values = row.elements()
			scan(row)
		})
	}
	p.held = nil
}

// quotedOrParameter also matches names and strings, so that a $1 inside one is passed over.
var quotedOrParameter = regexp.MustCompile(`"[^"]*"|'[^']*'|\$\d+`)

// script is the pipeline as one message. That has no parameters, so they become literals.
func (p *pipeline) script() string {
	var script strings.Builder
	for i, sql := range p.sql {
		sql = withoutCatalogs(sql, p.unreadable)
		if args := p.args[i]; len(args) > 0 {
			sql = quotedOrParameter.ReplaceAllStringFunc(sql, func(match string) string {
				if match[0] != '$' {
					return match
				}
				position, _ := strconv.Atoi(match[1:])
				return argumentLiteral(args[position-1])
			})
		}
		script.WriteString(sql + ";\n")
	}
	return script.String()
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// argumentLiteral means the same under either standard_conforming_strings.
func argumentLiteral(value []byte) string {
	if value == nil {
		return "NULL"
	}
	return "E'" + literalEscapes.Replace(string(value)) + "'"
}
