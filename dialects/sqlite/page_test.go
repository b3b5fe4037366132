package sqlite

import (
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

func TestRowsReferToAKeyByItsCollation(t *testing.T) {
	s := open(t, `CREATE TABLE loose (k TEXT COLLATE NOCASE PRIMARY KEY); CREATE TABLE exact (k TEXT PRIMARY KEY);
		CREATE TABLE to_loose (k TEXT REFERENCES loose); CREATE TABLE to_exact (k TEXT COLLATE NOCASE REFERENCES exact);
		INSERT INTO loose VALUES ('ann'); INSERT INTO exact VALUES ('ann'), ('ANN');
		INSERT INTO to_loose SELECT k FROM exact ORDER BY rowid; INSERT INTO to_exact SELECT k FROM exact`)
	dialecttest.Equal(t, "without case", s.FollowBack("loose", "to_loose", "k"), []string{"ann", "ANN"})
	dialecttest.Equal(t, "with case", s.FollowBack("exact", "to_exact", "k"), []string{"ann"})
}

func TestAPrimaryKeyWithNullsIsNotPagedBy(t *testing.T) {
	s := open(t, `CREATE TABLE t (k TEXT PRIMARY KEY);
		INSERT INTO t WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 250) SELECT iif(n % 2, n, NULL) FROM up`)
	dialecttest.Equal(t, "rows", len(s.Walk("t", "")), 250)
	dialecttest.Equal(t, "rows, sorted", len(s.Walk("t", "k")), 250)
}

func TestTextGoesOnPastANUL(t *testing.T) {
	for _, encoding := range []string{"UTF-8", "UTF-16"} {
		s := open(t, "PRAGMA encoding = '"+encoding+"'; CREATE TABLE t (v); INSERT INTO t VALUES ('é' || char(0) || 'b'), (''), (1.5)")
		dialecttest.Equal(t, encoding, s.Walk("t", ""), []string{"é\x00b", "", "1.5"})
		dialecttest.Equal(t, "empty text is no NULL", s.Preview(s.Ref(catalog.Table, "t"))[1][0].Null, false)
	}
}
