//go:build unix

package explorer_test

import (
	"os"
	"testing"
)

func TestManyDatabasesDoNotEachKeepTheirFilesOpen(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		const databases = 40
		w.addDatabases(databases)
		c := w.cached().offline()
		before := len(must(os.ReadDir("/dev/fd")))
		w.wantCurrent(c.State().Snapshot)
		if opened := len(must(os.ReadDir("/dev/fd"))) - before; opened >= databases {
			t.Errorf("%d files stay open", opened)
		}
	})
}
