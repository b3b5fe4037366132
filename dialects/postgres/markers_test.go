package postgres_test

import (
	"slices"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func moved(before, after catalog.Markers) (names []string) {
	for _, ref := range dialecttest.Moved(before, after) {
		names = append(names, ref.Name)
	}
	return names
}

func TestIdleServerCostsOneStatementAndABusyOneNoMarkers(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.PostgresOptions{Settings: []string{"autovacuum=off"}}.Start)
	s := newDatabaseOn(t, server, awkward(t)).open()
	known := s.ReadMarkers(catalog.DatabaseVersion{}).Version
	s.Statements()
	dialecttest.Equal(t, "idle check", s.ReadMarkers(known), catalog.Markers{Version: known})
	dialecttest.Equal(t, "statements", len(s.Statements()), 1)

	s.Exec("INSERT INTO meter DEFAULT VALUES", "VACUUM (FREEZE, ANALYZE)")
	busy := s.ReadMarkers(known)
	if busy.Objects != nil || busy.Version.Marker != known.Marker || busy.Version.ChangeToken == known.ChangeToken {
		t.Errorf("%+v became %+v", known, busy)
	}
}

func TestUpkeepOfDataMovesNoMarkers(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, awkward(t))
	s := db.open()
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	s.Exec("TRUNCATE plan, meter RESTART IDENTITY CASCADE", "REFRESH MATERIALIZED VIEW tally", "REINDEX TABLE plan", "VACUUM FULL", "ANALYZE")
	db.session()("CREATE TEMPORARY TABLE fleeting (n int PRIMARY KEY REFERENCES fleeting)")
	after := s.ReadMarkers(before.Version)
	dialecttest.Equal(t, "moved", moved(before, after), nil)
	dialecttest.Equal(t, "marker", after.Version.Marker, before.Version.Marker)
}

func TestChangeMovesTheMarkersOfItsObjectAndOfThoseThatNameIt(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, awkward(t)).open()
	for _, change := range []struct {
		sql   string
		moved []string
	}{
		{"ALTER TABLE bin RENAME aisle TO lane", []string{"bin", "pick"}},
		{"ALTER TABLE pick ALTER a SET DEFAULT 1", []string{"pick"}},
		{"ALTER TABLE pick ALTER a SET DEFAULT 2", []string{"pick"}},
		{"ALTER TABLE pick ALTER a SET NOT NULL", []string{"pick"}},
		{"COMMENT ON COLUMN bin.slot IS 'x'", []string{"bin"}},
		{"COMMENT ON COLUMN bin.slot IS NULL", []string{"bin"}},
		{"GRANT SELECT (xmin) ON pick TO PUBLIC", []string{"pick"}},
		{"REVOKE SELECT (xmin) ON pick FROM PUBLIC", []string{"pick"}},
		{"CREATE INDEX brief ON bin (lane)", []string{"bin"}},
		{"DROP INDEX brief", []string{"bin"}},
		{"ALTER TABLE pick DROP s", []string{"pick"}},
		{"ALTER TABLE plan RENAME TO offer", []string{"offer", "cheap"}},
		{"CREATE OR REPLACE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'", []string{"keep"}},
		{"ALTER FUNCTION keep RENAME TO hold", []string{"hold", "staff"}},
		{"ALTER SEQUENCE meter_id_seq RENAME TO dial", []string{"dial", "meter"}},
		{"ALTER SCHEMA a RENAME TO b", []string{"b.c"}},
	} {
		before := s.ReadMarkers(catalog.DatabaseVersion{})
		s.Exec(change.sql)
		dialecttest.Equal(t, change.sql, moved(before, s.ReadMarkers(before.Version)), change.moved)
	}
}

func TestAnotherSchemaTakingTheNamePublicMovesEveryMark(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, awkward(t), "CREATE TABLE a.user_of_public (t tier)").open()
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	s.Exec("ALTER SCHEMA public RENAME TO private; ALTER SCHEMA vacant RENAME TO public")
	inSchemas := slices.DeleteFunc(slices.Clone(before.Objects), func(o catalog.Object) bool { return o.Ref.Kind.IsDatabaseLevel() })
	dialecttest.Equal(t, "moved", len(moved(before, s.ReadMarkers(before.Version))), len(inSchemas))
}

func TestCommitOfAnOlderTransactionIsNoticed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE t (a int)")
	s, migration := db.open(), db.session()
	migration("BEGIN; ALTER TABLE t RENAME a TO b")
	s.Exec("CREATE TABLE later ()")
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	migration("COMMIT")
	dialecttest.Equal(t, "moved", moved(before, s.ReadMarkers(before.Version)), []string{"t"})
}

func TestCommitOfAnOlderTransactionIsNoticedOnAStandby(t *testing.T) {
	t.Parallel()
	primary := servers.ForTest(t, servers.PostgresOptions{
		Rules:    []string{"local replication all trust"},
		Settings: []string{"autovacuum=off"},
	}.Start)
	db := newDatabaseOn(t, primary, "CREATE TABLE t (a int)")
	standby := servers.ForTest(t, primary.StartStandby)
	db.session()("ALTER SYSTEM SET synchronous_standby_names = '*'")
	oldest, migration, other := db.session(), db.session(), db.session()
	other("SELECT pg_reload_conf()")
	for other("SELECT true FROM pg_stat_replication WHERE sync_state = 'sync'") == "" {
		other("SELECT pg_sleep(0.01)")
	}
	const awaitStandby = "SET LOCAL synchronous_commit = remote_apply; "
	oldest("BEGIN; CREATE TABLE pending ()")
	migration("BEGIN; " + awaitStandby + "COMMENT ON TABLE t IS 'new'")
	other(awaitStandby + "CREATE VIEW later AS SELECT 1")

	s := db.through(standby.URL(db.name)).open()
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	migration("COMMIT")
	dialecttest.Equal(t, "moved", moved(before, s.ReadMarkers(before.Version)), []string{"t"})
	dialecttest.Equal(t, "objects", s.All(), db.open().All())
}

func TestServerRecreatedAtTheSameAddressIsNoticed(t *testing.T) {
	t.Parallel()
	var reads [2]catalog.Markers
	var ids [2]string
	port := 0
	for i, column := range []string{"one", "two"} {
		server := servers.ForTest(t, servers.PostgresOptions{Port: port, Settings: []string{"autovacuum=off"}}.Start)
		db := database{t: t, server: server, name: "postgres"}.through(server.URL("postgres"))
		ids[i] = db.session()("CREATE TABLE t (" + column + " int); SELECT (oid, xmin) FROM pg_class WHERE relname = 't'")
		reads[i], port = db.open().ReadMarkers(reads[0].Version), server.Port
		server.Kill()
	}
	dialecttest.Equal(t, "oid and xmin", ids[1], ids[0])
	dialecttest.Equal(t, "moved", moved(reads[0], reads[1]), []string{"t"})
}

func TestServerWithoutMarkersIsStillRead(t *testing.T) {
	t.Parallel()
	for _, lack := range []string{
		"DELETE FROM pg_attribute WHERE attrelid = 'pg_enum'::regclass AND attname = 'xmin'",
		"ALTER FUNCTION pg_current_snapshot RENAME TO absent",
	} {
		db := newDatabase(t, awkward(t))
		want := db.open().All()
		dialecttest.Must(t, db.Exec(lack))
		s := db.open()
		markers := s.ReadMarkers(catalog.DatabaseVersion{})
		dialecttest.Equal(t, lack, markers, catalog.Markers{Schemas: catalog.Schemas{Withheld: schemasOf(t, s).Withheld}})
		dialecttest.Equal(t, "said", markers.Schemas.Withheld.Has(catalog.AspectMarkers), true)
		dialecttest.Equal(t, "objects", s.All(), want)
	}
}

func TestRenameMovesTheMarkerOfAConstantThatPrintsTheName(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE t (a int); CREATE INDEX i ON t (a); CREATE SCHEMA s; CREATE COLLATION c FROM "C";
		CREATE TYPE e AS ENUM (); CREATE FUNCTION f(e, e) RETURNS bool LANGUAGE sql AS 'SELECT true';
		CREATE OPERATOR === (leftarg = e, rightarg = e, function = f);
		CREATE TEXT SEARCH CONFIGURATION w (COPY = simple); CREATE TEXT SEARCH DICTIONARY d (TEMPLATE = simple);
		CREATE DOMAIN pointer AS regclass; CREATE TABLE parent (a regclass) PARTITION BY LIST (a)`)
	role := db.name + "_role"
	s := db.open()
	s.Exec("CREATE ROLE " + role)
	for _, c := range []struct{ user, kind, name string }{
		{"TABLE x (a regclass[] DEFAULT '{t}')", "TABLE", "t"},
		{"TABLE x (a regclass[] DEFAULT '{i}')", "INDEX", "i"},
		{"TABLE x (a pointer[] DEFAULT '{t}')", "TABLE", "t"},
		{"TABLE x PARTITION OF parent FOR VALUES IN ('t')", "TABLE", "t"},
		{"TABLE x (a regtype CHECK (a = ANY ('{t[]}'::regtype[])))", "TABLE", "t"},
		{"TABLE x (a regproc); CREATE INDEX ON x (a) WHERE a = ANY ('{f}'::regproc[])", "FUNCTION", "f"},
		{"TABLE x (); CREATE POLICY p ON x USING ('{s}'::regnamespace[] IS NULL)", "SCHEMA", "s"},
		{"TABLE x (a regrole[] DEFAULT '{" + role + "}')", "ROLE", role},
		{"TABLE x (a aclitem DEFAULT '" + role + "=r/postgres')", "ROLE", role},
		{"VIEW x AS SELECT 1 WHERE '{\"===(e,e)\"}'::regoperator[] IS NULL", "TYPE", "e"},
		{"VIEW x AS SELECT 1 WHERE 'c'::regcollation IS NULL", "COLLATION", "c"},
		{"DOMAIN x AS regconfig[] DEFAULT '{w}'", "TEXT SEARCH CONFIGURATION", "w"},
		{"FUNCTION x(a regdictionary[] = '{d}') RETURNS int LANGUAGE sql AS 'SELECT 1'", "TEXT SEARCH DICTIONARY", "d"},
	} {
		withoutConstants := s.ReadMarkers(catalog.DatabaseVersion{})
		s.Exec("CREATE " + c.user)
		before := s.ReadMarkers(withoutConstants.Version)
		s.Exec("ALTER " + c.kind + " " + c.name + " RENAME TO " + role + "2")
		after := s.ReadMarkers(before.Version)
		dialecttest.Equal(t, "markers unlike a first read's", moved(s.ReadMarkers(catalog.DatabaseVersion{}), after), nil)
		if !slices.Contains(moved(before, after), "x") {
			t.Errorf("renaming %s did not move the marker of %s", c.name, c.user)
		}
		s.Exec("ALTER "+c.kind+" "+role+"2 RENAME TO "+c.name, "DROP "+strings.Fields(c.user)[0]+" x")
	}
}

func TestConstantFromAnOlderTransactionIsNoticed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE t ()")
	s, migration := db.open(), db.session()
	migration("BEGIN; SAVEPOINT s; CREATE TABLE x (a regclass[] DEFAULT '{t}')")
	s.Exec("CREATE TABLE later ()")
	first := s.ReadMarkers(catalog.DatabaseVersion{})
	migration("COMMIT")
	before := s.ReadMarkers(first.Version)
	s.Exec("ALTER TABLE t RENAME TO u")
	dialecttest.Equal(t, "moved", moved(before, s.ReadMarkers(before.Version)), []string{"u", "x"})
}

func TestOverloadOfABuiltInMovesTheMarkersOfItsCallers(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, `CREATE VIEW v AS SELECT concat(1, 2) AS a, ARRAY[1] || 2 AS b, concat(true) AS c;
		CREATE FUNCTION append(int[], int) RETURNS int LANGUAGE sql AS 'SELECT 0'; CREATE TYPE e AS ENUM ();
		CREATE FUNCTION concat(e) RETURNS int LANGUAGE sql AS 'SELECT 0'`).open()
	view := s.Ref(catalog.View, "v")
	for _, overload := range []string{
		"CREATE FUNCTION concat(int, int) RETURNS int LANGUAGE sql AS 'SELECT 0'",
		"CREATE OPERATOR || (leftarg = int[], rightarg = int, function = append)",
		"CREATE CAST (bool AS e) WITH INOUT AS IMPLICIT",
	} {
		before, text := s.ReadMarkers(catalog.DatabaseVersion{}), s.Describe(view).Details.Definition
		s.Exec(overload)
		dialecttest.Equal(t, "text changes after "+overload, s.Describe(view).Details.Definition != text, true)
		dialecttest.Equal(t, "marker moves after "+overload, slices.Contains(moved(before, s.ReadMarkers(before.Version)), "v"), true)
	}
}

// Early releases of version 13 set the flag in place, in no transaction.
func TestIndexThatBecomesValidMovesItsTablesMarker(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.PostgresOptions{Settings: []string{"autovacuum=off"}}.Start)
	db := newDatabaseOn(t, server, "CREATE TABLE t (a int)")
	s, older, builder := db.open(), db.session(), db.connect()
	older("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	built := make(chan error, 1)
	go func() { built <- builder.Exec(t.Context(), "CREATE INDEX CONCURRENTLY ON t (a)").Close() }()
	for watch := db.session(); watch("SELECT true FROM pg_stat_progress_create_index WHERE phase = 'waiting for old snapshots'") == ""; {
		watch("SELECT pg_sleep(0.01)")
	}
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	older("COMMIT")
	dialecttest.Must(t, <-built)
	dialecttest.Equal(t, "marked details of the valid index", readMarked(t, s.Reader, before).Details, nil)
	dialecttest.Equal(t, "moved", moved(before, s.ReadMarkers(before.Version)), []string{"t"})
}

func TestMoveToASchemaThatAViewAlreadyNamesMovesItsMarker(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, `CREATE SCHEMA s; CREATE TABLE s.far (n int); CREATE TABLE near (n int);
		CREATE VIEW both_sides AS SELECT far.n FROM s.far, near`).open()
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	s.Exec("ALTER TABLE s.far SET SCHEMA public; ALTER TABLE near SET SCHEMA s")
	dialecttest.Equal(t, "the view moved", slices.Contains(moved(before, s.ReadMarkers(before.Version)), "both_sides"), true)
}

// An upgrade keeps the oids of tables and gives functions new ones, and the counter may wrap round.
func TestObjectsOfTwoCatalogsMayShareAnOid(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, `CREATE SCHEMA low; CREATE SCHEMA high; CREATE TABLE low.t (n int); CREATE VIEW v AS TABLE low.t;
		CREATE FUNCTION high.f() RETURNS int LANGUAGE sql AS 'SELECT 1';
		UPDATE pg_proc SET oid = 'low.t'::regclass WHERE proname = 'f'`).open()
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	for _, object := range before.Objects {
		details, err := s.Reader.Details(t.Context(), []catalog.Ref{object.Ref})
		dialecttest.Must(t, err)
		dialecttest.Equal(t, object.Ref.Name, details[0].Marker, object.Marker)
	}
	s.Exec("ALTER SCHEMA low RENAME TO lower")
	dialecttest.Equal(t, "the view moved", slices.Contains(moved(before, s.ReadMarkers(before.Version)), "v"), true)
}
