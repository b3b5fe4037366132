package sqlite

import (
	"os"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

func awkwardSchema(t *testing.T) *dialecttest.Session {
	text, err := os.ReadFile("../../testdata/schemas/sqlite.sql")
	dialecttest.Must(t, err)
	script := string(text)
	if !hasFTS5() {
		script = strings.Replace(script, "USING fts5", "USING fts4", 1)
	}
	return open(t, script)
}

func hasFTS5() bool { return strings.Contains(buildOptions(), "ENABLE_FTS5") }

func TestAwkwardSchemaGivesTheResultsInItsComments(t *testing.T) {
	s := awkwardSchema(t)
	table := func(name string) catalog.Description { return s.Describe(s.Ref(catalog.Table, name)) }

	dialecttest.Equal(t, "generated columns", table("tile").Details.Columns, []catalog.Column{
		{Name: "w", Type: "INT", Nullable: true},
		{Name: "area", Type: "INT", Nullable: true, Generated: "w * w", Stored: true},
		{Name: "edge", Type: "INT", Nullable: true, Generated: "4 * w"},
	})
	dialecttest.Equal(t, "a column without a type", table("loose").Details.Columns,
		[]catalog.Column{{Name: "free", Nullable: true}, {Name: "k", Type: "TEXT"}})
	dialecttest.Equal(t, "keys", table("jar").Links.ForeignKeys, []catalog.ForeignKey{
		{Columns: []string{"g"}, Target: relationNamed("gone")},
		{Columns: []string{"s"}, Target: relationNamed("Shelf"), TargetColumns: []string{"code"}},
	})
	dialecttest.Equal(t, "index parts", table("tag").Details.Indexes[0].Parts, []catalog.IndexPart{{Expression: "lower(k)"}, {Column: "n"}})
	dialecttest.Equal(t, "trigger", table("tag").Details.Triggers, []catalog.Trigger{
		{Name: "tag_seen", Fires: "after insert", Definition: "CREATE TRIGGER tag_seen AFTER INSERT ON tag BEGIN SELECT 1; END"},
	})
	dialecttest.Equal(t, "a name with every quote", len(table("x]y`z\"w").Details.Columns), 1)

	shadows, failures := 0, map[string]string{}
	for _, object := range s.All() {
		if parent := object.Object.Parent; parent != nil && *parent == relationNamed("memo") {
			shadows++
		}
		if object.Details.Error != "" || len(object.Details.Columns) == 0 {
			failures[Dialect{}.DDL(object)] = object.Details.Error
		}
	}
	dialecttest.Equal(t, "shadow tables", shadows, 5)
	dialecttest.Equal(t, "parent of memo_tags", table("memo_tags").Object.Parent, nil)
	dialecttest.Equal(t, "errors", failures, map[string]string{
		"CREATE VIEW orphan AS SELECT id FROM lost;\n": "no such table: main.lost",
		"CREATE VIRTUAL TABLE emb USING absent(v);\n":  "no such module: absent",
	})
}

func TestShadowTablesFoldWithoutTheirModuleAndSpareExternalContent(t *testing.T) {
	s := open(t, `
		CREATE TABLE doc_data (id);
		CREATE TABLE doc_content (body);
		PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 'doc', 'doc', 0, 'CREATE VIRTUAL TABLE doc USING FTS5(body, content=''doc_content'')')`)
	dialecttest.Equal(t, "doc_data", s.Describe(s.Ref(catalog.Table, "doc_data")).Object.Parent, new(relationNamed("doc")))
	dialecttest.Equal(t, "doc_content", s.Describe(s.Ref(catalog.Table, "doc_content")).Object.Parent, nil)
}

func TestWhatOnlyTheTextHoldsIsRead(t *testing.T) {
	s := open(t, `
		CREATE TABLE t (
			id INTEGER CONSTRAINT "the key" PRIMARY KEY AUTOINCREMENT, -- a, b
			code TEXT COLLATE NOCASE CHECK (code <> ')'),
			up CONSTRAINT climb REFERENCES T ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED,
			CONSTRAINT pair UNIQUE (CODE, up) CONSTRAINT small CHECK (id < 9));
		CREATE INDEX part ON t (code COLLATE BINARY DESC, id + 1) WHERE up IS NULL -- a comment
		;
		CREATE TRIGGER IF NOT EXISTS main.watch UPDATE OF code, up ON T BEGIN SELECT 1; END;
		CREATE VIEW v AS WITH c AS (SELECT * FROM T) SELECT c.id FROM c, sqlite_schema, json_each('[]'), t`)
	table := s.Describe(s.Ref(catalog.Table, "t"))
	dialecttest.Equal(t, "identity", table.Details.Columns[0], catalog.Column{Name: "id", Type: "INTEGER", Identity: catalog.AutoIncrement})
	dialecttest.Equal(t, "collation", table.Details.Columns[1].Collation, "NOCASE")
	dialecttest.Equal(t, "constraints", table.Details.Constraints, []catalog.Constraint{
		{Kind: catalog.Check, Definition: "CHECK (code <> ')')"},
		{Kind: catalog.Check, Name: "small", Definition: "CHECK (id < 9)"},
		{Kind: catalog.PrimaryKey, Name: "the key", Columns: []string{"id"}},
		{Kind: catalog.Unique, Name: "pair", Columns: []string{"code", "up"}},
	})
	dialecttest.Equal(t, "key", table.Links.ForeignKeys, []catalog.ForeignKey{{
		Name: "climb", Columns: []string{"up"}, Target: relationNamed("t"), TargetColumns: []string{"id"},
		OnDelete: catalog.SetNull, Deferrable: true, Deferred: true,
	}})
	dialecttest.Equal(t, "index", table.Details.Indexes[0], catalog.Index{
		Name: "part", Parts: []catalog.IndexPart{{Column: "code", Descending: true}, {Expression: "id + 1"}}, Predicate: "up IS NULL",
		Definition: "CREATE INDEX part ON t (code COLLATE BINARY DESC, id + 1) WHERE up IS NULL",
	})
	dialecttest.Equal(t, "trigger", table.Details.Triggers[0].Fires, "before update of code, up")
	dialecttest.Equal(t, "uses", s.Describe(s.Ref(catalog.View, "v")).Links.Uses, []catalog.Relation{relationNamed("t")})
}

func TestMarkersMoveWithWhatAnObjectTakesFromAnother(t *testing.T) {
	s := open(t, `
		CREATE TABLE parent (a PRIMARY KEY, b);
		CREATE TABLE child (p REFERENCES parent);
		CREATE TABLE other (n);
		CREATE VIEW near AS SELECT * FROM parent;
		CREATE VIEW far AS SELECT * FROM near`)
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	s.Exec("DROP TABLE parent; CREATE TABLE parent (a, b PRIMARY KEY, c)")
	var moved []string
	for _, ref := range dialecttest.Moved(before, s.ReadMarkers(before.Version)) {
		moved = append(moved, ref.Name)
	}
	dialecttest.Equal(t, "moved markers", moved, []string{"child", "parent", "far", "near"})
}

func TestEstimatesComeFromAnalyzeAlone(t *testing.T) {
	s := open(t, "CREATE TABLE t (n); CREATE INDEX some ON t (n) WHERE n > 2; INSERT INTO t VALUES (1), (2), (3)")
	dialecttest.Equal(t, "before", s.Objects(catalog.Selection{})[0].Rows, 0)
	s.Exec("ANALYZE")
	dialecttest.Equal(t, "after", s.Objects(catalog.Selection{})[0].Rows, 3)
}

func TestPreviewShowsValuesAsStored(t *testing.T) {
	s := open(t, `
		CREATE TABLE t (day DATETIME, flag BOOLEAN, small BLOB, large BLOB, ratio REAL);
		INSERT INTO t VALUES ('2025-01-02 03:04', 2, x'00ff', zeroblob(100000), 0.5)`)
	dialecttest.Equal(t, "row", s.Preview(s.Ref(catalog.Table, "t"))[0], []dialects.Cell{
		{Text: "2025-01-02 03:04"}, {Text: "2"}, {Text: "x'00FF'"},
		{Text: "x'" + strings.Repeat("0", dialecttest.PreviewWidth-2), Cut: true}, {Text: "0.5"},
	})
}

func TestViewsMayCallMathFunctions(t *testing.T) {
	s := open(t, "CREATE VIEW v AS SELECT sqrt('16'), ceil(3), floor(-1.5), log(100), log(2, 8), ln(0), pow(NULL, 2)")
	dialecttest.Equal(t, "row", s.Preview(s.Ref(catalog.View, "v"))[0],
		[]dialects.Cell{{Text: "4.0"}, {Text: "3"}, {Text: "-2.0"}, {Text: "2.0"}, {Text: "3.0"}, {Null: true}, {Null: true}})
}

func TestViewsMayUseWhatTheShellAdds(t *testing.T) {
	for query, want := range map[string]string{
		`SELECT ('a' || char(10) || 'b' REGEXP '^a.b$') || (12 REGEXP '\d{3}') || regexpi('^\u00e9A', 'éa') || typeof(NULL REGEXP 'a')`: "101null",
		"SELECT soundex('Tymczak') || soundex('Ashcraft') || soundex(NULL)":                                                             "T522A226?000",
		"SELECT substr(sha1('abc'), 1, 8) || hex(substr(sha3('abc'), 1, 4)) || length(sha3(1, 512))":                                    "a9993e363A985DA764",
		"SELECT ('a9' < 'a10' COLLATE uint) || ('a09' = 'a9' COLLATE uint) || ('9.5' < '10' COLLATE decimal)":                           "111",
	} {
		wantValue(t, query, want)
	}
}

// wantValue previews a view of one value.
func wantValue(t *testing.T, query, want string) {
	t.Helper()
	s := open(t, "CREATE VIEW v (n) AS "+query)
	view := s.Ref(catalog.View, "v")
	dialecttest.Equal(t, "error", s.Describe(view).Details.Error, "")
	dialecttest.Equal(t, query, s.Preview(view), [][]dialects.Cell{{{Text: want}}})
}

func TestViewsOfTheShellsRarerFunctionsAreDescribed(t *testing.T) {
	s := open(t, "CREATE VIEW v AS SELECT decimal_sum(decimal_mul(1, 2)) FILTER (WHERE 1) AS total, ieee754(1.5) AS parts, geopoly_area('[]') AS area")
	view := s.Describe(s.Ref(catalog.View, "v"))
	dialecttest.Equal(t, "error", view.Details.Error, "")
	dialecttest.Equal(t, "columns", len(view.Details.Columns), 3)
	if _, err := dialecttest.Preview(t.Context(), s.Reader, view.Object.Ref, view.Details.Columns); err == nil || !strings.Contains(err.Error(), "sqlite3 shell") {
		t.Errorf("the preview gave %v", err)
	}
}

func TestCorruptSchemaRowCostsOnlyItself(t *testing.T) {
	for _, mode := range []string{"", "PRAGMA journal_mode = WAL;", "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"} {
		path := tempPath(t)
		dialecttest.StartWriter(t, path, mode+`
			CREATE TABLE cut (a, b); CREATE TABLE good (n); INSERT INTO good VALUES (1); CREATE VIEW v AS SELECT * FROM good; ANALYZE;
			PRAGMA writable_schema = ON;
			UPDATE sqlite_schema SET sql = 'CREATE TABLE cut (a REFERENCES, CHECK' WHERE name = 'cut';
			UPDATE sqlite_schema SET sql = 'CREATE TABLE sqlite_stat1(' WHERE name = 'sqlite_stat1';
			INSERT INTO sqlite_schema VALUES ('view', 'w', 'w', 0, 'junk'), ('index', 'i', 'good', 0, ''), ('trigger', 'g', 'good', 0, '('), (NULL, NULL, NULL, 0, 'x')`)
		s := openPath(t, path)
		columns, failures := map[string]int{}, []string{}
		for _, object := range s.All() {
			columns[object.Object.Ref.Name] = len(object.Details.Columns)
			if object.Details.Error != "" {
				failures = append(failures, object.Object.Ref.Name)
			}
		}
		dialecttest.Equal(t, "columns", columns, map[string]int{"cut": 0, "good": 1, "v": 1, "w": 0})
		dialecttest.Equal(t, "failures", failures, []string{"cut", "w"})
		dialecttest.Equal(t, "rows", s.Preview(s.Ref(catalog.View, "v")), [][]dialects.Cell{{{Text: "1"}}})
	}
}

func TestCorruptPageCostsOnlyTheObjectThatNeedsIt(t *testing.T) {
	const pageSize = 4096
	path := tempPath(t)
	files.Create(t, path, "CREATE TABLE good (n UNIQUE); INSERT INTO good VALUES (1); CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); ANALYZE")
	image, err := os.ReadFile(path)
	dialecttest.Must(t, err)
	clear(image[3*pageSize:])
	dialecttest.Must(t, os.WriteFile(path, image, 0o600))
	s := openPath(t, path)
	dialecttest.Equal(t, "rows", s.Preview(s.Ref(catalog.Table, "good")), [][]dialects.Cell{{{Text: "1"}}})
	dialecttest.Equal(t, "error", s.Describe(s.Ref(catalog.VirtualTable, "boxes")).Details.Error, "database disk image is malformed")
}

func TestDemoIsWholeAndWrittenOnce(t *testing.T) {
	dir := tempPath(t)
	text, err := Demo(dir)
	dialecttest.Must(t, err)
	path := strings.TrimPrefix(text, "sqlite:")
	s := dialecttest.Open(t, dialecttest.Database{Target: files.Target(t, path)})
	var script strings.Builder
	objects := s.All()
	for _, object := range objects {
		if object.Object.Parent != nil {
			continue
		}
		script.WriteString(Dialect{}.DDL(object))
		if len(s.Preview(object.Object.Ref)) == 0 {
			t.Errorf("%s has no rows", object.Object.Ref.Name)
		}
	}
	for i := range objects {
		objects[i].Object.Rows = 0
	}
	dialecttest.Equal(t, "replayed DDL", open(t, script.String()).All(), objects)

	first, err := os.Stat(path)
	dialecttest.Must(t, err)
	_, err = Demo(dir)
	dialecttest.Must(t, err)
	if second, _ := os.Stat(path); !os.SameFile(first, second) {
		t.Error("the demo was written again")
	}
	dialecttest.Must(t, os.WriteFile(path, []byte("outdated"), 0o600))
	_, err = Demo(dir)
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "objects after a repair", len(s.All()), len(objects))
}
