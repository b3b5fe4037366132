package mysql

import (
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

func TestSizesHoldDataAndIndexesAndCostNothingAfterACheck(t *testing.T) {
	t.Parallel()
	s := open(t, "CREATE TABLE t (id int PRIMARY KEY, n int, KEY (n))", "CREATE VIEW v AS SELECT 1",
		"INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)", "ANALYZE TABLE t")
	const page = 16384
	want := []catalog.Size{{Ref: s.Ref(catalog.Table, "t"), Rows: 3, Bytes: 2 * page}}
	dialecttest.Equal(t, "sizes", s.Sizes(), want)
	s.ReadMarkers(catalog.DatabaseVersion{})
	s.Statements()
	dialecttest.Equal(t, "sizes after a check", s.Sizes(), want)
	dialecttest.Equal(t, "statements", len(s.Statements()), 0)
}
