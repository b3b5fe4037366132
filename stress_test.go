//go:build unix

package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// isLongStress is set by `make stress`.
var isLongStress = os.Getenv("SCHEMATREE_STRESS") == "long"

func shortOrLong(short, long int) int {
	if isLongStress {
		return long
	}
	return short
}

// flippingDatabase is a database file that flips between versions of a schema. They differ
// in every table, so any mixture of two is unlike each.
type flippingDatabase struct {
	t     *testing.T
	dir   string
	file  string
	files [][]byte
	dumps []string
}

func newFlippingDatabase(t *testing.T) *flippingDatabase {
	const versions, tables = 3, 150
	a := &flippingDatabase{t: t, dir: t.TempDir()}
	a.file = filepath.Join(a.dir, "shop.db")
	for version := range versions {
		var script strings.Builder
		for i := range tables + version {
			fmt.Fprintf(&script, "CREATE TABLE t%d (id INT PRIMARY KEY, v%d INT REFERENCES t%d);", i, version, version)
		}
		path := filepath.Join(t.TempDir(), "version.db")
		db, err := sql.Open("sqlite3", path)
		a.check(err)
		_, err = db.Exec("BEGIN;" + script.String() + "COMMIT")
		a.check(errors.Join(err, db.Close()))
		content, err := os.ReadFile(path)
		a.check(err)
		a.files = append(a.files, content)
		a.become(version)
		a.dumps = append(a.dumps, a.mustRun("dump", a.file))
	}
	return a
}

func (a *flippingDatabase) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *flippingDatabase) become(version int) {
	a.check(errors.Join(os.WriteFile(a.file+".new", a.files[version], 0o600), os.Rename(a.file+".new", a.file)))
}

func (a *flippingDatabase) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(a.t.Context(), "schematree", args...)
	command.Env = privateEnv(a.dir)
	return command
}

func (a *flippingDatabase) run(args ...string) (string, error) {
	var stderr bytes.Buffer
	command := a.command(args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%v: %w: %s", args, err, &stderr)
	}
	return string(stdout), err
}

func (a *flippingDatabase) mustRun(args ...string) string {
	a.t.Helper()
	stdout, err := a.run(args...)
	a.check(err)
	return stdout
}

// cachedVersion is the version that the cache holds, or -1 if it is torn.
func (a *flippingDatabase) cachedVersion() int {
	a.t.Helper()
	return slices.Index(a.dumps, a.mustRun("dump", "--offline", a.file))
}

// These kills land at random in the real binary. Those of metacache/disk are forced at each step of a commit.
func TestStressAKillLeavesTheOldSnapshotOrTheNew(t *testing.T) {
	a, random := newFlippingDatabase(t), rand.New(rand.NewPCG(1, 1))
	a.become(0)
	began := time.Now()
	a.mustRun("refresh", a.file)
	lifetime := time.Since(began)

	cached, kills, afterCommit := 0, 0, 0
	for kills < shortOrLong(25, 1000) {
		next := (cached + 1) % len(a.files)
		a.become(next)
		refresh := a.command("refresh", a.file, fmt.Sprint("--full=", random.IntN(2) == 0))
		a.check(refresh.Start())
		// The writes come last, so the kills aim at the second half of a run, and follow its length.
		time.Sleep(time.Duration((0.5 + random.Float64()/2) * float64(lifetime)))
		_ = refresh.Process.Kill() // It may have finished.
		_ = refresh.Wait()
		wasKilled := !refresh.ProcessState.Exited()

		got := a.cachedVersion()
		if got != next && (got != cached || !wasKilled) {
			t.Fatalf("after %d kills (%v) the cache holds version %d, between %d and %d", kills, refresh.ProcessState, got, cached, next)
		}
		cached = got
		if !wasKilled {
			lifetime -= lifetime / 10
			continue
		}
		lifetime += lifetime / 50
		kills++
		if got == next {
			afterCommit++
		}
	}
	t.Logf("%d kills, %d of them after the commit", kills, afterCommit)
}

func TestStressManyProcessesNeverReadATornSchema(t *testing.T) {
	a := newFlippingDatabase(t)
	commands := [][]string{
		{"refresh", a.file}, {"refresh", "--full", a.file},
		{"dump", a.file}, {"dump", a.file}, {"dump", "--offline", a.file}, {"dump", "--offline", a.file},
		{"cache", "clear", "--yes"},
	}
	var workers sync.WaitGroup
	var flipping sync.Mutex
	for worker := range shortOrLong(4, 16) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(2, uint64(worker)))
			for range shortOrLong(10, 200) {
				if random.IntN(4) == 0 {
					flipping.Lock()
					a.become(random.IntN(len(a.files)))
					flipping.Unlock()
				}
				args := commands[random.IntN(len(commands))]
				switch stdout, err := a.run(args...); {
				case err != nil && slices.Contains(args, "--offline") && isMiss(err):
				case err != nil:
					t.Error(err)
				case args[0] == "dump" && !slices.Contains(a.dumps, stdout):
					t.Errorf("%v gave a torn schema", args)
				}
			}
		})
	}
	workers.Wait()
	a.become(1)
	a.mustRun("refresh", a.file)
	if a.cachedVersion() != 1 {
		t.Error("the cache did not settle")
	}
}

// isMiss reports whether an offline read said that a clear had left it nothing, or only a checkpoint.
func isMiss(err error) bool {
	const partial = 3
	exit, _ := errors.AsType[*exec.ExitError](err)
	return strings.Contains(err.Error(), "nothing is cached") || exit != nil && exit.ExitCode() == partial
}

func TestStressASuspendedWriterCannotOverwriteItsSuccessor(t *testing.T) {
	a := newFlippingDatabase(t)
	a.become(0)
	sleeper, lease := a.suspendHoldingLease()
	if !isLongStress {
		a.check(os.Chtimes(lease, time.Time{}, time.Now().Add(-time.Minute)))
	}
	a.become(1)
	began := time.Now()
	a.mustRun("refresh", a.file)
	t.Logf("the successor waited %v", time.Since(began))

	// With the file gone, the sleeper has nothing but what it read before.
	a.check(errors.Join(os.Remove(a.file), sleeper.Process.Signal(syscall.SIGCONT)))
	_ = sleeper.Wait() // It may or may not have needed the file.
	if got := a.cachedVersion(); got != 1 {
		t.Errorf("the cache holds version %d", got)
	}
}

// suspendHoldingLease stops a refresh while it has the lease but not the writer lock.
func (a *flippingDatabase) suspendHoldingLease() (refresh *exec.Cmd, lease string) {
	root := filepath.Join(a.dir, "cache", "v1")
	leases := func() []string {
		found, _ := filepath.Glob(filepath.Join(root, "*", "*.lease"))
		return found
	}
	for {
		refresh = a.command("refresh", "--full", a.file)
		a.check(refresh.Start())
		// It runs in steps of a millisecond, and is looked at while it stands still.
		for status := syscall.WaitStatus(0); ; time.Sleep(time.Millisecond) {
			a.check(refresh.Process.Signal(syscall.SIGSTOP))
			_, err := syscall.Wait4(refresh.Process.Pid, &status, syscall.WUNTRACED, nil)
			a.check(err)
			if !status.Stopped() {
				break
			}
			lock := flock.New(filepath.Join(root, "lock"))
			isFree, err := lock.TryLock()
			a.check(errors.Join(err, lock.Close()))
			if isFree && len(leases()) > 0 {
				return refresh, leases()[0]
			}
			a.check(refresh.Process.Signal(syscall.SIGCONT))
		}
	}
}
