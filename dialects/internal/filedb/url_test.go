package filedb_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/dialecttest"
	"schematree/dialects/sqlite"
)

func TestURLsAreReadAsFrameworksWriteThem(t *testing.T) {
	dir := filepath.Dir(dialecttest.TempPath(t, "file"))
	t.Chdir(dir)
	t.Setenv("HOME", dir+"/home")
	for _, name := range []string{"here.db", "odd?name#", "a%20b.db"} {
		dialecttest.Must(t, os.WriteFile(name, nil, 0o600))
	}
	dialecttest.Must(t, os.Symlink("here.db", "link.db"))

	for text, want := range map[string]string{
		"sqlite:here.db":                        "here.db",
		"sqlite:./link.db?mode=rw":              "here.db",
		"sqlite:odd?name#":                      "odd?name#",
		"sqlite:DIR/gone%20#?x=1":               "gone%20#?x=1",
		"sqlite:~/gone.db":                      "home/gone.db",
		"sqlite://here.db":                      "here.db",
		"sqlite:///here.db":                     "here.db",
		"sqlite:///gone.db":                     "gone.db",
		"sqlite:///./gone%20b.db?timeout=5":     "gone b.db",
		"sqlite:///a%20b.db":                    "a%20b.db",
		"sqlite://DIR/here.db":                  "here.db",
		"sqlite://DIR/gone.db":                  "gone.db",
		"sqlite:///DIR/here.db":                 "here.db",
		"SQLite+aiosqlite:///here.db":           "here.db",
		"sqlite:///file:here.db?uri=true":       "here.db",
		"sqlite3:DIR/here.db?_pass=secret":      "here.db",
		"jdbc:sqlite:DIR/here.db?password=word": "here.db",
		"jdbc:sqlite:file:here.db":              "here.db",
		"file:./here.db?connection_limit=1":     "here.db",
		"file://DIR/odd%3Fname%23#fragment":     "odd?name#",
		"file://localhostDIR/100%.db":           "100%.db",
	} {
		target, err := sqlite.Dialect{}.Parse(strings.Replace(text, "DIR", dir, 1))
		dialecttest.Must(t, err)
		dialecttest.Equal(t, text, target.Address(), dialects.Address{File: filepath.Join(dir, want)})
		dialecttest.Equal(t, text, target.Redacted(), "sqlite:"+filepath.Join(dir, want))
	}
}

func TestOtherTargetsAreLeftToOtherDialects(t *testing.T) {
	for _, text := range []string{"", "sqlite", "here.db", "duckdb:a.db", "jdbc:postgresql://host/db", "host=sqlite:1"} {
		if target, err := (sqlite.Dialect{}).Parse(text); target != nil || !errors.Is(err, dialects.ErrOtherDialect) {
			t.Errorf("%q gave %v and %v", text, target, err)
		}
	}
}

func TestURLWithoutAFileIsRefusedWithoutItsSecret(t *testing.T) {
	for _, text := range []string{
		"sqlite:", "sqlite://", "sqlite:///:memory:", "file::memory:?key=secret", "sqlite+pysqlcipher://:secret@/a.db",
		"jdbc:sqlite:a.db;password=secret", "sqlite:/a.db?_pragma_key=secret", "sqlite:u:secret@host/db", "file://u:secret@host/db",
	} {
		_, err := sqlite.Dialect{}.Parse(text)
		dialecttest.WantError(t, err, dialects.Invalid, "sqlite:path")
		if strings.Contains(err.Error(), "secret") {
			t.Errorf("%q quotes the secret", err)
		}
	}
}
