package mysql

import (
	"slices"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func TestAPreviewPagesThroughZeroDatesAndAnHourThatComesTwice(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.MySQLOptions{}.Start)
	// Clocks go back from +02:00 to +01:00 at 2026-10-25 01:00 UTC.
	s := dialecttest.Open(t, databaseAs(t, server, servers.MySQLRoot, server.NewDatabase(t, digits, `
		INSERT INTO mysql.time_zone VALUES (9999, 'N'); INSERT INTO mysql.time_zone_name VALUES ('autumn', 9999);
		INSERT INTO mysql.time_zone_transition_type VALUES (9999, 0, 7200, 1, 'S'), (9999, 1, 3600, 0, 'W');
		INSERT INTO mysql.time_zone_transition VALUES (9999, 86400, 0), (9999, 1792890000, 1);
		SET sql_mode = '', time_zone = '+00:00'; CREATE TABLE t (at TIMESTAMP NULL, day DATE, id INT AUTO_INCREMENT PRIMARY KEY);
		INSERT INTO t (at, day) SELECT '0000-00-00', '0000-00-00' FROM digits;
		INSERT INTO t (at, day) SELECT '2026-10-25 00:40', '2026-00-00' FROM digits;
		INSERT INTO t (at, day) SELECT '2026-10-25 01:20', '2026-10-25' FROM digits;
		SET GLOBAL time_zone = 'autumn'`)))
	want := []string{"0000-00-00 00:00:00", "2026-10-25 02:40:00", "2026-10-25 02:20:00"}
	for _, column := range []string{"at", "day"} {
		got := s.Walk("t", column)
		dialecttest.Equal(t, "rows by "+column, len(got), 600)
		dialecttest.Equal(t, "order by "+column, slices.Compact(got), want)
	}
	for _, shown := range want {
		dialecttest.Equal(t, "rows at "+shown, len(s.Walk("t", "", "at = "+shown)), 200)
		dialecttest.Equal(t, "rows not at "+shown, len(s.Walk("t", "", "at != "+shown)), 400)
	}
}

func TestAPreviewFiltersByAViewsLiteralsInAnotherCollation(t *testing.T) {
	t.Parallel()
	s := open(t, digits, "SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci; CREATE VIEW v AS SELECT IF(id = 1, 'one', 'more') AS n FROM digits")
	view := s.Describe(s.Ref(catalog.View, "v")).Details
	for _, operator := range []dialects.Operator{dialects.Equal, dialects.Like} {
		q := previewQuery(view.Ref, view.Columns, true)
		q.Where[0].Operator, q.Where[0].Value.Text = operator, "ONE"
		page, err := s.Reader.(dialects.RowReader).Rows(t.Context(), q)
		must(t, err)
		dialecttest.Equal(t, string(operator), page.Rows, []dialects.Row{{Cells: []dialects.Cell{{Text: "one"}}}})
	}
}
