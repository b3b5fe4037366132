// Package disk keeps snapshots in a directory that several processes share.
//
// Files are written whole under another name and then renamed: payloads first,
// then the manifest, then the index. So a reader, which takes no lock, sees the
// old snapshot or the new one, whenever a writer dies. Processes may repeat each
// other's work but cannot corrupt it, and a damaged file is a miss.
// docs/cache.md describes the format.
package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"schematree/dialects/suspend"
)

const (
	formatDir = "v1"
	indexFile = "index"
	lockFile  = "lock"

	// lockWait bounds the wait for the writer lock, which is held for milliseconds.
	lockWait  = 5 * time.Second
	lockRetry = 2 * time.Millisecond
)

// ErrLocked means that another process did not let go of the writer lock in time.
var ErrLocked = errors.New("another schematree process holds the cache's writer lock")

// Store is one cache directory. Nothing is created in it until a lease is taken.
type Store struct {
	dir string
	now func() time.Time
	// write replaces a file atomically.
	write  func(path string, data []byte) error
	remove func(path string) error
	// writing makes this process's connections queue for the writer lock, instead of polling it.
	writing sync.Mutex
}

// NewStore returns the store in a cache directory, which need not exist.
func NewStore(cacheDir string, now func() time.Time) *Store {
	return &Store{dir: filepath.Join(cacheDir, formatDir), now: now, write: replaceFile, remove: os.RemoveAll}
}

// Dir is the directory that holds this format's files.
func (s *Store) Dir() string {
	return s.dir
}

// withWriterLock runs change on the current index, with other writers kept out.
func (s *Store) withWriterLock(ctx context.Context, change func(*index) error) error {
	if err := os.MkdirAll(s.dir, dirMode); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(s.dir, lockFile), flock.SetPermissions(fileMode))
	deadline := time.After(lockWait)
	for {
		if taken, err := s.tryLocked(lock, change); taken || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-deadline:
			return ErrLocked
		case <-time.After(lockRetry):
		}
	}
}

func (s *Store) tryLocked(lock *flock.Flock, change func(*index) error) (taken bool, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer suspend.PutOff()()
	taken, err = lock.TryLock()
	if !taken {
		if err != nil {
			err = fmt.Errorf("cannot lock the cache: %w", err)
		}
		return false, err
	}
	defer lock.Close()
	return true, change(s.readIndex())
}
