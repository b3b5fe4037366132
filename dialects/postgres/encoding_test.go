package postgres_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

// newEncodedDatabase runs a script whose bytes are in the database's own encoding.
func newEncodedDatabase(t *testing.T, encoding, script string) database {
	t.Helper()
	db := newDatabase(t)
	name := db.name + "_encoded"
	dialecttest.Must(t, db.Exec(fmt.Sprintf("CREATE DATABASE %s TEMPLATE template0 ENCODING '%s'", name, encoding)))
	dialecttest.Must(t, db.server.Exec(name, script))
	return database{t: t, server: db.server, name: name}.through(db.server.URL(name))
}

func TestBytesThatAreNoCharacterCostOnlyThemselves(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ encoding, good, read, bad string }{
		{"WIN1252", "\xe9\x80", "é€", "\x9d"},
		{"WIN1251", "\xe6", "ж", "\x98"},
		{"EUC_JP", "\xc6\xfc", "日", "\xa9\xa1"},
		{"SQL_ASCII", "é", "é", "\x9d"},
	} {
		t.Run(test.encoding, func(t *testing.T) {
			t.Parallel()
			db := newEncodedDatabase(t, test.encoding, strings.NewReplacer("@", test.good+test.bad, "~", test.good).Replace(`
				CREATE TABLE plain (c text); COMMENT ON TABLE plain IS '~'; INSERT INTO plain VALUES (repeat('~', 300));
				CREATE TABLE spoilt (c text); COMMENT ON TABLE spoilt IS '@'; INSERT INTO spoilt VALUES ('@'), ('~');
				CREATE SCHEMA "s@";
				CREATE TABLE "s@"."t@" ("c@" text PRIMARY KEY DEFAULT '@' REFERENCES "s@"."t@");
				INSERT INTO "s@"."t@" DEFAULT VALUES;
				CREATE TYPE e AS ENUM ('@');
				CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$ SELECT '@' $$`))
			// Each call meets the bytes for the first time, on a reader of its own.
			text, s := test.read+test.bad, db.open()
			table := catalog.Ref{Database: db.name, Schema: "s" + text, Kind: catalog.Table, Name: "t" + text}
			if db.open().ReadMarkers(catalog.DatabaseVersion{}).Version.Marker == 0 {
				t.Error("there is no marker")
			}
			dialecttest.Equal(t, "sound comment", db.open().Describe(s.Ref(catalog.Table, "plain")).Object.Comment, test.read)
			dialecttest.Equal(t, "comment", db.open().Describe(s.Ref(catalog.Table, "spoilt")).Object.Comment, text)
			dialecttest.Equal(t, "labels", db.open().Describe(s.Ref(catalog.Type, "e")).Details.Labels, []string{text})
			if body := db.open().Describe(s.Ref(catalog.Function, "f")).Details.Definition; !strings.Contains(body, text) {
				t.Errorf("the body is %q", body)
			}
			details, err := db.open().Reader.Details(t.Context(), []catalog.Ref{table})
			dialecttest.Must(t, err)
			dialecttest.Equal(t, "columns", details[0].Columns, []catalog.Column{{Name: "c" + text, Type: "text", Default: "'" + text + "'::text"}})
			links, err := db.open().Reader.Links(t.Context(), []catalog.Ref{table})
			dialecttest.Must(t, err)
			dialecttest.Equal(t, "key", links[0].ForeignKeys[0].TargetColumns, []string{"c" + text})
			rows, err := dialecttest.Preview(t.Context(), db.open().Reader, table, details[0].Columns)
			dialecttest.Must(t, err)
			dialecttest.Equal(t, "rows by name", rows, [][]dialects.Cell{{{Text: text}}})

			pooled, _ := db.pooled()
			rows, err = db.preview(t.Context(), pooled.open().Reader, "spoilt")
			dialecttest.Must(t, err)
			dialecttest.Equal(t, "rows", rows, [][]dialects.Cell{{{Text: text}}, {{Text: test.read}}})
			dialecttest.Equal(t, "long value", s.Preview(s.Ref(catalog.Table, "plain")), [][]dialects.Cell{{dialects.NewCell(new(strings.Repeat(test.read, 300)), dialecttest.PreviewWidth)}})
			dialecttest.Equal(t, "objects", len(s.All()), 5)
		})
	}
}

func TestBadByteIsPreviewedOverASlowLink(t *testing.T) {
	t.Parallel()
	db := newEncodedDatabase(t, "WIN1252", "CREATE TABLE t AS SELECT '\x9d' AS c")
	proxy := servers.NewProxy(t, db.server.Port)
	reader := db.through(servers.PostgresURL(proxy.Port, servers.Superuser, db.name) + "?sslmode=disable").open().Reader
	proxy.SetDelay(300 * time.Millisecond)
	rows, err := db.preview(t.Context(), reader, "t")
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "rows", rows, [][]dialects.Cell{{{Text: "\x9d"}}})
}

// A reader that has met a bad byte must print every other character as one that has not.
func TestCharactersAreTheSameBeforeAndAfterABadByte(t *testing.T) {
	t.Parallel()
	for encoding := range strings.FieldsSeq("WIN874 WIN1250 WIN1251 WIN1252 WIN1253 WIN1254 WIN1255 WIN1257 WIN1258 LATIN3 ISO_8859_6 ISO_8859_7 ISO_8859_8") {
		db := newEncodedDatabase(t, encoding, `CREATE TABLE good AS SELECT '' AS c; CREATE TABLE bad AS SELECT '' AS c;
			DO $$ DECLARE letter text; BEGIN FOR n IN 128..255 LOOP
				letter := convert_from(decode(to_hex(n), 'hex'), getdatabaseencoding());
				BEGIN PERFORM convert_to(letter, 'UTF8'); UPDATE good SET c = c || letter;
				EXCEPTION WHEN untranslatable_character THEN UPDATE bad SET c = c || letter; END;
			END LOOP; END $$`)
		s := db.open()
		byServer := s.Preview(s.Ref(catalog.Table, "good"))
		s.Preview(s.Ref(catalog.Table, "bad"))
		dialecttest.Equal(t, encoding, s.Preview(s.Ref(catalog.Table, "good")), byServer)
		s.Close()
	}
}

// withoutTimeZones makes later servers come from a copy of PostgreSQL that looks for its zones where there are none.
func withoutTimeZones(t *testing.T) {
	t.Helper()
	program, err := servers.FindPostgres("postgres")
	servers.Require(t, err)
	misdirect := strings.NewReplacer("/zoneinfo\x00", "/zonenone\x00", "/timezone\x00", "/timenone\x00")

	// A server finds its other files relative to itself, so the path to the copy mirrors the original's.
	root, err := os.MkdirTemp("", "no-tzdata")
	dialecttest.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	dialecttest.Must(t, os.Chmod(root, 0o755))
	dialecttest.Must(t, os.MkdirAll(root+filepath.Dir(program), 0o755))
	for _, path := range []string{program, filepath.Join(filepath.Dir(program), "initdb")} {
		dialecttest.Must(t, os.WriteFile(root+path, []byte(misdirect.Replace(readFile(t, path))), 0o755))
	}
	for dir := filepath.Dir(filepath.Dir(program)); dir != "/"; dir = filepath.Dir(dir) {
		for _, name := range []string{"lib", "share"} {
			_ = os.Symlink(filepath.Join(dir, name), filepath.Join(root, dir, name)) // It may be on the path itself.
		}
	}
	t.Setenv("SCHEMATREE_PG_BIN", root+filepath.Dir(program))
}

func TestServerWithoutTimeZonesPrintsTheSameText(t *testing.T) {
	withoutTimeZones(t)
	db := newDatabaseOn(t, servers.ForTest(t, servers.PostgresOptions{}.Start), "CREATE TABLE t (at timestamptz DEFAULT '2020-06-01 12:00+02')")
	if db.Exec("SET TimeZone = 'Europe/Paris'") == nil {
		t.Fatal("the server has found its time zones")
	}
	s := db.open()
	dialecttest.Equal(t, "default", s.Describe(s.Ref(catalog.Table, "t")).Details.Columns[0].Default, "'2020-06-01 10:00:00+00'::timestamp with time zone")
}
