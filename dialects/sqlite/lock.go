package sqlite

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// The bytes that SQLite's locking protocol uses.
const (
	pendingByte = 1 << 30
	sharedFirst = pendingByte + 2
	sharedSize  = 510
)

// sharedLock is the lock that any SQLite reader takes, but in our hands: it can be
// taken before the engine opens the file, and released while the engine is at work.
type sharedLock struct{ file *os.File }

// take fails with EAGAIN while a writer has the file to itself, or is waiting for that.
func (l sharedLock) take(timeout time.Duration) error {
	for deadline := time.Now().Add(timeout); ; time.Sleep(time.Millisecond) {
		err := l.set(syscall.F_RDLCK, pendingByte, 1)
		if err == nil {
			err = errors.Join(l.set(syscall.F_RDLCK, sharedFirst, sharedSize), l.set(syscall.F_UNLCK, pendingByte, 1))
		}
		if !errors.Is(err, syscall.EAGAIN) || !time.Now().Before(deadline) {
			return err
		}
	}
}

// release ignores failure, after which the lock still ends with the file.
func (l sharedLock) release() { _ = l.set(syscall.F_UNLCK, sharedFirst, sharedSize) }

func (l sharedLock) set(kind int16, start, length int64) error {
	// Linux has locks that the closing of another descriptor does not drop.
	const linuxOFDSetLock = 37
	command := syscall.F_SETLK
	if runtime.GOOS == "linux" {
		command = linuxOFDSetLock
	}
	err := syscall.FcntlFlock(l.file.Fd(), command, &syscall.Flock_t{Type: kind, Start: start, Len: length})
	if errors.Is(err, syscall.EACCES) {
		return syscall.EAGAIN
	}
	return err
}
