package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/mattn/go-sqlite3"

	"schematree/dialects"
	"schematree/dialects/filedb"
	"schematree/dialects/sqlrows"
)

const (
	walSuffix      = "-wal"
	walIndexSuffix = "-shm"
	// formatOffset is where the header holds walFormat if the file is in WAL mode.
	formatOffset = 19
	walFormat    = 2
	// maxCopy is the size of the largest database that is read through a copy.
	maxCopy = 1 << 30
)

// The ways of opening a file.
const (
	// withJournal waits briefly, since the engine's wait cannot be cancelled. The visit is repeated instead.
	withJournal = "mode=ro&_busy_timeout=50"
	// withLog never waits: the lock is likely that of a writer who is about to remove the log.
	withLog      = "mode=ro&_busy_timeout=0"
	withoutLocks = "mode=ro&immutable=1"
)

type sessionUser func(sqlrows.Session) error

// withSession opens the file in the one way that leaves nothing beside it. Even
// read-only, SQLite creates a missing log or log index for a file in WAL mode.
func withSession(ctx context.Context, visit filedb.Visit, use sessionUser) error {
	_, hasIndex := visit.Sizes[walIndexSuffix]
	walSize, hasWAL := visit.Sizes[walSuffix]
	switch {
	case usesJournal(visit):
		return connect(ctx, visit, visit.Path, withJournal, use)
	case visit.Sizes[""] > 0 && hasWAL && hasIndex:
		return connect(ctx, visit, visit.Path, withLog, use)
	case visit.Sizes[""] > 0 && walSize > 0:
		return unlessChanged(visit, withCopy(ctx, visit, use))
	default:
		return withUnlockedSession(ctx, visit, use)
	}
}

func withUnlockedSession(ctx context.Context, visit filedb.Visit, use sessionUser) error {
	return unlessChanged(visit, connect(ctx, visit, visit.Path, withoutLocks, use))
}

// usesJournal reports whether the file is in rollback mode, where a reader holds up writers.
func usesJournal(visit filedb.Visit) bool {
	_, hasWAL := visit.Sizes[walSuffix]
	return !hasWAL && len(visit.Head) > formatOffset && visit.Head[formatOffset] != walFormat
}

// unlessChanged passes on the outcome of a read without locks, unless a write may have torn it.
func unlessChanged(visit filedb.Visit, outcome error) error {
	if visit.Changed() {
		return changing(visit)
	}
	return outcome
}

// withCopy reads a database whose log has no index: a backup, or one in exclusive locking mode.
func withCopy(ctx context.Context, visit filedb.Visit, use sessionUser) error {
	failure := func(reason error) error {
		return &dialects.Error{
			Cause: fmt.Sprintf("%q has a %s file but no %s file, and cannot be read through a copy: %v", visit.Path, walSuffix, walIndexSuffix, reason),
			Next:  "close the program that uses it, or query it once with sqlite3",
		}
	}
	if visit.Sizes[""]+visit.Sizes[walSuffix] > maxCopy {
		return failure(errors.New("it is over 1 GiB"))
	}
	dir, err := os.MkdirTemp("", "schematree-")
	if err != nil {
		return failure(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "copy")
	if err := errors.Join(copyFile(path, visit.Path), copyFile(path+walSuffix, visit.Path+walSuffix)); err != nil {
		return failure(err)
	}
	return connect(ctx, visit, path, withLog, use)
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

func connect(ctx context.Context, visit filedb.Visit, path, options string, use sessionUser) error {
	db := sql.OpenDB(fileConnector(path, options))
	defer db.Close()
	explain := func(ctx context.Context, err error) error { return explain(ctx, visit.Path, err) }
	conn, err := db.Conn(ctx)
	if err != nil {
		return explain(ctx, err)
	}
	defer conn.Close()
	return use(sqlrows.Session{Querier: conn, Database: mainName, Trace: visit.Trace, Explain: explain})
}

// connector is a data source name.
type connector string

// fileConnector escapes the path, in which a bare # or ? would cut off the options.
func fileConnector(path, options string) connector {
	return connector((&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
}

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Driver().Open(string(c)) }
func (connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: addMathFunctions}
}
