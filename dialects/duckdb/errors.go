package duckdb

import (
	"context"
	"fmt"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"schematree/dialects"
	"schematree/dialects/internal/filedb"
)

// explain keeps a message's first line. The rest is suggestions and an echo of our statement.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return filedb.Interrupted(ctx)
	}
	if strings.HasPrefix(err.Error(), "Out of Memory Error") {
		return &dialects.Error{Cause: fmt.Sprintf("the query needs more than %d MiB of memory", memoryLimit), Next: "run it in the duckdb shell"}
	}
	return &dialects.Error{Cause: firstLine(err)}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimRight(line, ".! ")
}

// explainOpen classes a failure to attach. The engine gives them all one code, which leaves the text.
func explainOpen(ctx context.Context, path string, err error) error {
	switch text := err.Error(); {
	case ctx.Err() != nil:
		return filedb.Interrupted(ctx)
	case strings.Contains(text, "Could not set lock on file"):
		return &dialects.Error{
			Class: dialects.Busy,
			Cause: fmt.Sprintf("%s has %q open for writing", holder(text), path),
			Next:  "try again when it has closed the file",
		}
	case strings.Contains(text, "Cannot open encrypted database"):
		return &dialects.Error{
			Class: dialects.Invalid,
			Cause: fmt.Sprintf("%q is encrypted, and schematree takes no key", path),
			Next:  "attach it and a new file in the duckdb shell, run COPY FROM DATABASE encrypted TO new (SCHEMA), and open the new file",
		}
	default:
		return &dialects.Error{
			Class: dialects.Invalid,
			Cause: fmt.Sprintf("the built-in DuckDB %s cannot read %q: %s", mapping.LibraryVersion(), path, firstLine(err)),
			Next:  "upgrade schematree if a newer DuckDB wrote the file, or else check it with the duckdb shell",
		}
	}
}

// holder finds "/usr/bin/python3 (PID 123)" in the engine's message.
func holder(message string) string {
	_, rest, found := strings.Cut(message, "Conflicting lock is held in ")
	if !found {
		return "another program"
	}
	who, _, _ := strings.Cut(rest, ". ")
	who, _, _ = strings.Cut(who, " by user ")
	return who
}
