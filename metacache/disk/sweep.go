package disk

import (
	"cmp"
	"path/filepath"
	"strings"
)

// sweep removes the connection's files that neither the committed manifest, its
// history nor a live reader needs. It runs under the writer lock and the lease,
// so no file that it sees is on its way to a commit. What it fails to remove
// waits for the next sweep.
func (s *Slot) sweep(name string, committed *manifest) {
	needed := map[string]bool{name: true, checksFile: true, viewFile: true}
	need := func(files []string) {
		for _, file := range files {
			needed[file] = true
		}
	}
	need(payloadFiles(&committed.Snapshot))
	for _, version := range committed.History {
		needed[version.Manifest] = true
		need(version.Payloads)
	}

	for _, old := range filesIn(s.dir, manifestSuffix) {
		if !needed[old] && !s.store.removeUnlessPinned(filepath.Join(s.dir, old)) {
			needed[old] = true
			if pinned, err := readManifest(s.dir, old, s.id); err == nil {
				need(payloadFiles(&pinned.Snapshot))
			}
		}
	}
	_ = s.store.removeFiles(s.dir, func(file string) bool { return !needed[file] })
	_ = s.store.removeFiles(s.store.dir, func(file string) bool { return strings.HasPrefix(file, "."+indexFile) })
}

func (s *Store) removeUnlessPinned(manifestPath string) bool {
	lock := existingFileLock(manifestPath)
	defer lock.Close()
	free, _ := lock.TryLock()
	return free && s.remove(manifestPath) == nil
}

// removeFiles removes the chosen files of dir, but never a lease.
func (s *Store) removeFiles(dir string, chosen func(name string) bool) error {
	var failure error
	for _, name := range filesIn(dir, "") {
		if chosen(name) && !strings.HasSuffix(name, leaseSuffix) {
			err := s.remove(filepath.Join(dir, name))
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}
