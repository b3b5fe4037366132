package postgres_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/postgres"
)

func columnLines(object catalog.Description) (lines []string) {
	for _, c := range object.Details.Columns {
		lines = append(lines, c.Name+" "+c.Type)
	}
	return lines
}

func TestAwkwardSchemaReadsAsItsCommentsSay(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, awkward(t)).open()
	read := func(kind catalog.Kind, name string) catalog.Description { return s.Describe(s.Ref(kind, name)) }
	table := func(name string) catalog.Description { return read(catalog.Table, name) }
	relation := func(name string) catalog.Relation { return s.Ref(catalog.Table, name).Relation() }

	var keys []string
	for _, object := range s.All() {
		for _, k := range object.Links.ForeignKeys {
			keys = append(keys, fmt.Sprintf("%s%q > %s%q %s %t", object.Object.Ref.Name, k.Columns, k.Target.Name, k.TargetColumns, k.OnDelete, k.Deferrable))
		}
	}
	dialecttest.Equal(t, "foreign keys", keys, []string{
		`order["ref"] > Order["Key, \"x\" (1)"]  false`,
		`pick["s" "a"] > bin["slot" "aisle"] cascade false`,
		`reading["m"] > meter["id"]  false`,
		`staff["boss"] > staff["id"]  false`,
		`trip["driver"] > staff["id"]  false`,
		`trip["guard"] > staff["id"]  true`,
	})
	dialecttest.Equal(t, "identity", table("staff").Details.Columns[0].Identity, catalog.IdentityAlways)

	dialecttest.Equal(t, "partition key", table("reading").Details.PartitionKey, "LIST (y)")
	for name, bound := range map[string]string{"reading_1": "FOR VALUES IN (1)", "reading_rest": "DEFAULT"} {
		dialecttest.Equal(t, "parent", table(name).Object.Parent, new(relation("reading")))
		dialecttest.Equal(t, "bound", table(name).Details.PartitionBound, bound)
	}
	for column, name := range map[string][2]string{"one integer": {"a.b", "c"}, "two integer": {"a", "b.c"}} {
		ref := catalog.Ref{Database: s.Database, Schema: name[0], Kind: catalog.Table, Name: name[1]}
		dialecttest.Equal(t, "columns of a dotted name", columnLines(s.Describe(ref)), []string{column})
	}

	plan := table("plan")
	dialecttest.Equal(t, "columns", plan.Details.Columns, []catalog.Column{
		{Name: "t", Type: "tier", Nullable: true, Default: "'low'::tier"},
		{Name: "ts", Type: "tier[]", Nullable: true},
		{Name: "p", Type: "numeric(7,2)[]", Nullable: true},
		{Name: "n", Type: "positive", Nullable: true},
		{Name: "twice", Type: "integer", Nullable: true, Generated: "n::integer * 2", Stored: true},
	})
	dialecttest.Equal(t, "check", plan.Details.Constraints, []catalog.Constraint{
		{Name: "plan_n_check", Kind: catalog.Check, Columns: []string{"n"}, Definition: "CHECK (n::integer < 100)"},
	})
	dialecttest.Equal(t, "index", plan.Details.Indexes, []catalog.Index{{
		Name: "plan_odd", Unique: true, Method: "btree", Include: []string{"twice"}, Predicate: "n::integer > 1",
		Parts: []catalog.IndexPart{{Expression: "(n::integer % 2)"}, {Column: "t", Descending: true}},
	}}, cmpopts.IgnoreFields(catalog.Index{}, "Definition"))
	dialecttest.Equal(t, "labels", read(catalog.Type, "tier").Details.Labels, []string{"low", "high"})
	dialecttest.Equal(t, "fields", columnLines(read(catalog.Type, "point3")), []string{"x real", "y real", "z real"})

	cheap, tally := read(catalog.View, "cheap"), read(catalog.MaterializedView, "tally")
	dialecttest.Equal(t, "columns with no row read", slices.Concat(columnLines(cheap), columnLines(tally), columnLines(read(catalog.ForeignTable, "far"))),
		[]string{"t tier", "n positive", "n bigint", "id integer"})
	dialecttest.Equal(t, "uses", [][]catalog.Relation{cheap.Links.Uses, tally.Links.Uses}, [][]catalog.Relation{{relation("plan")}, {relation("cheap")}})

	for signature, source := range map[string]string{"integer": "'number'", "text": "'words'"} {
		ref := s.Ref(catalog.Function, "label")
		ref.Signature = signature
		if details := s.Describe(ref).Details; !strings.Contains(details.Definition, source) || details.Returns != "text" {
			t.Errorf("label(%s) is %+v", signature, details)
		}
	}
	dialecttest.Equal(t, "triggers", table("staff").Details.Triggers, []catalog.Trigger{{
		Name: "touch", Fires: "before update",
		Definition: "CREATE TRIGGER touch BEFORE UPDATE ON public.staff FOR EACH ROW WHEN ((new.boss > 0)) EXECUTE FUNCTION keep()",
	}})

	dialecttest.Equal(t, "no columns", table("hollow").Details.Columns, nil)
	if !slices.ContainsFunc(s.Schemas().All, func(schema catalog.Schema) bool { return schema.Name == "vacant" }) {
		t.Error("the empty schema is not listed")
	}
	dialecttest.Equal(t, "wide names", columnLines(table("在庫一覧")), []string{"品名 text", "🧾total integer"})
	dialecttest.Equal(t, "comment", table("在庫一覧").Object.Comment, "one\ntwo\t\x1b[31mthree")
}

func TestDDLOfEveryKindReplaysToTheSameCatalog(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, showcase(t))
	s := db.open()
	before := s.All()
	s.Exec(`DROP SCHEMA public, a, "a.b", lab CASCADE`, `CREATE SCHEMA public; CREATE SCHEMA a; CREATE SCHEMA "a.b"; CREATE SCHEMA lab`)

	var pending []string
	for _, object := range before {
		// A table brings the sequences that it owns.
		if _, owned := object.Details.Option("owned by"); !owned && !object.Object.Ref.Kind.IsDatabaseLevel() {
			pending = append(pending, postgres.Dialect{}.DDL(object))
		}
	}
	for progress := true; progress; {
		left := len(pending)
		pending = slices.DeleteFunc(pending, func(script string) bool { return db.Exec(script) == nil })
		progress = len(pending) < left
	}
	s.Exec(pending...)
	dialecttest.Equal(t, "objects", s.All(), before, cmpopts.IgnoreFields(catalog.Object{}, "Rows"))
}

func TestRowSecurityRulesAndReplicationSettingsAreRead(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, showcase(t)).open()
	table := func(name string) catalog.Details {
		return s.Describe(catalog.Ref{Database: s.Database, Schema: "lab", Kind: catalog.Table, Name: name}).Details
	}
	animal, bird := table("animal"), table("bird")
	dialecttest.Equal(t, "row security", animal.Options, []catalog.Option{
		{Name: "row security", Value: "yes"}, {Name: "force row security", Value: "yes"}, {Name: "replica identity", Value: "FULL"},
	})
	dialecttest.Equal(t, "policies", animal.Policies, []catalog.RowPolicy{
		{Name: "Own rows", Command: "update", Roles: []string{"pg_monitor", "pg_read_all_stats"}, Using: "name = CURRENT_USER", Check: "legs > 0"},
		{Name: "counted", Command: "all", Restrictive: true, Using: "(legs IN ( SELECT fleeting.n\n   FROM lab.fleeting))"},
	})
	dialecttest.Equal(t, "trigger", table("fleeting").Options, []catalog.Option{{Name: "unlogged", Value: "yes"}, {Name: "trigger copied", Value: "REPLICA"}})
	dialecttest.Equal(t, "replica identity", bird.Options[0].Value, `USING INDEX "Bird's name"`)
	dialecttest.Equal(t, "rule", bird.Rules[1], catalog.Rule{
		Name: "undying", Fires: "instead of delete", Definition: "CREATE RULE undying AS\n    ON DELETE TO lab.bird DO INSTEAD NOTHING", Disabled: true,
	})

	stored := catalog.Details{Options: []catalog.Option{
		{Name: `policy "Own rows"`, Value: "FOR UPDATE TO pg_monitor, pg_read_all_stats USING (name = CURRENT_USER) WITH CHECK (legs > 0)"},
		{Name: "policy counted", Value: "AS RESTRICTIVE FOR ALL USING ((legs IN ( SELECT fleeting.n\n   FROM lab.fleeting)))"},
		{Name: "rule tally", Value: bird.Rules[0].Definition},
		{Name: "rule undying", Value: "CREATE RULE undying AS\n    ON DELETE TO lab.bird DO INSTEAD NOTHING;\n\nALTER TABLE lab.bird DISABLE RULE undying"},
	}}
	stored.Upgrade()
	dialecttest.Equal(t, "what the first release stored", stored, catalog.Details{Policies: animal.Policies, Rules: bird.Rules})
}

func TestCatalogReadsTheSameForEveryRoleAndItsSettings(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, showcase(t))
	other := db.as(`GRANT SELECT ON pick TO :role; GRANT USAGE ON SCHEMA lab TO :role;
		ALTER ROLE :role SET search_path = lab, pg_catalog; ALTER ROLE :role SET TimeZone = 'Asia/Tokyo';
		ALTER ROLE :role SET DateStyle = German; ALTER ROLE :role SET IntervalStyle = iso_8601;
		ALTER ROLE :role SET bytea_output = escape; ALTER ROLE :role SET quote_all_identifiers = on;
		ALTER ROLE :role SET standard_conforming_strings = off; ALTER ROLE :role SET default_transaction_isolation = serializable`).open()
	dialecttest.Equal(t, "search path", other.Schemas().SearchPath, []string{"lab"})
	dialecttest.Equal(t, "objects", other.All(), db.open().All())

	_, err := dialecttest.Preview(t.Context(), other.Reader, catalog.Ref{Database: db.name, Schema: "public", Name: "bin"}, nil)
	wantError(t, err, dialects.Denied, "bin")
}

func TestFunctionsInPublicCannotStandInForBuiltInOnes(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, showcase(t), `
		CREATE FUNCTION quote_literal(regclass) RETURNS text LANGUAGE plpgsql AS 'BEGIN RAISE ''called''; END';
		CREATE FUNCTION unnest(oid[]) RETURNS SETOF oid LANGUAGE plpgsql AS 'BEGIN RAISE ''called''; END';
		CREATE FUNCTION format(text, name, name, text, text) RETURNS text LANGUAGE plpgsql AS 'BEGIN RAISE ''called''; END'`)
	s := db.open()
	dialecttest.Equal(t, "objects", len(s.All()), len(s.ReadMarkers(catalog.DatabaseVersion{}).Objects))
}

func TestTemporaryObjectsAndTheServersOwnAreNotListed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE owned (); ALTER EXTENSION plpgsql ADD TABLE owned")
	db.session()("CREATE TEMPORARY TABLE fleeting (n int); CREATE COLLATION pg_temp.passing (locale = 'C')")
	s := db.open()
	dialecttest.Equal(t, "objects", s.Objects(catalog.Selection{}), []catalog.Object{{Ref: s.Ref(catalog.Table, "owned")}})
	dialecttest.Equal(t, "schemas", len(s.Schemas().All), 1)
}

func TestRowsAreEstimatedOnceAnalysed(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, "CREATE TABLE t AS SELECT generate_series(1, 300) AS n", "ANALYZE t", "CREATE TABLE u ()").open()
	objects := s.Objects(catalog.Selection{})
	dialecttest.Equal(t, "estimates", []int64{objects[0].Rows, objects[1].Rows}, []int64{300, 0})
}

func TestNamesInOtherEncodingsAreRead(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	for encoding, want := range map[string]string{"LATIN1": "café", "SQL_ASCII": "caf\xe9"} {
		name := db.name + "_" + strings.ToLower(encoding)
		dialecttest.Must(t, cmp.Or(
			db.Exec("CREATE DATABASE "+name+" TEMPLATE template0 ENCODING "+encoding),
			db.server.Exec(name, "CREATE TABLE \"caf\xe9\" (\"caf\xe9\" int)")))
		s := db.through(db.server.URL(name)).open()
		dialecttest.Equal(t, encoding, columnLines(s.Describe(s.Ref(catalog.Table, want))), []string{want + " integer"})
	}
}

func TestRoundTripsDoNotGrowWithTheCatalog(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, `DO $$ BEGIN FOR i IN 1..120 LOOP EXECUTE format(
		'CREATE TABLE t%1$s (id serial PRIMARY KEY, n int DEFAULT 0 CHECK (n >= %1$s)); CREATE VIEW v%1$s AS TABLE t%1$s', i);
		END LOOP; END $$`).open()
	s.Statements()
	for _, object := range s.All() {
		if name := object.Object.Ref.Name; object.Object.Ref.Kind == catalog.View && !strings.HasSuffix(object.Details.Definition, "t"+name[1:]) {
			t.Errorf("%s is %q", name, object.Details.Definition)
		}
	}
	statements := s.Statements()
	dialecttest.Equal(t, "round trips", len(statements), 5)
	if savepoints := strings.Count(statements[3].SQL, "SAVEPOINT"); savepoints < 3 {
		t.Errorf("120 views were locked under %d savepoints", savepoints)
	}
}

func TestDefaultsThatDifferOnlyInWhereTheyWereWrittenArePrintedOnce(t *testing.T) {
	t.Parallel()
	// More columns than one transaction prints texts, and a name that looks like a location.
	columns := make([]string, 1200)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d int DEFAULT 1 + %d", i, i%2)
	}
	s := newDatabase(t, "CREATE TABLE wide ("+strings.Join(columns, ", ")+`);
		CREATE TABLE named (a xml DEFAULT xmlelement(NAME ":location"), b text DEFAULT ' :location 1', c text DEFAULT ' :location 2')`).open()
	defaults := func(table string) (texts []string) {
		for _, c := range s.Describe(s.Ref(catalog.Table, table)).Details.Columns {
			texts = append(texts, c.Default)
		}
		return texts
	}
	dialecttest.Equal(t, "wide", defaults("wide"), slices.Repeat([]string{"(1 + 0)", "(1 + 1)"}, len(columns)/2))
	transactions := 0
	for _, statement := range s.Statements() {
		transactions += strings.Count(statement.SQL, "SAVEPOINT")
	}
	dialecttest.Equal(t, "transactions that print", transactions, 1)
	dialecttest.Equal(t, "named", defaults("named"), []string{`XMLELEMENT(NAME ":location")`, "' :location 1'::text", "' :location 2'::text"})
}
