package postgres_test

import (
	"fmt"
	"strings"
	"testing"

	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

// on is a step that changes one of the seed's objects, known by its first name.
func on(name, statement string) string {
	return fmt.Sprintf(`CALL kit.run('%s', $step$%s$step$)`, name, statement)
}

func steps() []string {
	const alter, schema, table = "ALTER %1$s %2$s ", "{public|s0|s1|s2}", "{public|s0}.t#"
	var steps []string
	for _, name := range []string{"hub", "mood", "pair", "moods", "small", "plain", "counter", "twice", "keep", "pairs", "ints", "words", "split", "by_select", "by_serial"} {
		steps = append(steps, on(name, alter+"RENAME TO "+name+"#"), on(name, alter+"SET SCHEMA "+schema))
	}
	return append(steps,
		on("operator", alter+"SET SCHEMA "+schema),
		on("hub_index", alter+"RENAME TO hub_index#"),
		on("hub_index", alter+"SET (fillfactor = 7#)"),
		on("hub", alter+"RENAME COLUMN c# TO c#"),
		on("hub", alter+"ADD COLUMN d# int"),
		on("hub", alter+"DROP COLUMN d#"),
		on("mood", alter+"RENAME VALUE 'l#' TO 'l#'"),
		on("mood", alter+"ADD VALUE 'm##'"),
		on("pair", alter+"RENAME ATTRIBUTE c# TO c#"),
		on("pair", "COMMENT ON COLUMN %2$s.c# IS {NULL|'#'}"),
		on("small", "ALTER DOMAIN %2$s {SET DEFAULT #|DROP DEFAULT|SET NOT NULL|DROP NOT NULL}"),
		on("small", "ALTER DOMAIN %2$s {ADD CONSTRAINT k# CHECK (VALUE > #)|DROP CONSTRAINT k#}"),
		on("{counter|by_serial_c0_seq|by_serial_c1_seq}", alter+"INCREMENT BY 1#"),
		on("by_serial_c0_seq", alter+"RENAME TO serial#"),
		on("counter", alter+"OWNED BY {NONE|public.by_sequence.c0}"),
		on("twice", alter+"COST 1#"),
		on("split", "{CREATE TABLE p# PARTITION OF %2$s FOR VALUES IN (NULL)|DROP TABLE p#}"),
		on("split", alter+"{DETACH PARTITION by_bound|ATTACH PARTITION by_bound FOR VALUES IN ('l#')}"),
		on("split", "CREATE INDEX split_index# ON %2$s (c1)"),
		on("split", "CREATE TRIGGER g# AFTER INSERT ON %2$s FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()"),
		on("{hub|mood|pair|counter|twice|by_select|hub_index|by_server}", "COMMENT ON %1$s %2$s IS {NULL|'#'}"),
		on("by_select", alter+"RENAME COLUMN c# TO c#"),
		on("by_select", alter+"{SET (security_barrier)|RESET (security_barrier)}"),
		"{CREATE FUNCTION twice{|#}(int, int = 0) RETURNS int LANGUAGE sql AS 'SELECT 0'|DROP FUNCTION twice{|#}(int, int)}",
		"{CREATE FUNCTION concat(int, int) RETURNS text LANGUAGE sql AS 'SELECT NULL'|DROP FUNCTION concat(int, int)}",
		`{CREATE FUNCTION append#(int[], int) RETURNS int LANGUAGE sql AS 'SELECT 0'; DO $$ BEGIN EXECUTE format(
			'CREATE OPERATOR %s (leftarg = int[], rightarg = int, function = append#)', repeat(chr(124), 2)); END $$|DROP FUNCTION append# CASCADE}`,
		"ALTER SERVER v# RENAME TO v#",
		"ALTER FOREIGN TABLE by_server OPTIONS ({ADD o# '#'|SET o# '#'|DROP o#})",
		on("hub", "ALTER TABLE by_inheritance {INHERIT|NO INHERIT} %2$s"),
		"ALTER TRIGGER g# ON by_trigger RENAME TO g#",
		"ALTER TABLE by_trigger {ENABLE|DISABLE} TRIGGER USER",
		"COMMENT ON TRIGGER g# ON by_trigger IS {NULL|'#'}",
		"COMMENT ON CONSTRAINT by_key_c0_fkey ON by_key IS {NULL|'#'}",
		"ALTER TABLE by_key ALTER CONSTRAINT by_key_c0_fkey {|NOT} DEFERRABLE",
		"ALTER TABLE by_policy {ENABLE|DISABLE|FORCE|NO FORCE} ROW LEVEL SECURITY",
		"ALTER POLICY y# ON by_policy {RENAME TO y#|TO pg_monitor|WITH CHECK (c0 > #)}",
		"{CREATE|DROP} POLICY y# ON by_policy",
		"ALTER TABLE by_rule {ENABLE RULE r0|DISABLE RULE r0|REPLICA IDENTITY FULL|REPLICA IDENTITY DEFAULT}",
		"REFRESH MATERIALIZED VIEW by_view",

		on("{hub|mood|pair|small|counter|twice|by_select|plain|operator|ints|words}", alter+"OWNER TO {reader|writer}"),
		on("{hub|counter|by_select}", "{GRANT SELECT ON %2$s TO|REVOKE SELECT ON %2$s FROM} {reader|writer|PUBLIC}"),
		on("hub", "{GRANT UPDATE (c#) ON %2$s TO|REVOKE UPDATE (c#) ON %2$s FROM} reader"),
		on("{mood|pair|twice}", "{GRANT ALL ON %1$s %2$s TO|REVOKE ALL ON %1$s %2$s FROM} {reader|PUBLIC}"),
		"{GRANT USAGE ON SCHEMA s# TO|REVOKE USAGE ON SCHEMA s# FROM} reader",
		"ALTER SCHEMA s# OWNER TO {reader|writer}",
		"ALTER DEFAULT PRIVILEGES {|IN SCHEMA s#} {GRANT SELECT ON TABLES TO|REVOKE SELECT ON TABLES FROM} reader",
		"{GRANT EXECUTE ON FUNCTION pg_reload_conf TO|REVOKE EXECUTE ON FUNCTION pg_reload_conf FROM} reader",
		"{CREATE|DROP} EXTENSION {sslinfo|tcn}",
		"{ALTER EXTENSION lo {ADD|DROP} TABLE by_check|ALTER EXTENSION lo SET SCHEMA kit}",
		"ALTER {FUNCTION keep|MATERIALIZED VIEW by_view} {|NO} DEPENDS ON EXTENSION lo",
		"{GRANT ALL ON FUNCTION lo_manage TO|REVOKE ALL ON FUNCTION lo_manage FROM} PUBLIC",
		on("words", alter+"{ALTER MAPPING FOR word WITH {simple|english_stem}|DROP MAPPING FOR url}"),
		on("ints", "COMMENT ON %1$s %2$s IS {NULL|'#'}"),
		"ALTER OPERATOR FAMILY ints USING hash {ADD OPERATOR 1 = (int, bigint)|DROP OPERATOR 1 (int, bigint)}",
		"{CREATE CAST (pointer AS int) WITH INOUT|DROP CAST (pointer AS int)}",
		"ALTER SERVER v# {VERSION '#'|OPTIONS (ADD o# '#')}",
		"{CREATE USER MAPPING FOR reader SERVER v# OPTIONS (user 'u')|ALTER USER MAPPING FOR reader SERVER v# OPTIONS (SET user '#')}",
		on("hub", "ALTER PUBLICATION news {ADD|DROP} TABLE ONLY %2$s"),
		"ALTER PUBLICATION news SET (publish = '{insert|update}')",
		"ALTER STATISTICS x# {RENAME TO x#|SET STATISTICS #|OWNER TO reader}",
		"ALTER EVENT TRIGGER watch {ENABLE|DISABLE|ENABLE ALWAYS}",
		"ALTER TABLE by_predicate {SET (toast.vacuum_truncate = {on|off})|RESET (toast.vacuum_truncate)|SET TABLESPACE {elsewhere|pg_default}}",
		"ALTER TABLE by_predicate ALTER c0 SET {STORAGE {MAIN|EXTENDED}|STATISTICS #|(n_distinct = #)}",
		"ALTER INDEX by_expression_twice_idx {ALTER 1 SET STATISTICS #|SET TABLESPACE {elsewhere|pg_default}}",
		"ALTER TABLE by_expression {CLUSTER ON by_expression_twice_idx|SET WITHOUT CLUSTER}",
		"ALTER INDEX split_index# RENAME TO split_index#",
		"COMMENT ON {POLICY y# ON by_policy|RULE r0 ON by_rule} IS {NULL|'#'}",

		"ALTER SCHEMA s# RENAME TO s#",
		"{CREATE|DROP} SCHEMA x#",
		"COMMENT ON SCHEMA s# IS {NULL|'#'}",

		"CREATE TABLE "+table+" (c0 int PRIMARY KEY, c1 int)",
		"DROP TABLE IF EXISTS t0 CASCADE; CREATE TABLE t0 (c0 int PRIMARY KEY, c# text)",
		"DROP TABLE "+table+" CASCADE",
		"ALTER TABLE t# RENAME TO t#",
		"ALTER TABLE t# ADD COLUMN c# int",
		"ALTER TABLE t# DROP COLUMN c{1|2} CASCADE",
		"ALTER TABLE t# ALTER COLUMN c# TYPE {bigint|int|varchar(1#)}",
		"ALTER TABLE t# ALTER COLUMN c# SET DEFAULT '#'",
		"ALTER TABLE by_generation ALTER COLUMN c0 {SET DEFAULT #|DROP DEFAULT}",
		"ALTER TABLE by_check ALTER COLUMN c0 {SET|DROP} NOT NULL",
		"ALTER TABLE t# SET {LOGGED|UNLOGGED|(fillfactor = 5#)}",
		"ALTER TABLE t# ADD CONSTRAINT k# FOREIGN KEY (c#) REFERENCES t#",
		"ALTER TABLE by_check ADD CONSTRAINT k# {CHECK (c0 > #) NOT VALID|UNIQUE (c0)}",
		"ALTER TABLE by_check {RENAME CONSTRAINT k# TO k#|VALIDATE CONSTRAINT k#}",
		"ALTER TABLE by_check DROP CONSTRAINT k#",
		"CREATE INDEX i# ON by_domain (c# {|DESC})",
		"DROP INDEX i#",
		"COMMENT ON COLUMN t#.c# IS {NULL|'#'}",
		"{CREATE OR REPLACE VIEW w# AS SELECT c0 FROM t# WHERE # > 0|DROP VIEW w#}",
		"CREATE OR REPLACE {PROCEDURE f#({int|text})|FUNCTION f#({int|text}) RETURNS int} LANGUAGE sql AS 'SELECT #'",
		"DROP ROUTINE f#({int|text})",
	)
}

// undone is a sample. TestDetailsCarryAMarkerOnlyIfReadUnderIt tries more, in less time.
var undone = []dialecttest.Change{
	{Do: "CREATE INDEX brief ON hub (c1 DESC)", Undo: "DROP INDEX brief"},
	{Do: "ALTER TABLE t0 ADD CONSTRAINT brief FOREIGN KEY (c1) REFERENCES hub", Undo: "ALTER TABLE t0 DROP CONSTRAINT brief"},
	{Do: "ALTER TABLE by_policy ENABLE ROW LEVEL SECURITY", Undo: "ALTER TABLE by_policy DISABLE ROW LEVEL SECURITY"},
	{Do: "ALTER TYPE mood RENAME TO brief", Undo: "ALTER TYPE brief RENAME TO mood"},
}

func TestConformance(t *testing.T) {
	t.Parallel()
	dialecttest.Run(t, dialecttest.Engine{
		KeyTypes: keyTypes(),
		New:      func(t *testing.T) dialecttest.Database { return newDatabase(t).Database },
		// The reader takes other paths while no transaction ends anywhere on the server.
		NewAlone: func(t *testing.T) dialecttest.Database {
			db := newDatabaseOn(t, servers.ForTest(t, startServer))
			// A new session for each of a thousand changes would be most of the test's time.
			conn := db.connect()
			db.Exec = func(script string) error { return conn.Exec(t.Context(), script).Close() }
			return db.Database
		},
		Showcase:    showcase(t),
		Endless:     "SELECT pg_sleep(600)::text AS never",
		Seed:        readFile(t, "testdata/seed.sql"),
		Steps:       steps(),
		Undone:      undone,
		EveryClause: readFile(t, "testdata/clauses.sql"),
	})
}

func keyTypes() []dialecttest.KeyType {
	return []dialecttest.KeyType{
		{Type: `BIGINT`, Values: []string{`9007199254740992`, `9007199254740993`}, Typed: `9007199254740992`, Misfit: `1x`},
		{Type: `DECIMAL(38, 10)`, Values: []string{`1234567890123456789012345.0000000001`, `1234567890123456789012345.0000000002`}, Typed: `1234567890123456789012345.0000000001`, Misfit: `ten`},
		{Type: `UUID`, Values: []string{`'00000000-0000-4000-8000-00000000000a'`, `'00000000-0000-4000-8000-00000000000b'`}, Typed: `00000000-0000-4000-8000-00000000000A`, Misfit: `nope`},
		{Type: `text`, Values: []string{`'a'''`, "'" + strings.Repeat("x", 300) + "1'", "'" + strings.Repeat("x", 300) + "2'"}, Typed: `a'`},
		{Type: `float8`, Values: []string{`0.3`, `0.30000000000000004`}, Typed: `0.3`, Misfit: `many`},
		{Type: `float4`, Values: []string{`0.1`, `0.10000001`}, Typed: `0.1`},
		{Type: `timestamp`, Values: []string{`'2026-10-25 00:30:00.000001'`, `'2026-10-25 00:30:00.000002'`}, Typed: `2026-10-25 00:30:00.000001`, Misfit: `soon`},
		{Type: `timestamptz`, Values: []string{`'2026-10-25 02:30:00+02'`, `'2026-10-25 02:30:00+01'`}, Typed: `2026-10-25 00:30:00+00`, Misfit: `soon`},
		{Type: `bytea`, Values: []string{`'\x00'`, `'\x0000'`, `'\xff'`}, Typed: `\x00`, Misfit: `\xz`},
		{Type: `char(3)`, Values: []string{`'a'`, `'ab'`}, Typed: `a`},
		{Type: `bit(2)`, Values: []string{`B'01'`, `B'10'`}, Typed: `01`},
		{Type: `int[]`, Values: []string{`'{1}'`, `'{1,NULL}'`}, Typed: `{1}`, Misfit: `1`},
		{Type: `information_schema.cardinal_number`, Values: []string{`1`, `2`}, Typed: `1`},
		{Type: `citext`, Values: []string{`'a'`, `'B'`, `'c'`}, Typed: `A`, Setup: `CREATE EXTENSION citext`},
		{Type: `feeling`, Values: []string{`'z'`, `'a'`}, Typed: `z`, Misfit: `b`, Setup: `CREATE TYPE feeling AS ENUM ('z', 'a')`},
		{Type: `pair`, Values: []string{`'(1,)'`, `'(2,2)'`, `'(,)'`}, Typed: `(1,)`, Setup: `CREATE TYPE pair AS (a int, b int)`},
		{Type: `date`, Values: []string{`'2026-01-01'`, `'infinity'`}, Typed: `2026-01-01`, Misfit: `2026-01-01 18:00`},
		{Type: `real`, Values: []string{`'-Infinity'`, `'Infinity'`, `'NaN'`}, Typed: `-Infinity`},
		{Type: `jsonb`, Values: []string{`'null'`, `'"a"'`, `'{}'`}, Typed: `'null'`, Misfit: `{`},
		{Type: `inet`, Values: []string{`'10.0.0.9'`, `'10.0.0.10'`}, Typed: `10.0.0.9`},
	}
}
