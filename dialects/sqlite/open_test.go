package sqlite

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

func names(s *dialecttest.Session) (names []string) {
	for _, object := range s.Objects(catalog.Selection{}) {
		names = append(names, object.Ref.Name)
	}
	return names
}

// hold runs a script on a connection that stays open.
func hold(t *testing.T, path, script string) *sql.DB {
	db := writer(path)
	t.Cleanup(func() { db.Close() })
	_, err := db.Exec(script)
	dialecttest.Must(t, err)
	return db
}

func openPath(t *testing.T, path string) *dialecttest.Session {
	return dialecttest.Open(t, dialecttest.Database{Target: files.Target(t, path)})
}

func TestEmptyFileIsAnEmptyDatabase(t *testing.T) {
	path := tempPath(t)
	dialecttest.Must(t, os.WriteFile(path, nil, 0o600))
	dialecttest.Equal(t, "objects", names(openPath(t, path)), nil)
}

func TestClosedWALFileIsReadWithNothingCreatedEvenInAReadOnlyDirectory(t *testing.T) {
	for _, mode := range []os.FileMode{0o700, 0o500} {
		path := tempPath(t)
		db := files.Create(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)")
		dialecttest.Must(t, os.Chmod(filepath.Dir(path), mode))
		t.Cleanup(func() { _ = os.Chmod(filepath.Dir(path), 0o700) })
		s := dialecttest.Open(t, db)
		dialecttest.Equal(t, "rows", len(s.Preview(s.Ref(catalog.Table, "t"))), 1)
		dialecttest.Equal(t, "files", dialecttest.Siblings(t, path), []string{"test.db"})
	}
}

func TestChangesThatAreOnlyInTheLogAreSeen(t *testing.T) {
	path := tempPath(t)
	db := hold(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE a (n)")
	s := openPath(t, path)
	stamp := s.Survey(catalog.Stamp{}).Stamp
	_, err := db.Exec("CREATE TABLE b (n); BEGIN; CREATE TABLE uncommitted (n)")
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "marks", len(s.Survey(stamp).Objects), 2)
	dialecttest.Equal(t, "objects", names(s), []string{"a", "b"})
}

func TestLogOfACrashedWriterIsReadAndKept(t *testing.T) {
	live, crashed := tempPath(t), tempPath(t)
	hold(t, live, "PRAGMA journal_mode = WAL; CREATE TABLE logged (n)")
	for _, suffix := range []string{"", walSuffix, walIndexSuffix} {
		dialecttest.Must(t, copyFile(crashed+suffix, live+suffix))
	}
	dialecttest.Equal(t, "objects", names(openPath(t, crashed)), []string{"logged"})
	for _, suffix := range []string{"", walSuffix} {
		want, _ := os.ReadFile(live + suffix)
		got, err := os.ReadFile(crashed + suffix)
		dialecttest.Must(t, err)
		dialecttest.Equal(t, "bytes of test.db"+suffix, got, want)
	}
}

func TestLogWithoutAnIndexIsReadAndGetsNone(t *testing.T) {
	path := tempPath(t)
	hold(t, path, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; CREATE TABLE logged (n)")
	scratch := tempPath(t)
	t.Setenv("TMPDIR", filepath.Dir(scratch))
	dialecttest.Equal(t, "objects", names(openPath(t, path)), []string{"logged"})
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, path), []string{"test.db", "test.db-wal"})
	dialecttest.Equal(t, "copies", dialecttest.Siblings(t, scratch), nil)
}

func TestChangeDuringAReadStartsItAgain(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		db := files.Create(t, tempPath(t), "PRAGMA journal_mode = "+mode+"; CREATE TABLE t (a); CREATE VIEW v AS SELECT * FROM t")
		changed := false
		reader, err := db.Target.Open(t.Context(), dialects.Access{Trace: func(statement dialects.Statement) {
			// The writer does not wait, so this also shows that the lock is released in between.
			if statement.SQL == "ROLLBACK" && !changed {
				changed = true
				dialecttest.Must(t, db.Exec("ALTER TABLE t ADD b"))
			}
		}})
		dialecttest.Must(t, err)
		defer reader.Close()
		details, err := reader.Details(t.Context(), []catalog.Ref{relationNamed("t").As(catalog.Table), relationNamed("v").As(catalog.View)})
		dialecttest.Must(t, err)
		dialecttest.Equal(t, mode+" columns", []int{len(details[0].Columns), len(details[1].Columns)}, []int{2, 2})
	}
}

func TestLockedFileIsBusy(t *testing.T) {
	path := tempPath(t)
	hold(t, path, "CREATE TABLE t (n); BEGIN EXCLUSIVE")
	dialecttest.WantError(t, dialecttest.FirstError(t, files.Target(t, path)), dialects.Busy, path)
}

func TestCrashedTransactionIsLeftAlone(t *testing.T) {
	live, crashed := tempPath(t), tempPath(t)
	hold(t, live, "CREATE TABLE t (n); PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(1000000))")
	for _, suffix := range []string{"", "-journal"} {
		dialecttest.Must(t, copyFile(crashed+suffix, live+suffix))
	}
	dialecttest.WantError(t, dialecttest.FirstError(t, files.Target(t, crashed)), dialects.Invalid, "unfinished")
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, crashed), []string{"test.db", "test.db-journal"})
}

func TestSlowPreviewLetsWritersIn(t *testing.T) {
	db := files.Create(t, tempPath(t), "CREATE TABLE t (n); CREATE VIEW slow AS "+endless+" WHERE n NOT IN t")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	written := make(chan error, 1)
	reader, err := db.Target.Open(ctx, dialects.Access{Trace: func(statement dialects.Statement) {
		if strings.Contains(statement.SQL, "slow") && dialects.ClassOf(statement.Err) == dialects.TimedOut {
			// By then the second attempt is under way.
			time.AfterFunc(lockBudget, func() {
				written <- db.Exec("PRAGMA busy_timeout = 5000; INSERT INTO t VALUES (1)")
				cancel()
			})
		}
	}})
	dialecttest.Must(t, err)
	defer reader.Close()
	if _, err := reader.Preview(ctx, relationNamed("slow").As(catalog.View), []catalog.Column{{Name: "n"}}); err == nil {
		t.Error("the preview ended by itself")
	}
	dialecttest.Must(t, <-written)
}
