//go:build !sqlite_vtable

package sqlite

import "github.com/mattn/go-sqlite3"

// addSeries adds nothing, as the driver was built without virtual tables in Go.
func addSeries(*sqlite3.SQLiteConn) error { return nil }

const hasSeries = false
