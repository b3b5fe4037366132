package postgres_test

import (
	"testing"

	"schematree/dialects/dialecttest"
)

func TestAFilteredPreviewLeavesNoValueInAPooledSession(t *testing.T) {
	t.Parallel()
	db, next := newDatabase(t, "CREATE EXTENSION citext; CREATE TABLE t (email citext PRIMARY KEY); INSERT INTO t VALUES ('Ann@x'), ('bob@x')").pooled()
	dialecttest.Equal(t, "rows", db.open().Walk("t", "", "email like ann%"), []string{"Ann@x"})
	dialecttest.Equal(t, "what the next client sees", next("SELECT current_setting('schematree.value_1', true)"), "")
}

func TestPagesSkipNoRowOfHeirsThatTheCacheDoesNotKnow(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child () INHERITS (parent);
		INSERT INTO child SELECT n % 3 FROM generate_series(1, 450) n`)
	dialecttest.Equal(t, "rows", len(db.open().Walk("parent", "")), 450)
}
