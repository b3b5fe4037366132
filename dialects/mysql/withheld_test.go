package mysql

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
	"schematree/explorer"
	"schematree/explorer/diff"
	"schematree/explorer/lookup"
	"schematree/explorer/lsp/assist"
	"schematree/explorer/snapshottest"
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

func TestADiffBetweenUsersDoesNotDropAHiddenDatabase(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.MySQLOptions{}.Start)
	must(t, server.CreateDatabase("hidden", "CREATE TABLE t (n INT)"))
	must(t, server.CreateDatabase("shop", "CREATE TABLE t (n INT)"))
	addUser(t, server, "owner", "", "ALL ON shop.*")
	whole := snapshottest.Read(t, parse(t, server.URL("")))
	narrow := snapshottest.Read(t, parse(t, servers.MySQLURL(server.Port, "owner", "")))
	result, err := diff.Targets(t.Context(), diff.Options{Traits: Dialect{}.Traits()}, whole, narrow)
	must(t, err)
	dialecttest.Equal(t, "lines", fmt.Sprint(result.Lines()),
		"[? database shop, on the second side: other databases may be missing: this user has no SHOW DATABASES privilege]")
}

func TestAUserWhoSeesNoDatabaseIsNotToldThatThereAreNone(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.MySQLOptions{}.Start)
	addUser(t, server, "nobody", "", "USAGE ON *.*")
	for user, want := range map[string]bool{"nobody": true, servers.MySQLRoot: false} {
		_, err := serverReader(t, servers.MySQLURL(server.Port, user, ""), dialects.Access{}).Databases(t.Context())
		dialecttest.Equal(t, user+" is denied", err != nil && dialects.ClassOf(err) == dialects.Denied, want)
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
