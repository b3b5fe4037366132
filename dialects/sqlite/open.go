package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"schematree/dialects"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/internal/sqlrows"
	"schematree/dialects/suspend"
)

const (
	walSuffix      = "-wal"
	walIndexSuffix = "-shm"
	// formatOffset is where the header holds walFormat if the file is in WAL mode.
	formatOffset = 19
	walFormat    = 2
	// lockBudget is the longest that one step holds a lock. A slower one does without.
	lockBudget = 1500 * time.Millisecond
	// commitWait is how long a read that is under way waits for a commit, before it starts again.
	commitWait = 50 * time.Millisecond
)

// access is a way of opening a file, as the options of its URI. Even read-only, SQLite
// creates a missing log or log index for a file in WAL mode. None of these ways does.
type access string

const (
	// withJournal is for rollback mode. The lock is ours, and without its own the engine refuses WAL mode.
	withJournal access = "mode=ro&nolock=1"
	// withSharedLog reads as any other connection to a file in WAL mode does.
	withSharedLog access = "mode=ro&readonly_shm=1&_busy_timeout=0"
	// withPrivateLog takes no lock, and indexes the log in memory.
	withPrivateLog access = "mode=ro&vfs=" + vfsName + "&_locking_mode=EXCLUSIVE&_busy_timeout=0"
	// withoutLog takes no lock, and reads the main file alone.
	withoutLog access = "mode=ro&immutable=1"
)

// session reads a file in steps, between which writers get their turn.
type session struct {
	sqlrows.Session
	attempt filedb.Attempt
	lock    sharedLock
	access  access
	// db is nil until the first step connects.
	db *sql.DB
	// schema is the engine's name for the file: mainName, or damagedName.
	schema string
}

func withSession(ctx context.Context, attempt filedb.Attempt, use func(context.Context, *session) error) error {
	return suspend.Restart(ctx, func(ctx context.Context) error {
		s := &session{attempt: attempt}
		s.Session = sqlrows.Session{Database: mainName, Trace: attempt.Trace, Explain: func(ctx context.Context, err error) error {
			return explain(ctx, attempt.Path, err)
		}}
		err := s.open()
		if err != nil {
			err = s.Explain(ctx, err)
		} else {
			err = use(ctx, s)
		}
		s.disconnect()
		s.lock.file.Close()
		// The file may have been removed, or turned to WAL mode, between two steps.
		if dialects.ClassOf(err) == dialects.Invalid && attempt.Changed() {
			return attempt.ChangedError()
		}
		return err
	})
}

// open chooses the way of access under the lock. Otherwise: we see a log, the application closes and
// removes it, and the engine makes a new one that is ours. Removing a log takes an exclusive lock.
func (s *session) open() (err error) {
	if s.lock.file, err = os.Open(s.attempt.Path); err != nil {
		return err
	}
	var timeout time.Duration
	if s.attempt.IsRetry {
		timeout = commitWait
	}
	lockErr := s.lock.take(timeout)
	header := make([]byte, formatOffset+1)
	_, err = s.lock.file.ReadAt(header, 0)
	if lockErr == nil && header[formatOffset] == walFormat {
		// An application that opens the file for each write would tear every read that has no log.
		// So a retry waits for its next log, which our lock keeps it from removing.
		for deadline := time.Now().Add(timeout); time.Now().Before(deadline) && !exists(s.attempt.Path+walIndexSuffix); {
			time.Sleep(time.Millisecond)
		}
	}
	switch hasLog := exists(s.attempt.Path + walSuffix); {
	case errors.Is(err, io.EOF):
		s.access = withoutLog
	case err != nil:
		return err
	case hasLog && lockErr == nil && exists(s.attempt.Path+walIndexSuffix):
		s.access = withSharedLog
	case hasLog:
		// This is a backup, or its application is in exclusive locking mode.
		s.access = withPrivateLog
	case header[formatOffset] == walFormat && !errors.Is(lockErr, syscall.EAGAIN):
		s.access = withoutLog
	case lockErr != nil:
		return lockErr
	default:
		s.access = withJournal
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// step runs read, perhaps twice, on one state of the file. It holds up commits for commitBudget at most.
func (s *session) step(ctx context.Context, commitBudget time.Duration, read func(context.Context) error) error {
	run := func(ctx context.Context) error {
		if err := s.connect(ctx); err != nil {
			return err
		}
		return read(ctx)
	}
	switch s.access {
	case withJournal:
		if err := s.lock.take(commitWait); err != nil {
			return s.Explain(ctx, err)
		}
		defer s.lock.release()
		return s.attempt.LockedFor(ctx, commitBudget, s.lock.release, run)
	case withSharedLog:
		return s.stepInLog(ctx, run)
	default:
		s.lock.release()
		return s.attempt.Unlocked(ctx, run)
	}
}

// stepInLog lets commits go on. But a checkpoint that empties the log waits for
// every reader, and commits wait for it, so a slow step starts again without locks.
func (s *session) stepInLog(ctx context.Context, run func(context.Context) error) error {
	// Connecting is a transaction of its own, which cannot be interrupted.
	if err := s.connect(ctx); err != nil {
		return err
	}
	brief, cancel := context.WithTimeout(ctx, lockBudget)
	defer cancel()
	if err := run(brief); err == nil || brief.Err() == nil || ctx.Err() != nil {
		return err
	}
	s.disconnect()
	s.lock.release()
	s.access = withPrivateLog
	err := s.attempt.Unlocked(ctx, run)
	if busy, ok := errors.AsType[*dialects.Error](err); ok && busy.Class == dialects.Busy {
		// A retry would lock the log again before the checkpoint has had its turn.
		return &dialects.Error{Class: dialects.TimedOut, Cause: busy.Cause, Next: busy.Next}
	}
	return err
}
