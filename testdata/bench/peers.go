package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects/dialecttest/generate"
	"schematree/dialects/dialecttest/servers"
	"schematree/tui/terminaltest"
)

// peerCommand times a program whose output goes nowhere.
func (f *fixture) peerCommand(program string, args ...string) (float64, error) {
	return f.median(f.repeats, func(int) (time.Duration, error) {
		ctx, cancel := context.WithTimeout(context.Background(), f.limit)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Env = f.environment("")
		done, err := finish(cmd, false)
		switch {
		case err != nil && ctx.Err() != nil:
			return 0, over(f.limit)
		case err != nil && strings.Contains(err.Error(), "max_locks_per_transaction"):
			return 0, noFigure("runs out of locks")
		}
		return done.elapsed, err
	})
}

func over(limit time.Duration) error {
	return noFigure(fmt.Sprintf("over %g s", limit.Seconds()))
}

var pgDump = &metric{"pg_dump -s", seconds, func(f *fixture) (float64, error) {
	program, err := servers.FindPostgres("pg_dump")
	if err != nil {
		return 0, err
	}
	return f.peerCommand(program, "--schema-only", f.target)
}}

var mariaDBDump = &metric{"mariadb-dump --no-data", seconds, func(f *fixture) (float64, error) {
	program, err := servers.FindMySQL("mariadb-dump", "mysqldump")
	if err != nil {
		return 0, err
	}
	return f.peerCommand(program, "--no-defaults", "--no-data", "-h", servers.Host, "-P", strconv.Itoa(f.db.port), "-u", servers.MySQLRoot, databaseName)
}}

// These print the objects, columns, keys and indexes of a file.
const (
	sqliteRows = `SELECT * FROM sqlite_schema;
		SELECT s.name, c.* FROM sqlite_schema s, pragma_table_xinfo(s.name) c WHERE s.type IN ('table', 'view');
		SELECT s.name, k.* FROM sqlite_schema s, pragma_foreign_key_list(s.name) k WHERE s.type = 'table';
		SELECT s.name, i.*, c.* FROM sqlite_schema s, pragma_index_list(s.name) i, pragma_index_xinfo(i.name) c WHERE s.type = 'table'`
	duckDBRows = `SELECT schema_name, table_name, comment, estimated_size, sql FROM duckdb_tables();
		SELECT schema_name, view_name, comment, sql FROM duckdb_views() WHERE NOT internal;
		SELECT table_name, column_name, data_type, is_nullable, column_default, comment FROM duckdb_columns() WHERE NOT internal;
		SELECT table_name, constraint_name, constraint_text, constraint_column_names FROM duckdb_constraints() WHERE constraint_type <> 'NOT NULL';
		SELECT table_name, index_name, sql FROM duckdb_indexes()`
)

var engineShell = &metric{"the engine's shell", seconds, func(f *fixture) (float64, error) {
	if f.db.engine == generate.DuckDB {
		return f.shell("duckdb", duckDBRows)
	}
	return f.shell("sqlite3", sqliteRows)
}}

var duckDBNames = &metric{"its shell listing the names", seconds, func(f *fixture) (float64, error) {
	return f.shell("duckdb", "SHOW TABLES")
}}

func (f *fixture) shell(name, query string) (float64, error) {
	program, err := findPeer(name)
	if err != nil {
		return 0, err
	}
	return f.peerCommand(program, "-readonly", "-list", f.target, query)
}

const searchQuery = `SELECT n.nspname, c.relname, a.attname
	FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE a.attnum > 0 AND NOT a.attisdropped AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND a.attname ILIKE '%%%s%%'`

// searchSQL is timed on a connection that is already open.
var searchSQL = &metric{"SQL that searches all columns", seconds, func(f *fixture) (float64, error) {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, f.target)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	return f.median(f.repeats, func(i int) (time.Duration, error) {
		start := time.Now()
		results, err := conn.Exec(ctx, fmt.Sprintf(searchQuery, f.table(i).Word)).ReadAll()
		if err == nil && len(results[0].Rows) == 0 {
			err = errors.New("it found nothing")
		}
		return time.Since(start), err
	})
}}

// screenShare divides the limit for a peer that only has to show a screen.
const screenShare = 8

// rainfrog starts the peer explorer, and waits for table names.
func (f *fixture) rainfrog() (*screen, error) {
	program, err := findPeer("rainfrog")
	if err != nil {
		return nil, err
	}
	if f.db.tooSlow != nil {
		return nil, f.db.tooSlow
	}
	// Without a password in the URL it asks for one. The server ignores it.
	cmd := exec.Command(program, "--url", strings.Replace(f.target, "@", ":unused@", 1))
	cmd.Env = f.environment("")
	screen, err := f.launch(cmd, f.limit/screenShare)
	if errors.Is(err, terminaltest.ErrTimeout) {
		f.db.tooSlow = over(f.limit / screenShare)
		return nil, f.db.tooSlow
	}
	return screen, err
}

var rainfrogLaunch = &metric{"rainfrog", seconds, func(f *fixture) (float64, error) {
	return f.launches(f.rainfrog)
}}

var rainfrogColumns = &metric{"rainfrog", seconds, func(f *fixture) (float64, error) {
	// Its list of schemas squeezes out the menu that leads to columns.
	if f.db.catalog.Schemas > screenHeight {
		return 0, noFigure("not timed: too many schemas")
	}
	return f.median(f.repeats, func(int) (time.Duration, error) {
		// Showing columns takes the focus from its list, so each sample starts afresh.
		screen, err := f.rainfrog()
		if err != nil {
			return 0, err
		}
		defer screen.Close()
		// It starts in the list of schemas, if there are several.
		if f.db.catalog.Schemas > 1 {
			if _, err := screen.press(terminaltest.Enter, "[<enter>] rows"); err != nil {
				return 0, err
			}
		}
		// It lists columns in no fixed order, so the sign of them is their heading.
		return screen.press("1", "table_catalog")
	})
}}

var rainfrogRows = &metric{"rainfrog", seconds, func(f *fixture) (float64, error) {
	return f.median(f.repeats, func(int) (time.Duration, error) {
		screen, err := f.rainfrog()
		if err != nil {
			return 0, err
		}
		defer screen.Close()
		return screen.press(terminaltest.Enter, firstEntry)
	})
}}

var rainfrogMemory = &metric{"rainfrog, names only", size, func(f *fixture) (float64, error) {
	screen, err := f.rainfrog()
	if err != nil {
		return 0, err
	}
	defer screen.Close()
	return peakMemory(screen.Process())
}}

func findPeer(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", noFigure("missing")
	}
	return path, nil
}
