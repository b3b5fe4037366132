package sqlite

import (
	"context"
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"

	"schematree/dialects"
	"schematree/dialects/filedb"
)

// errCorruptVirtualTable is an extended result code that the driver has no name for.
var errCorruptVirtualTable = sqlite3.ErrCorrupt.Extend(1)

// explain gives the class Failed to errors of the statement alone, and another to those of the file.
func explain(ctx context.Context, path string, err error) error {
	if ctx.Err() != nil {
		return filedb.Interrupted(ctx)
	}
	failure, ok := errors.AsType[sqlite3.Error](err)
	switch {
	case !ok, failure.Code == sqlite3.ErrError, failure.ExtendedCode == errCorruptVirtualTable:
		return &dialects.Error{Cause: err.Error()}
	case failure.Code == sqlite3.ErrBusy, failure.Code == sqlite3.ErrLocked, failure.Code == sqlite3.ErrProtocol:
		return &dialects.Error{Class: dialects.Busy, Cause: fmt.Sprintf("a writer has locked %q", path), Next: "try again when it has finished"}
	case failure.ExtendedCode == sqlite3.ErrReadonlyRollback:
		return &dialects.Error{
			Class: dialects.Invalid,
			Cause: fmt.Sprintf("%q holds a transaction that a crash left unfinished", path),
			Next:  "query it once with sqlite3, which rolls that back",
		}
	default:
		version, _, _ := sqlite3.Version()
		return &dialects.Error{
			Class: dialects.Invalid,
			Cause: fmt.Sprintf("SQLite %s cannot read %q: %v", version, path, err),
			Next:  "check it with PRAGMA integrity_check in sqlite3",
		}
	}
}

func changing(visit filedb.Visit) error {
	return &dialects.Error{Class: dialects.Busy, Cause: fmt.Sprintf("%q keeps changing while it is read", visit.Path), Next: "try again when its writer has finished"}
}
