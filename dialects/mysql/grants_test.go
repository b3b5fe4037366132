package mysql

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

const guarded = `CREATE TABLE staff (name VARCHAR(9), pay INT); CREATE TABLE other (n INT);
	CREATE TRIGGER g BEFORE INSERT ON staff FOR EACH ROW SET @a = 1; CREATE PROCEDURE p() SELECT 1;
	CREATE EVENT e ON SCHEDULE AT '2037-01-01' DO SET @a = 1`

// addUserWithRole creates a user whose default role holds another, which has the privileges.
func addUserWithRole(t *testing.T, server *servers.MySQL, name string, grants ...string) {
	t.Helper()
	addUser(t, server, name, "")
	must(t, server.Exec("", strings.ReplaceAll("CREATE ROLE ?_outer, ?_inner; GRANT ?_inner TO ?_outer", "?", name)))
	t.Cleanup(func() { must(t, server.Exec("", strings.ReplaceAll("DROP ROLE ?_outer, ?_inner", "?", name))) })
	for _, grant := range grants {
		must(t, server.Exec("", "GRANT "+grant+" TO "+name+"_inner"))
	}
	for _, host := range []string{"'%'", "localhost"} {
		script := "GRANT ?_outer TO ?@" + host + "; SET DEFAULT ROLE ?_outer " + either(server, "FOR", "TO") + " ?@" + host
		must(t, server.Exec("", strings.ReplaceAll(script, "?", name)))
	}
}

func TestWhatIsWithheldIsWhatTheServerHides(t *testing.T) {
	t.Parallel()
	server, root := shared.Get(t), open(t, guarded)
	dialecttest.Equal(t, "withheld from root", root.Schemas().Withheld, nil)
	addUser(t, server, "onlooker", "", "SELECT ON "+root.Database+".*")
	names := strings.NewReplacer("$exact", "`"+strings.Replace(root.Database, "_", `\_`, 1)+"`", "$like", "`"+root.Database[:9]+"%`", "$db", root.Database)
	for i, grants := range [][]string{
		{"ALL ON $db.*"},
		{"ALL ON $like.*"},
		{"SELECT ON $db.*"},
		{"SELECT ON *.*"},
		{"SELECT, TRIGGER ON *.*"},
		{"EXECUTE ON $exact.*"},
		{"EVENT ON $db.*", "SELECT ON mysql.*"},
		{"SHOW VIEW ON $db.*", "SELECT (name) ON $db.staff"},
		{"ALL ON $like.*", "SELECT ON $exact.*"},
		{"SELECT ON $like.*", "ALL ON $exact.*"},
		{"ALL ON `elsewhere%`.*", "SELECT ON $db.staff"},
		{"SELECT (name) ON $db.staff"},
		{"SELECT (name), DELETE ON $db.staff"},
		{"REFERENCES ON $db.*", either(server, "SELECT ON mysql.proc", "SHOW_ROUTINE ON *.*")},
	} {
		grants = strings.Split(names.Replace(strings.Join(grants, ";")), ";")
		addUser(t, server, fmt.Sprint("direct", i), "", grants...)
		addUserWithRole(t, server, fmt.Sprint("roled", i), grants...)
		for _, user := range []string{fmt.Sprint("direct", i), fmt.Sprint("roled", i)} {
			s := dialecttest.Open(t, databaseAs(t, server, user, root.Database))
			withheld := s.Schemas().Withheld
			dialecttest.Equal(t, "withheld in the markers", s.ReadMarkers(catalog.DatabaseVersion{}).Schemas.Withheld, withheld)
			seen := map[string]catalog.Details{}
			for _, object := range s.All() {
				seen[object.Object.Ref.Name] = object.Details
			}
			_, hasTable := seen["other"]
			_, hasRoutine := seen["p"]
			staff, hasStaff := seen["staff"]
			hasTrigger := len(staff.Triggers) > 0 && staff.Triggers[0].Definition != ""
			dialecttest.Equal(t, fmt.Sprint("tables, routines, triggers and columns withheld from ", user, grants),
				[]bool{withheld.Has(catalog.AspectRelations), withheld.Has(catalog.AspectRoutines), withheld.Has(catalog.AspectTriggers), staff.IsWithheld()},
				[]bool{!hasTable, !hasRoutine, !hasTrigger, hasStaff && len(staff.Columns) < 2})
			_, hasEvent := seen["e"]
			seesOthers := slices.ContainsFunc(s.Schemas().All[0].Grants, func(g catalog.Grant) bool { return g.To == "onlooker@localhost" })
			dialecttest.Equal(t, fmt.Sprint("events and grants withheld from ", user, grants),
				[]bool{withheld.Has(catalog.Event.Aspect()), withheld.Has(catalog.AspectGrants)}, []bool{!hasEvent, !seesOthers})
			s.Close()
		}
	}
}

func TestOtherDatabasesAreWithheldWhenTheServerHidesThem(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	own, other := server.NewDatabase(t), server.NewDatabase(t)
	for i, global := range []string{"USAGE", "PROCESS", "SHOW DATABASES", "SELECT", "EXECUTE", "EVENT", "LOCK TABLES", "CREATE TEMPORARY TABLES", "ALL"} {
		user := fmt.Sprint("lister", i)
		addUserWithRole(t, server, user, "ALL ON "+own+".*", global+" ON *.*")
		for _, named := range []string{"", own} {
			reader := serverReader(t, servers.MySQLURL(server.Port, user, named), dialects.Access{})
			databases, errList := reader.Databases(t.Context())
			schemas, errSchemas := reader.Schemas(t.Context(), own)
			must(t, errors.Join(errList, errSchemas, reader.Close()))
			isListed := slices.ContainsFunc(databases, func(d catalog.Database) bool { return d.Name == other })
			dialecttest.Equal(t, "withheld under "+global, schemas.Withheld.Has(catalog.AspectDatabases), !isListed)
		}
	}
}

func TestAPartialRevokeWithholdsADatabase(t *testing.T) {
	t.Parallel()
	if shared.Get(t).MariaDB {
		t.Skip("MariaDB has no partial revokes")
	}
	server := servers.ForTest(t, servers.MySQLOptions{Settings: []string{"partial-revokes=ON"}}.Start)
	must(t, server.CreateDatabase("shop", guarded, `CREATE USER u; GRANT SELECT ON *.* TO u; REVOKE SELECT ON shop.* FROM u;
		GRANT SELECT ON shop.staff TO u; GRANT ALL ON `+"`s%`"+`.* TO u`))
	s := dialecttest.Open(t, databaseAs(t, server, "u", "shop"))
	dialecttest.Equal(t, "objects", len(s.All()), 1)
	dialecttest.Equal(t, "withholdings", len(s.Schemas().Withheld), 5)
}

func TestHiddenTextOfAViewOrRoutineIsWithheld(t *testing.T) {
	t.Parallel()
	server, root := shared.Get(t), open(t, "CREATE VIEW v AS SELECT 1 AS n; CREATE PROCEDURE p() SELECT 1")
	addUserWithRole(t, server, "caller", "SELECT, EXECUTE ON "+root.Database+".*")
	objects := dialecttest.Open(t, databaseAs(t, server, "caller", root.Database)).All()
	dialecttest.Equal(t, "objects", len(objects), 2)
	for _, object := range objects {
		dialecttest.Equal(t, object.Object.Ref.Name+" is withheld", object.Details.IsWithheld(), true)
	}
}
