package sqlite

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/psanford/sqlite3vfs"
)

// readOnlyVFS is the engine's view of the disk when it reads a log without the shared index. It does
// that in exclusive locking mode alone, and on closing would take the log for its own and remove it.
// Here every lock is granted and none is taken, and nothing can be created, written or removed.
type readOnlyVFS struct{}

const vfsName = "schematree"

var registerVFS = sync.OnceValue(func() error { return sqlite3vfs.RegisterVFS(vfsName, readOnlyVFS{}) })

// Open leaves a failure to the file's first use: after a failed Open the library closes some other file.
func (readOnlyVFS) Open(name string, _ sqlite3vfs.OpenFlag) (sqlite3vfs.File, sqlite3vfs.OpenFlag, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		// The writer has just closed, and removed a log that it had emptied.
		file, _ = os.Open(os.DevNull)
	}
	return readOnlyFile{file}, sqlite3vfs.OpenReadOnly, nil
}

func (readOnlyVFS) Access(name string, _ sqlite3vfs.AccessFlag) (bool, error) {
	return exists(name), nil
}
func (readOnlyVFS) Delete(string, bool) error       { return sqlite3vfs.ReadOnlyError }
func (readOnlyVFS) FullPathname(name string) string { return name }

type readOnlyFile struct{ *os.File }

func (f readOnlyFile) FileSize() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, sqlite3vfs.IOError
	}
	return info.Size(), nil
}

func (readOnlyFile) Sync(sqlite3vfs.SyncType) error                         { return sqlite3vfs.ReadOnlyError }
func (readOnlyFile) Lock(sqlite3vfs.LockType) error                         { return nil }
func (readOnlyFile) Unlock(sqlite3vfs.LockType) error                       { return nil }
func (readOnlyFile) CheckReservedLock() (bool, error)                       { return true, nil }
func (readOnlyFile) SectorSize() int64                                      { return 0 }
func (readOnlyFile) DeviceCharacteristics() sqlite3vfs.DeviceCharacteristic { return 0 }
