package sqlite

import (
	"context"
	"database/sql"
)

// buildOptions lists what the embedded engine was compiled with.
func buildOptions() string {
	db := sql.OpenDB(connector(":memory:"))
	defer db.Close()
	var options string
	// An engine that cannot list its options is told apart by having none.
	_ = db.QueryRowContext(context.Background(), "SELECT group_concat(compile_options) FROM pragma_compile_options").Scan(&options)
	return options
}
