package duckdb

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/sqltext"
)

func in(schema, name string) catalog.Relation {
	return catalog.Relation{Database: "shop", Schema: schema, Name: name}
}

func TestAwkwardSchemaGivesTheResultsInItsComments(t *testing.T) {
	script, err := os.ReadFile("../../testdata/schemas/duckdb.sql")
	dialecttest.Must(t, err)
	s := open(t, string(script))

	var listed []string
	keys := map[catalog.Relation]catalog.Relation{}
	for _, object := range s.All() {
		listed = append(listed, string(object.Object.Ref.Kind)+" "+policy.QualifyRef(object.Object.Ref))
		for _, key := range object.Links.ForeignKeys {
			keys[object.Object.Ref.Relation()] = key.Target
		}
	}
	dialecttest.Equal(t, "objects", listed, []string{
		"table east.sale", "table east.stock", "macro main.firsts(k)", "macro main.plus_one(x)", "sequence main.ticket",
		`table main."Event Log"`, "table main.stock", "type main.mood", "view main.orphan",
	})
	dialecttest.Equal(t, "keys", keys, map[catalog.Relation]catalog.Relation{in("east", "sale"): in("east", "stock")})

	log := s.Describe(s.Ref(catalog.Table, "Event Log"))
	dialecttest.Equal(t, "comment", log.Object.Comment, "append only")
	dialecttest.Equal(t, "columns", log.Details.Columns, []catalog.Column{
		{Name: "n", Type: "BIGINT", Nullable: true, Default: "nextval('ticket')"},
		{Name: "who", Type: `STRUCT("name" VARCHAR, tags VARCHAR[])`, Nullable: true, Comment: "the sender"},
		{Name: "counts", Type: "MAP(VARCHAR, INTEGER)", Nullable: true},
		{Name: "m", Type: "ENUM('calm', 'loud')", Nullable: true},
		{Name: "next_n", Type: "BIGINT", Nullable: true, Generated: "n + 1"},
	})
	dialecttest.Equal(t, "labels", s.Describe(s.Ref(catalog.Type, "mood")).Details.Labels, []string{"calm", "loud"})
	dialecttest.Equal(t, "index", s.Describe(in("east", "stock").As(catalog.Table)).Details.Indexes[0].Parts, []catalog.IndexPart{{Column: "e"}})

	orphan := s.Describe(s.Ref(catalog.View, "orphan")).Details
	dialecttest.Equal(t, "definition", orphan.Definition, "CREATE VIEW orphan AS SELECT id FROM lost")
	dialecttest.Equal(t, "error", orphan.Error, "Catalog Error: Table with name lost does not exist")
}

func TestNamesHaveTheirCatalogSpelling(t *testing.T) {
	s := open(t, showcase)
	ship := s.Describe(in("west", "ship").As(catalog.Table))
	dialecttest.Equal(t, "primary key", ship.Details.PrimaryKey, []string{"Id"})
	dialecttest.Equal(t, "collation", ship.Details.Columns[1].Collation, "NOCASE")
	dialecttest.Equal(t, "index", ship.Details.Indexes[0].Parts, []catalog.IndexPart{{Expression: `lower("name")`}, {Column: "Id"}})
	key := ship.Links.ForeignKeys[0]
	key.Name = ""
	dialecttest.Equal(t, "key", key, catalog.ForeignKey{Columns: []string{"escort"}, Target: in("west", "ship"), TargetColumns: []string{"Id"}})
	dialecttest.Equal(t, "uses", s.Describe(in("west", "fleet").As(catalog.View)).Links.Uses, []catalog.Relation{in("west", "ship"), in("west › coast", "port")})
	dialecttest.Equal(t, "a nested name as SQL", policy.Qualify(in("west › coast", "port")), "west.coast.port")
	dialecttest.Equal(t, "rows in a nested schema", s.Preview(in("west › coast", "port").As(catalog.Table)), nil)
}

func TestDDLOfEveryKindReplays(t *testing.T) {
	want := open(t, showcase).All()
	ordered := slices.Clone(want)
	// The view and the trigger need tables that sort after them.
	slices.SortStableFunc(ordered, func(a, b catalog.Description) int {
		return len(a.Links.Uses) + len(a.Details.Triggers) - len(b.Links.Uses) - len(b.Details.Triggers)
	})
	scripts := []string{"CREATE SCHEMA west; CREATE SCHEMA west.coast;"}
	for _, object := range ordered {
		scripts = append(scripts, Dialect{}.DDL(object))
	}
	// The overloads of a macro share their statement.
	script := strings.Join(slices.Compact(scripts), "")
	dialecttest.Equal(t, "objects", open(t, script).All(), want)
	for _, parameter := range []string{"b VARCHAR := ')'", "n := 3", `"a b" := 4`} {
		if !strings.Contains(script, parameter) {
			t.Errorf("%s is not in:\n%s", parameter, script)
		}
	}
}

func TestViewColumnsFollowTheirTable(t *testing.T) {
	s := open(t, "CREATE TABLE t (a INTEGER); CREATE VIEW v AS FROM t; ALTER TABLE t ADD b TEXT")
	dialecttest.Equal(t, "columns", len(s.Describe(s.Ref(catalog.View, "v")).Details.Columns), 2)
}

func TestViewOfAFileOrAnotherDatabaseIsNotBroken(t *testing.T) {
	csv := dialecttest.TempPath(t, "rows.csv")
	dialecttest.Must(t, os.WriteFile(csv, []byte("n\n7\n"), 0o600))
	s := open(t, "CREATE VIEW of_file AS FROM "+sqltext.Literal(csv)+`;
		ATTACH ':memory:' AS other; CREATE TABLE other.t (n INTEGER);
		CREATE VIEW of_other AS FROM other.main.t; CREATE VIEW of_other_briefly AS FROM other.t;
		CREATE VIEW of_system AS SELECT 1 AS n FROM information_schema.tables, duckdb_columns`)
	for _, view := range s.All() {
		if view.Details.Error != "" || len(view.Details.Columns) != 1 || len(view.Links.Uses) != strings.Count(view.Object.Ref.Name, "other") {
			t.Errorf("got %+v", view)
		}
	}
	dialecttest.Equal(t, "rows", s.Preview(s.Ref(catalog.View, "of_file")), [][]dialects.Cell{{{Text: "7"}}})
}

func TestSchemasMayShareANameWithTheDatabaseAndEachOther(t *testing.T) {
	s := open(t, `
		CREATE SCHEMA shop.shop; CREATE SCHEMA shop.shop.x; CREATE SCHEMA shop.x;
		CREATE TABLE shop.shop.t AS SELECT 1 AS n;
		CREATE MACRO shop.shop.x.deep() AS 1; CREATE MACRO shop.x.shallow() AS 2`)
	var listed []catalog.Relation
	for _, object := range s.Objects(catalog.Selection{}) {
		listed = append(listed, object.Ref.Relation())
	}
	dialecttest.Equal(t, "objects", listed, []catalog.Relation{in("shop", "t"), in("shop › x", "deep"), in("x", "shallow")})
	dialecttest.Equal(t, "SQL", policy.Qualify(listed[1]), "shop.shop.x.deep")
	s.Exec("SELECT " + policy.Qualify(listed[1]) + "() FROM " + policy.Qualify(listed[0]))
	dialecttest.Equal(t, "rows", s.Preview(in("shop", "t").As(catalog.Table)), [][]dialects.Cell{{{Text: "1"}}})
}

func TestUncommonNamesRoundTrip(t *testing.T) {
	var script, schemas strings.Builder
	names := []string{"a.b", `q"uo'te`, `"lead`, " padded ", "select", "a › b", "日本", "f(x), y", "$1 ?", "line\nbreak", `back\`, "--", "1st", "using", "as", "check"}
	for _, name := range names {
		quoted := func(suffix string) string { return policy.AlwaysQuote(name + suffix) }
		fmt.Fprintf(&schemas, "CREATE SCHEMA shop.%[1]s; CREATE SCHEMA shop.%[1]s.%[1]s;", quoted(""))
		fmt.Fprintf(&script, `
			CREATE TABLE shop.%[1]s.%[1]s.%[1]s (%[1]s TEXT COLLATE NOCASE DEFAULT 'x'); INSERT INTO shop.%[1]s.%[1]s.%[1]s DEFAULT VALUES;
			CREATE INDEX %[1]s ON shop.%[1]s.%[1]s.%[1]s (%[1]s);
			CREATE VIEW shop.main.%[2]s AS FROM shop.%[1]s.%[1]s.%[1]s;
			CREATE SEQUENCE shop.%[1]s.%[3]s;
			CREATE TYPE shop.%[1]s.%[1]s.%[4]s AS STRUCT(%[1]s INTEGER);
			CREATE MACRO shop.%[1]s.%[1]s.%[1]s(%[1]s := 1) AS 2;`, quoted(""), quoted("v"), quoted("s"), quoted("t"))
	}
	s := open(t, schemas.String()+script.String())
	objects := s.All()
	dialecttest.Equal(t, "objects", len(objects), 5*len(names))
	for _, object := range objects {
		ref := object.Object.Ref
		printed := policy.QualifyRef(ref)
		name, err := policy.ParseName(printed)
		if err != nil {
			t.Error(err)
			continue
		}
		if name.Database != nil && name.Database.Text != s.Database {
			name = policy.WithoutDatabase(name)
		}
		dialecttest.Equal(t, printed, in(name.Schema.Text, name.Object.Text), ref.Relation())
		dialecttest.Equal(t, "error of "+printed, object.Details.Error, "")
		switch ref.Kind {
		case catalog.Macro:
			dialecttest.Equal(t, "signature of "+printed, *name.Signature, ref.Signature)
			dialecttest.Equal(t, "default in "+object.Details.Definition, strings.HasSuffix(object.Details.Definition, " := 1) AS 2"), true)
		case catalog.Table:
			dialecttest.Equal(t, "index of "+printed, object.Details.Indexes[0].Parts, []catalog.IndexPart{{Column: ref.Name}})
			dialecttest.Equal(t, "collation in "+printed, object.Details.Columns[0].Collation, "NOCASE")
		case catalog.View:
			dialecttest.Equal(t, "rows of "+printed, s.Preview(ref), [][]dialects.Cell{{{Text: "x"}}})
			dialecttest.Equal(t, "kind used by "+printed, s.Describe(object.Links.Uses[0].As(catalog.Table)).Object.Ref.Kind, catalog.Table)
			s.Exec("FROM " + printed + ", " + policy.Qualify(object.Links.Uses[0]))
		}
	}
}

func TestViewThatNeedsAnExtensionOrIsBrokenCostsOnlyItself(t *testing.T) {
	s := open(t, `
		CREATE TABLE t (n INTEGER); CREATE TABLE gone (n INTEGER);
		CREATE MACRO st_area(shape) AS 1.5; CREATE VIEW spatial AS SELECT st_area(n) AS area FROM t; DROP MACRO st_area;
		CREATE VIEW broken AS FROM gone; CREATE MACRO lost() AS TABLE FROM gone; DROP TABLE gone;
		CREATE VIEW ring AS SELECT 1 AS n; CREATE VIEW link AS FROM ring; CREATE OR REPLACE VIEW ring AS FROM link`)
	var failures []string
	for _, object := range s.All() {
		if object.Details.Error != "" {
			failures = append(failures, object.Object.Ref.Name)
		}
	}
	dialecttest.Equal(t, "failures", failures, []string{"broken", "link", "ring"})
	dialecttest.Equal(t, "columns kept", s.Describe(s.Ref(catalog.View, "spatial")).Details.Columns[0].Name, "area")
	dialecttest.Equal(t, "rows", s.Preview(s.Ref(catalog.Table, "t")), nil)
}

func TestUsingASequenceIsNoChangeOfSchema(t *testing.T) {
	s := open(t, "CREATE SEQUENCE q; CREATE TABLE t (n BIGINT DEFAULT nextval('q'))")
	before := s.ReadMarkers(catalog.DatabaseVersion{}).Version
	s.Exec("INSERT INTO t DEFAULT VALUES")
	dialecttest.Equal(t, "marker", s.ReadMarkers(before).Version.Marker, before.Marker)
	dialecttest.Equal(t, "estimate", s.Describe(s.Ref(catalog.Table, "t")).Object.Rows, 1)
}

func TestReservedWordsAreTheEngines(t *testing.T) {
	s := open(t, "CREATE VIEW words AS SELECT string_agg(DISTINCT keyword_name, ' ') AS text FROM duckdb_keywords() "+
		"WHERE keyword_category IN ('reserved', 'type_function') GROUP BY keyword_name[1]")
	var words []string
	for _, row := range s.Preview(s.Ref(catalog.View, "words")) {
		words = append(words, row[0].Text)
	}
	dialecttest.Equal(t, "words", policy.Reserved, catalog.NewWords(strings.Join(words, " ")))
}
