package postgres_test

import (
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/postgres"
)

func TestChecksKeepOnlyTheParenthesesThatAReplayNeeds(t *testing.T) {
	t.Parallel()
	s := newDatabase(t).open()
	for written, want := range map[string]string{
		"(a AND b) AND c":                      "a AND b AND c",
		"a AND (b AND c)":                      "a AND (b AND c)",
		"a OR b AND c OR (a OR (b OR c))":      "a OR b AND c OR (a OR (b OR c))",
		"a AND ((b OR c) AND (a OR b)) AND c":  "a AND ((b OR c) AND (a OR b)) AND c",
		"a AND (b AND c) IS TRUE":              "a AND (b AND c) IS TRUE",
		"a AND n BETWEEN abs(1) AND abs(2)":    "a AND (n >= abs(1) AND n <= abs(2))",
		"a AND NOT (b AND c) AND ')' <> 'AND'": "a AND NOT (b AND c) AND ')'::text <> 'AND'::text",
	} {
		s.Exec("DROP TABLE IF EXISTS t; CREATE TABLE t (a bool, b bool, c bool, n int, CHECK (" + written + "))")
		dialecttest.Equal(t, written, s.Describe(s.Ref(catalog.Table, "t")).Details.Constraints[0].Definition, "CHECK ("+want+")")
	}
}

func TestTextsThatMeanSomethingElseHaveAnotherCanonicalForm(t *testing.T) {
	t.Parallel()
	canonical := postgres.Dialect{}.Traits().Canonical
	for _, pair := range [][2]string{
		{"a AND (b OR c)", "a AND b OR c"},
		{"a AND (b AND c) IS TRUE", "a AND b AND c IS TRUE"},
		{"NOT (a AND b) AND c", "NOT a AND b AND c"},
		{"ARRAY['a'::character varying]::text[]", "ARRAY['A'::character varying::text]"},
		{"ARRAY[a || b::text]", "ARRAY[a || b]::text[]"},
		{"ARRAY[1]::bigint[]", "ARRAY[1::smallint]"},
		{"SELECT a::text AS label", "SELECT a::text"},
		{"SELECT t.a AS b", "SELECT t.a"},
	} {
		if canonical(pair[0]) == canonical(pair[1]) {
			t.Errorf("%q and %q are both %q", pair[0], pair[1], canonical(pair[0]))
		}
	}
}

func TestLockedTableBlocksOnlyTheStatisticsAndFiltersOnIt(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE t (a int, b int); CREATE STATISTICS related ON a, b FROM t; CREATE PUBLICATION whole FOR TABLE t")
	s := db.open()
	db.session()("BEGIN; LOCK t")
	var blocked []string
	for _, o := range s.All() {
		if o.Details.Blocked {
			blocked = append(blocked, o.Object.Ref.Name)
		}
	}
	dialecttest.Equal(t, "blocked", blocked, []string{"related"})
	for _, statement := range s.Statements() {
		dialecttest.Must(t, statement.Err)
	}
}

// pg_dump's own script of these fails.
func TestObjectsThatNeedThemselvesReplay(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE DOMAIN a AS int; CREATE FUNCTION first() RETURNS a LANGUAGE plpgsql AS 'BEGIN RETURN 1; END';
		ALTER DOMAIN a SET DEFAULT first();
		CREATE TABLE t (n int); CREATE INDEX own ON t (n); ALTER TABLE t ADD source regclass DEFAULT 'own';
		CREATE VIEW endless AS SELECT 1 AS n; CREATE OR REPLACE VIEW endless AS SELECT n FROM endless;
		CREATE FUNCTION down(n int) RETURNS int LANGUAGE sql AS 'SELECT 0';
		DO $$ BEGIN
			IF current_setting('server_version_num')::int >= 140000 THEN
				EXECUTE 'CREATE OR REPLACE FUNCTION down(n int) RETURNS int RETURN CASE WHEN n > 0 THEN down(n - 1) END';
			END IF;
		END $$`)
	replayed := newDatabase(t)
	dialecttest.Must(t, replayed.Replay(dialecttest.ScriptOf(t, db.Database)))
	got, err := replayed.Dump()
	dialecttest.Must(t, err)
	want, err := db.Dump()
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "dump", got, want)
}

// No provider of labels comes with the server, so the row is written by hand.
func TestSecurityLabelsReadAsTheDumpHasThem(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE t (c int); INSERT INTO pg_seclabel VALUES ('t'::regclass, 'pg_class'::regclass, 1, 'anon', 'it''s masked')`)
	const want = "SECURITY LABEL FOR anon ON COLUMN public.t.c IS 'it''s masked';"
	dump, err := db.Dump()
	dialecttest.Must(t, err)
	if script := dialecttest.ScriptOf(t, db.Database); !strings.Contains(dump, want) || !strings.Contains(script, want) {
		t.Errorf("one of these lacks the label:\n%s\n%s", dump, script)
	}
}

func TestNotNullThatIsNotValidIsAConstraint(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, "CREATE TABLE t (a int, b int NOT NULL)").open()
	if err := newDatabase(t).Exec("CREATE TABLE t (a int); ALTER TABLE t ADD NOT NULL a NOT VALID"); err != nil {
		t.Skip("this needs PostgreSQL 18")
	}
	s.Exec("ALTER TABLE t ADD NOT NULL a NOT VALID")
	dialecttest.Equal(t, "constraints", s.Describe(s.Ref(catalog.Table, "t")).Details.Constraints,
		[]catalog.Constraint{{Name: "t_a_not_null", Kind: catalog.NotNull, Columns: []string{"a"}, Definition: "NOT NULL a NOT VALID"}})
}

func TestOptionsThatMayHoldASecretAreMasked(t *testing.T) {
	t.Parallel()
	options := []string{"partition_key 'id'", "key 'true'", "author 'me'"}
	for _, name := range []string{"api_key", "aws_key", "service_key", "jwt", "auth", "db_pw", "pass_word", "passcode", "odbc_pwd"} {
		options = append(options, name+" '"+secret+"'")
	}
	script := dialecttest.ScriptOf(t, newDatabase(t, "CREATE FOREIGN DATA WRAPPER w OPTIONS ("+strings.Join(options, ", ")+")").Database)
	dialecttest.Equal(t, "a secret shows", strings.Contains(script, secret), false)
	for _, plain := range options[:3] {
		dialecttest.Equal(t, plain, strings.Contains(script, plain), true)
	}
}

func TestAnOrdinaryRoleReadsASubscriptionButNotItsConnection(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE SUBSCRIPTION feed CONNECTION 'password="+secret+"' PUBLICATION news WITH (connect = false, slot_name = 'slot')",
		"COMMENT ON SUBSCRIPTION feed IS 'daily'")
	t.Cleanup(func() {
		dialecttest.Must(t, db.Exec("ALTER SUBSCRIPTION feed SET (slot_name = NONE); DROP SUBSCRIPTION feed"))
	})
	wanted := []string{"CONNECTION '' PUBLICATION news", "COMMENT ON SUBSCRIPTION feed IS 'daily'"}
	// ALTER SUBSCRIPTION would ask the publisher. Versions before 17 lack the column.
	if db.Exec("UPDATE pg_subscription SET subfailover = true WHERE subname = 'feed'") == nil {
		wanted = append(wanted, "failover = true")
	}
	script := dialecttest.ScriptOf(t, db.as().Database)
	for _, text := range wanted {
		dialecttest.Equal(t, text, strings.Contains(script, text), true)
	}
	dialecttest.Equal(t, "a secret shows", strings.Contains(script, secret), false)
}
