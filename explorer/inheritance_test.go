package explorer_test

import (
	"os"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

func TestInheritingTablesAreFoundByDecodingTheirPageAlone(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		child := fake.Object(w.addTables(2000)[1000], "id")
		child.Details.Inherits = []catalog.Relation{orders.Relation()}
		w.Put(child)
		snapshot := w.cached().offline().State().Snapshot
		want(t, "of orders", must(snapshot.InheritedBy(orders)), []catalog.Ref{child.Object.Ref})
		want(t, "of customers", must(snapshot.InheritedBy(customers)), nil)
		want(t, "pages decoded", snapshot.DetailDecodes(), 1)
	})
}

func TestInheritingTablesAreFoundInACacheOfTheFirstRelease(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		must(0, os.CopyFS(w.dir, os.DirFS("../testdata/cache")))
		snapshot, child := w.offline().State().Snapshot, everyField()
		parent := child.Details.Inherits[0].As(catalog.Table)
		want(t, "tables", must(snapshot.InheritedBy(parent)), []catalog.Ref{child.Object.Ref})
		decoded := snapshot.DetailDecodes()
		want(t, "of another", must(snapshot.InheritedBy(child.Object.Ref)), nil)
		want(t, "pages decoded again", snapshot.DetailDecodes()-decoded, 0)
	})
}
