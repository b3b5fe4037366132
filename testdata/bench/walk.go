package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/generate"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer/rows"
	"schematree/tui/terminaltest"
)

// manyRows is two tables of ten million rows. The key of entries begins with
// a column that has one value, and ten events share each score.
var manyRows = generate.Shape{Name: "10m-rows"}

func manyRowsScripts(engine generate.Engine) []string {
	const (
		events  = "CREATE TABLE events (id BIGINT NOT NULL PRIMARY KEY, score INTEGER NOT NULL, note VARCHAR(20));"
		entries = "CREATE TABLE entries (tenant INTEGER NOT NULL, id BIGINT NOT NULL, event_id BIGINT, note VARCHAR(20), PRIMARY KEY (tenant, id)%s);"
		key     = "FOREIGN KEY (event_id) REFERENCES events (id)"
	)
	numbers, declared, last := "generate_series(1::bigint, 10000000) AS numbers (n)", ", "+key, "ANALYZE;"
	switch engine {
	case generate.Postgres:
		declared, last = "", "ALTER TABLE entries ADD "+key+"; ANALYZE;"
	case generate.MariaDB:
		numbers, last = "(SELECT seq AS n FROM seq_1_to_10000000) AS numbers", "ANALYZE TABLE events, entries;"
	case generate.SQLite:
		numbers = "(WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 10000000) SELECT n FROM numbers)"
	}
	return []string{
		events + "INSERT INTO events SELECT n, n * 7919 % 1000000, concat('event ', n, '.') FROM " + numbers + ";",
		"CREATE INDEX events_score ON events (score);",
		fmt.Sprintf(entries, declared) + "INSERT INTO entries SELECT 1, n, 9000000 + n % 1000000, concat('entry ', n, '.') FROM " + numbers + ";",
		last,
	}
}

// These show in the first page of entries, and in the event that its first row refers to.
const firstEntry, itsEvent = "entry 1.", "event 9000001."

var keyToPage = &metric{"Key to a page of rows", seconds, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		return f.median(f.repeats, func(int) (time.Duration, error) {
			elapsed, err := screen.press("p", firstEntry)
			if err == nil {
				// Leaving the table drops its rows.
				_, err = screen.pressUntil("jk", "no rows", func(text string) bool { return !strings.Contains(text, firstEntry) })
			}
			return elapsed, err
		})
	})
}}

var keyToHop = &metric{"Key to the row that a key refers to", seconds, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		if _, err := screen.press("p\tll", "enter to events"); err != nil {
			return 0, err
		}
		return f.median(f.repeats, func(int) (time.Duration, error) {
			elapsed, err := screen.press(terminaltest.Enter, itsEvent)
			if err == nil {
				_, err = screen.press(terminaltest.Backspace, firstEntry)
			}
			return elapsed, err
		})
	})
}}

// The explorer reads a page before the cursor gets there, so no key can time a later one.
// These time its packages instead, with a login for each read, as it has.
var (
	firstPage, thousandthPage                   = pageMetrics("", "events", "")
	firstSortedPage, thousandthSortedPage       = pageMetrics(", sorted by an indexed column", "events", "score")
	firstCompositePage, thousandthCompositePage = pageMetrics(", by a key of two columns", "entries", "")
)

func pageMetrics(how, table, sort string) (first, thousandth *metric) {
	// The 999th page begins after these.
	starts := map[string]string{"tenant": "1", "id": "99800", "score": "9980"}
	first = &metric{"First page" + how, seconds, func(f *fixture) (float64, error) {
		described, err := f.rowTable(table)
		if err != nil {
			return 0, err
		}
		return f.timeRead(rows.View{Table: described, Sort: sort}.First)
	}}
	thousandth = &metric{"Thousandth page" + how, seconds, func(f *fixture) (float64, error) {
		described, err := f.rowTable(table)
		if err != nil {
			return 0, err
		}
		before, err := rows.View{Table: described, Sort: sort}.First(context.Background(), func(ctx context.Context, q dialects.RowQuery) (dialects.RowPage, error) {
			for _, column := range q.Order {
				q.After = append(q.After, dialects.Value{Form: dialects.Integer, Text: starts[column.Name]})
			}
			return f.readRows(ctx, q)
		})
		if err != nil {
			return 0, err
		}
		return f.timeRead(before.Next)
	}}
	return first, thousandth
}

var hop = &metric{"A hop", seconds, func(f *fixture) (float64, error) {
	entries, errEntries := f.rowTable("entries")
	events, errEvents := f.rowTable("events")
	if err := errors.Join(errEntries, errEvents); err != nil {
		return 0, err
	}
	entries.References = []rows.Link{{Here: []string{"event_id"}}}
	page, err := rows.View{Table: entries}.First(context.Background(), f.readRows)
	if err != nil {
		return 0, err
	}
	event, err := page.Follow(page.Rows[0], entries.References[0], events)
	if err != nil {
		return 0, err
	}
	return f.timeRead(event.First)
}}

func (f *fixture) timeRead(read func(context.Context, rows.Reader) (rows.Window, error)) (float64, error) {
	return f.median(f.repeats, func(int) (time.Duration, error) {
		start := time.Now()
		window, err := read(context.Background(), f.readRows)
		if err == nil && len(window.Rows) == 0 {
			err = errors.New("it gave no rows")
		}
		return time.Since(start), err
	})
}

var dialectOf = map[generate.Engine]dialects.Dialect{
	generate.Postgres: postgres.Dialect{}, generate.MariaDB: mysql.Dialect{}, generate.SQLite: sqlite.Dialect{}, generate.DuckDB: duckdb.Dialect{},
}

func (f *fixture) openReader(ctx context.Context) (dialects.Reader, error) {
	address := f.target
	if f.db.file != "" {
		address = f.db.engine.String() + ":" + address
	}
	target, err := dialectOf[f.db.engine].Parse(address)
	if err != nil {
		return nil, err
	}
	return target.Open(ctx, dialects.Access{})
}

func (f *fixture) readRows(ctx context.Context, q dialects.RowQuery) (dialects.RowPage, error) {
	reader, err := f.openReader(ctx)
	if err != nil {
		return dialects.RowPage{}, err
	}
	defer reader.Close()
	return reader.(dialects.RowReader).Rows(ctx, q)
}

func (f *fixture) rowTable(name string) (*rows.Table, error) {
	ctx := context.Background()
	reader, err := f.openReader(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	database := databaseName
	if f.db.engine == generate.SQLite {
		database = "main"
	}
	objects, err := reader.Objects(ctx, catalog.Selection{Database: database, Name: name})
	if err != nil || len(objects) == 0 {
		return nil, errors.Join(fmt.Errorf("%s is not listed", name), err)
	}
	details, err := reader.Details(ctx, []catalog.Ref{objects[0].Ref})
	if err != nil {
		return nil, err
	}
	return &rows.Table{Details: &details[0], Traits: dialectOf[f.db.engine].Traits()}, nil
}
