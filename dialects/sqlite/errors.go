package sqlite

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/mattn/go-sqlite3"

	"schematree/dialects"
	"schematree/dialects/internal/filedb"
)

// errIndexNotReady is SQLITE_READONLY_CANTINIT: a writer has yet to fill in the log index.
var errIndexNotReady = sqlite3.ErrReadonly.Extend(5)

// explain gives the class Failed to errors of the statement alone, and another to those of the file.
func explain(ctx context.Context, path string, err error) error {
	if ctx.Err() != nil {
		return filedb.Interrupted(ctx)
	}
	switch failure, _ := errors.AsType[sqlite3.Error](err); {
	case failure.Code == sqlite3.ErrNomem:
		return &dialects.Error{Cause: fmt.Sprintf("the query needs more than %d MiB of memory", memoryLimit), Next: "run it in sqlite3"}
	case failure.Code == sqlite3.ErrBusy, failure.Code == sqlite3.ErrLocked, failure.Code == sqlite3.ErrProtocol,
		failure.ExtendedCode == sqlite3.ErrReadonlyRecovery, failure.ExtendedCode == errIndexNotReady,
		errors.Is(err, syscall.EAGAIN):
		return &dialects.Error{Class: dialects.Busy, Cause: fmt.Sprintf("a writer has locked %q", path), Next: "try again when it has finished"}
	case failure.ExtendedCode == sqlite3.ErrReadonlyRollback:
		return &dialects.Error{
			Class: dialects.Invalid,
			Cause: fmt.Sprintf("%q holds a transaction that a crash left unfinished", path),
			Next:  "query it once with sqlite3, which rolls that back",
		}
	case failure.Code == sqlite3.ErrError, failure.Code == sqlite3.ErrTooBig, failure.ExtendedCode == sqlite3.ErrNoExtended(sqlite3.ErrReadonly):
		return &dialects.Error{Cause: err.Error()}
	default:
		version, _, _ := sqlite3.Version()
		return &dialects.Error{
			Class: dialects.Invalid,
			Cause: fmt.Sprintf("SQLite %s cannot read %q: %v", version, path, err),
			Next:  "check it with PRAGMA integrity_check in sqlite3",
		}
	}
}

// concernsOneObject reports whether an error is of the one object that was asked about, whose pages may be corrupt.
func concernsOneObject(err error) bool {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure.Code == sqlite3.ErrError || failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrTooBig
}

func isMalformedSchema(err error) bool {
	return err != nil && strings.HasPrefix(err.Error(), "malformed database schema")
}
