package postgres_test

import (
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

func TestSizesSumIndexesToastAndPartitionsOfWhatWasAnalysed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `
		CREATE TABLE t (id int PRIMARY KEY, body text);
		ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
		INSERT INTO t SELECT n, repeat('x', 5000) FROM generate_series(1, 300) n;
		CREATE TABLE never (id int PRIMARY KEY) WITH (autovacuum_enabled = off);
		CREATE TABLE heir () INHERITS (never);
		INSERT INTO heir VALUES (1);
		CREATE TABLE p (n int) PARTITION BY RANGE (n);
		CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10);
		CREATE TABLE p2 PARTITION OF p DEFAULT PARTITION BY RANGE (n);
		CREATE TABLE p21 PARTITION OF p2 DEFAULT;
		INSERT INTO p SELECT generate_series(1, 30)`, "VACUUM ANALYZE t, heir, p1, p21")
	s := db.open()
	sizes := s.Sizes()
	const page = 8192
	size := func(name string, rows, bytes int64) catalog.Size {
		return catalog.Size{Ref: s.Ref(catalog.Table, name), Rows: rows, Bytes: bytes}
	}
	whole := sizes[len(sizes)-1].Bytes
	dialecttest.Equal(t, "sizes", sizes, []catalog.Size{
		size("heir", 1, page), size("p", 30, 2*page), size("p1", 9, page), size("p2", 21, page), size("p21", 21, page), size("t", 300, whole),
	})
	if whole < 300*5000 || whole > 2*300*5000 {
		t.Errorf("300 values of 5,000 bytes take %d", whole)
	}
}
