package mysql

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func TestGrantsAreReadAtEveryLevelAndAreNoDifference(t *testing.T) {
	t.Parallel()
	server, s := shared.Get(t), open(t, guarded)
	before := snapshotOf(t, servers.MySQLRoot, s.Database)
	s.Exec("CREATE USER holder, 'o''dd'@localhost")
	t.Cleanup(func() { must(t, server.Exec("", "DROP USER holder, 'o''dd'@localhost")) })
	s.Exec(`GRANT ALL ON other TO holder; GRANT SELECT, UPDATE (pay) ON staff TO 'o''dd'@localhost WITH GRANT OPTION;
		GRANT EXECUTE ON PROCEDURE P TO holder; GRANT SELECT, EVENT ON $db.* TO 'o''dd'@localhost; GRANT DELETE ON ` +
		"`" + s.Database[:9] + "%`.* TO 'o''dd'@localhost, holder; GRANT INSERT ON " + strings.ToUpper(s.Database) + ".* TO holder")

	var got []string
	note := func(on string, grants []catalog.Grant) {
		for _, g := range grants {
			got = append(got, fmt.Sprint(on, " ", g.Column, " ", g.To, " ", g.Privileges, " ", g.Grantable))
		}
	}
	note("database", s.Schemas().All[0].Grants)
	for _, object := range s.All() {
		note(object.Object.Ref.Name, object.Details.Grants)
	}
	dialecttest.Equal(t, "grants", got, []string{
		"database  `o'dd`@localhost [SELECT EVENT DELETE] false",
		"database  holder@`%` [DELETE] false",
		"p  holder@`%` [EXECUTE] false",
		"other  holder@`%` [ALL] false",
		"staff  `o'dd`@localhost [SELECT] true",
		"staff pay `o'dd`@localhost [UPDATE] true",
	})
	dialecttest.Equal(t, "differences", differences(t, nil, before, snapshotOf(t, servers.MySQLRoot, s.Database)), "")
	dialecttest.Equal(t, "grants in the script", strings.Contains(scriptOf(t, nil, s.Database), "GRANT"), false)
}

func TestAUserWhoSeesOnlyItsOwnGrantsIsToldSoAndGetsACompleteDiff(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	name := server.NewDatabase(t, "CREATE TABLE t (n INT)")
	addUser(t, server, "keeper", "", "ALL ON "+name+".*")
	addUser(t, server, "visitor", "", "SELECT ON "+name+".t")
	narrow := snapshotOf(t, "keeper", name)
	dialecttest.Equal(t, "grants are withheld", narrow.Database(name).Withheld.Has(catalog.AspectGrants), true)
	dialecttest.Equal(t, "differences", differences(t, nil, snapshotOf(t, servers.MySQLRoot, name), narrow), "")
}

func TestEventsThatTheServerDoesNotListAreUnknown(t *testing.T) {
	t.Parallel()
	onlyOnMariaDB(t)
	dir := servers.TempDir(t)
	for i, setting := range []string{"event-scheduler=OFF", "event-scheduler=DISABLED", "skip-grant-tables"} {
		server, err := servers.MySQLOptions{Settings: []string{setting}}.Start(dir)
		must(t, err)
		t.Cleanup(server.Stop)
		if i == 0 {
			must(t, server.CreateDatabase("shop", guarded))
		}
		s := dialecttest.Open(t, databaseAs(t, server, servers.MySQLRoot, "shop"))
		isListed := len(s.Objects(catalog.Selection{Kinds: []catalog.Kind{catalog.Event}})) > 0
		dialecttest.Equal(t, "withheld under "+setting, s.Schemas().Withheld.Has(catalog.Event.Aspect()), !isListed)
		dialecttest.Equal(t, "withheld in the markers", s.ReadMarkers(catalog.DatabaseVersion{}).Schemas, s.Schemas())
		s.Close()
		server.Stop()
	}
}
