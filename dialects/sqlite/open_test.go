package sqlite

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/sqltext"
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

func TestMain(m *testing.M) {
	dialecttest.MainOrWriter(m, func(path string) (*sql.DB, error) { return writer(path), nil })
}

func duplicate(t *testing.T, to, from string) {
	image, err := os.ReadFile(from)
	dialecttest.Must(t, err)
	dialecttest.Must(t, os.WriteFile(to, image, 0o600))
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
	version := s.ReadMarkers(catalog.DatabaseVersion{}).Version
	_, err := db.Exec("CREATE TABLE b (n); BEGIN; CREATE TABLE uncommitted (n)")
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "markers", len(s.ReadMarkers(version).Objects), 2)
	dialecttest.Equal(t, "objects", names(s), []string{"a", "b"})
}

func TestLogOfACrashedWriterIsReadAndKept(t *testing.T) {
	path := tempPath(t)
	_, crash := dialecttest.StartWriter(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE logged (n)")
	crash()
	before := dialecttest.Images(t, path)
	dialecttest.Equal(t, "objects", names(openPath(t, path)), []string{"logged"})
	dialecttest.Equal(t, "files", dialecttest.Images(t, path), before)
}

func TestLogInExclusiveModeIsReadInPlace(t *testing.T) {
	const logged = "CREATE TABLE logged (n); INSERT INTO logged VALUES (1)"
	for name, script := range map[string]string{
		"without an index": "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; " + logged,
		"with an index":    "PRAGMA journal_mode = WAL; CREATE TABLE logged (n); PRAGMA locking_mode = EXCLUSIVE; INSERT INTO logged VALUES (1)",
		"with no frames":   "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; " + logged + "; PRAGMA wal_checkpoint(TRUNCATE)",
	} {
		t.Run(name, func(t *testing.T) {
			path, scratch := tempPath(t), tempPath(t)
			dialecttest.StartWriter(t, path, script)
			before := dialecttest.Images(t, path)
			t.Setenv("TMPDIR", filepath.Dir(scratch))
			// What is there during a statement is what a kill would leave.
			reader := openTraced(t, files.Target(t, path), func(dialects.Statement) {
				dialecttest.Equal(t, "copies", dialecttest.Siblings(t, scratch), nil)
			})
			rows, err := dialecttest.Preview(t.Context(), reader, relationNamed("logged").As(catalog.Table), []catalog.Column{{Name: "n"}})
			dialecttest.Must(t, err)
			dialecttest.Equal(t, "rows", rows, [][]dialects.Cell{{{Text: "1"}}})
			dialecttest.Equal(t, "objects", names(openPath(t, path)), []string{"logged"})
			dialecttest.Equal(t, "files", dialecttest.Images(t, path), before)
		})
	}
}

func openTraced(t *testing.T, target dialects.Target, trace dialects.Tracer) dialects.Reader {
	reader, err := target.Open(t.Context(), dialects.Access{Trace: trace})
	dialecttest.Must(t, err)
	t.Cleanup(func() { reader.Close() })
	return reader
}

func TestApplicationThatClosesJustBeforeAReadIsLeftNoFiles(t *testing.T) {
	path := tempPath(t)
	application := hold(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE t (n)")
	target, err := filedb.NewTarget(filedb.Engine{
		Dialect: Dialect{}, Companions: []string{walSuffix, walIndexSuffix}, BusyTimeout: time.Minute,
		Load: func(ctx context.Context, attempt filedb.Attempt, known catalog.Marker) (*filedb.Contents, error) {
			application.Close()
			return load(ctx, attempt, known)
		},
	}, path)
	dialecttest.Must(t, err)
	dialecttest.Must(t, dialecttest.FirstError(t, target))
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, path), []string{"test.db"})
}

func TestApplicationThatOpensAndClosesForEachWriteIsRead(t *testing.T) {
	path := tempPath(t)
	db := files.Create(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE t (n)")
	write := func() { _ = db.Exec("PRAGMA busy_timeout = 2000; INSERT INTO t VALUES (zeroblob(5000))") }
	target, err := filedb.NewTarget(filedb.Engine{
		Dialect: Dialect{}, Companions: []string{walSuffix, walIndexSuffix}, BusyTimeout: 5 * time.Second,
		// Every read begins with no log, after one write and before another.
		Load: func(ctx context.Context, attempt filedb.Attempt, known catalog.Marker) (*filedb.Contents, error) {
			write()
			var writes sync.WaitGroup
			defer writes.Wait()
			writes.Go(func() {
				time.Sleep(commitWait / 5)
				write()
			})
			return load(ctx, attempt, known)
		},
	}, path)
	dialecttest.Must(t, err)
	dialecttest.Must(t, dialecttest.FirstError(t, target))
}

func TestLogThatIsRemovedJustBeforeAnUnlockedReadCountsAsEmpty(t *testing.T) {
	path := tempPath(t)
	files.Create(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE t (n)")
	dialecttest.Must(t, registerVFS())
	db := sql.OpenDB(fileConnector(path, string(withPrivateLog)))
	_, err := db.Exec("SELECT n FROM t")
	db.Close()
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, path), []string{"test.db"})
}

func TestApplicationThatTurnsToWALDuringAReadIsLeftNoFiles(t *testing.T) {
	path := tempPath(t)
	db := files.Create(t, path, "CREATE VIEW v AS SELECT 1 AS n")
	turn := sync.OnceFunc(func() { dialecttest.Must(t, db.Exec("PRAGMA journal_mode = WAL")) })
	_, err := openTraced(t, db.Target, func(statement dialects.Statement) {
		if statement.SQL == "ROLLBACK" {
			turn()
		}
	}).Databases(t.Context())
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, path), []string{"test.db"})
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
	dialecttest.StartWriter(t, path, "CREATE TABLE t (n); BEGIN EXCLUSIVE")
	dialecttest.WantError(t, dialecttest.FirstError(t, files.Target(t, path)), dialects.Busy, path)
}

func TestCrashedTransactionIsLeftAlone(t *testing.T) {
	live, crashed := tempPath(t), tempPath(t)
	hold(t, live, "CREATE TABLE t (n); PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(1000000))")
	for _, suffix := range []string{"", "-journal"} {
		duplicate(t, crashed+suffix, live+suffix)
	}
	dialecttest.WantError(t, dialecttest.FirstError(t, files.Target(t, crashed)), dialects.Invalid, "unfinished")
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, crashed), []string{"test.db", "test.db-journal"})
}

func TestSlowPreviewLetsWritersIn(t *testing.T) {
	// The engine notices no interrupt within one call of instr, and this one takes seconds.
	const oneLongStep = "SELECT instr(printf('%.*c', 1e6 + n, 'a'), printf('%.*c', 4e5, 'a') || 'b') AS n FROM t"
	for name, test := range map[string]struct{ mode, view, write string }{
		"a commit":                  {"DELETE", endless + " WHERE n NOT IN t", "INSERT INTO t VALUES (1)"},
		"a commit during long step": {"DELETE", oneLongStep, "INSERT INTO t VALUES (1)"},
		"a checkpoint":              {"WAL", endless + " WHERE n NOT IN t", "INSERT INTO t VALUES (1); PRAGMA wal_checkpoint(TRUNCATE)"},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			dialecttest.StartWriter(t, path, "PRAGMA journal_mode = "+test.mode+"; CREATE TABLE t (n); INSERT INTO t VALUES (0); CREATE VIEW slow AS "+test.view)
			ctx, cancel := context.WithCancel(t.Context())
			reader := openTraced(t, files.Target(t, path), nil)
			var previews sync.WaitGroup
			defer previews.Wait()
			defer cancel()
			previews.Go(func() {
				_, _ = dialecttest.Preview(ctx, reader, relationNamed("slow").As(catalog.View), []catalog.Column{{Name: "n"}})
			})
			time.Sleep(200 * time.Millisecond)

			dialecttest.StartWriter(t, path, "PRAGMA busy_timeout = 2000; "+test.write)
			if log, err := os.Stat(path + walSuffix); err == nil && log.Size() > 0 {
				t.Error("the checkpoint gave up waiting")
			}
		})
	}
}

func TestEndlessSortIsStoppedBeforeItFillsDiskOrMemory(t *testing.T) {
	db := files.Create(t, tempPath(t), `CREATE VIEW sorted AS
		WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up GROUP BY hex(zeroblob(50000)) || n`)
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
	defer cancel()
	_, err := dialecttest.Preview(ctx, openTraced(t, db.Target, nil), relationNamed("sorted").As(catalog.View), []catalog.Column{{Name: "n"}})
	dialecttest.WantError(t, err, dialects.Failed, "512 MiB")
}

func TestPreviewOfAViewThatWritesChangesNothing(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		path := tempPath(t)
		dialecttest.StartWriter(t, path, "PRAGMA journal_mode = "+mode+`;
			CREATE VIRTUAL TABLE f USING fts4(body); INSERT INTO f VALUES ('a'); INSERT INTO f VALUES ('b');
			CREATE TABLE t (n UNIQUE); INSERT INTO t VALUES (1);
			CREATE VIEW merges AS SELECT optimize(f) AS n FROM f;
			CREATE VIEW analyses AS SELECT 1 AS n FROM pragma_optimize(0x10002);
			CREATE VIEW loads AS SELECT load_extension('libm') AS n;
			CREATE VIEW saves AS SELECT writefile(`+sqltext.Literal(path+".out")+`, 'x') AS n`)
		before, reader := dialecttest.Images(t, path), openTraced(t, files.Target(t, path), nil)
		for _, view := range []string{"merges", "analyses", "loads", "saves"} {
			if rows, _ := dialecttest.Preview(t.Context(), reader, relationNamed(view).As(catalog.View), []catalog.Column{{Name: "n"}}); len(rows) > 0 {
				t.Errorf("%s gave %v", view, rows)
			}
		}
		dialecttest.Equal(t, "files in mode "+mode, dialecttest.Images(t, path), before)
	}
}
