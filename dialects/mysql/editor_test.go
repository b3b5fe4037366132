package mysql

import (
	"strings"
	"testing"

	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
	"schematree/explorer"
	"schematree/explorer/lookup"
	"schematree/explorer/lsp/assist"
)

// editor returns a function that refreshes one cache, and then gives what is flagged in some SQL.
func editor(t *testing.T, user, database string) (flagged func(text string) string) {
	connection := explorer.New(explorer.Source{Target: databaseAs(t, shared.Get(t), user, database).Target}, explorer.Options{})
	t.Cleanup(connection.Close)
	return func(text string) string {
		report, err := connection.Refresh(t.Context(), explorer.Request{})
		must(t, err)
		schema := assist.Schema{Catalog: lookup.Catalog{Snapshot: report.Snapshot, Policy: policy, Database: database}, System: system}
		problems, err := schema.Check(t.Context(), text)
		must(t, err)
		var names []string
		for _, problem := range problems {
			names = append(names, text[problem.Start:problem.End])
		}
		return strings.Join(names, " ")
	}
}

func TestTheEditorFlagsNoColumnThatIsHiddenWithheldOrLocked(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	s := open(t, "CREATE TABLE t (n INT, pay INT CHECK (pay > 0)) /*M! WITH SYSTEM VERSIONING */; CREATE TABLE u (n INT)")
	const text = "SELECT t.row_start, t.pay, t.added, u.absent FROM t, u"
	addUserWithRole(t, server, "typist", "SELECT (n) ON "+s.Database+".t", "SELECT ON "+s.Database+".u")
	dialecttest.Equal(t, "flagged under a column grant", editor(t, "typist", s.Database)(text), "absent")

	flagged := editor(t, servers.MySQLRoot, s.Database)
	dialecttest.Equal(t, "flagged", flagged(text), "added absent")
	defer lockAll(t, s, "t")()
	dialecttest.Equal(t, "flagged under a lock", flagged(text), "absent")
}
