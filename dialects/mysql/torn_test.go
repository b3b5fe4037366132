package mysql

import (
	"sync"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

// A scan is one round trip, so the conformance suite cannot get inside it. Here
// its queries go one by one, with a change before each and its undoing after.
func TestAScanTornByAnUndoneChangeDoesNotHaveTheUnchangedMarker(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	db := databaseAs(t, server, servers.MySQLRoot, server.NewDatabase(t, `CREATE TABLE p (n INT PRIMARY KEY);
		CREATE TABLE t (n INT, m INT, KEY (n), CONSTRAINT c CHECK (n > 0), CONSTRAINT k FOREIGN KEY (n) REFERENCES p (n) ON DELETE CASCADE);
		CREATE VIEW v AS SELECT n FROM t`))
	afterQuery := func() {}
	opened, err := db.Target.Open(t.Context(), dialects.Access{Trace: func(dialects.Statement) { afterQuery() }})
	must(t, err)
	defer opened.Close()
	r := opened.(*reader)
	r.batchSize = 2
	scan := func() map[catalog.Ref]catalog.Description {
		objects, _, err := r.describe(t.Context(), scope{database: r.current, relations: true})
		must(t, err)
		byRef := map[catalog.Ref]catalog.Description{}
		for _, object := range objects {
			byRef[object.Object.Ref] = *object
		}
		return byRef
	}
	unchanged, tears := scan(), 0
	for _, change := range []dialecttest.Change{
		{Do: "ALTER TABLE t ADD extra INT, ADD KEY i (extra)", Undo: "ALTER TABLE t DROP KEY i, DROP extra"},
		{Do: "ALTER TABLE t DROP FOREIGN KEY k", Undo: "ALTER TABLE t ADD CONSTRAINT k FOREIGN KEY (n) REFERENCES p (n) ON DELETE CASCADE"},
		{Do: "RENAME TABLE t TO away", Undo: "RENAME TABLE away TO t"},
		{Do: "RENAME TABLE t TO swap, v TO t, swap TO v", Undo: "RENAME TABLE t TO swap, v TO t, swap TO v"},
		{Do: "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @a = 1", Undo: "DROP TRIGGER g"},
	} {
		for moment, began := 1, true; began; moment++ {
			queries, undo := 0, sync.OnceFunc(func() { must(t, db.Exec(change.Undo)) })
			afterQuery = func() {
				queries++
				switch queries {
				case moment:
					must(t, db.Exec(change.Do))
				case moment + 1:
					undo()
				}
			}
			during := scan()
			afterQuery, began = func() {}, queries >= moment
			if began {
				undo()
			}
			for ref, object := range during {
				if object.Object.Marker == unchanged[ref].Object.Marker {
					dialecttest.Equal(t, change.Do, object, unchanged[ref], ignoreEstimates)
				} else {
					tears++
				}
			}
		}
		dialecttest.Equal(t, "objects afterwards", scan(), unchanged, ignoreEstimates)
	}
	if tears == 0 {
		t.Error("no scan was torn")
	}
}
