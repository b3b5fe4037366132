//go:build unix

package disk

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/renameio/v2"

	"schematree/metacache"
)

const (
	killDirVariable  = "SCHEMATREE_TEST_KILL_DIR"
	killStepVariable = "SCHEMATREE_TEST_KILL_STEP"

	commitPoint = "index renamed"
)

// commitSteps are the states that a writer passes through on disk, in order.
func commitSteps() []string {
	write := func(file string) []string {
		return []string{file + " half written", file + " written", file + " renamed"}
	}
	return slices.Concat(
		write("fence"), []string{"lease taken"},
		write("payload"), write("payload"), write("payload"), write("manifest"), write("index"),
		[]string{"manifest swept", "payload swept", "payload swept", "lease held"},
	)
}

func TestAKillAtEachStepOfACommitLeavesTheOldSnapshotOrTheNew(t *testing.T) {
	if dir := os.Getenv(killDirVariable); dir != "" {
		commitUntilKilled(&cache{t: t, dir: dir}, must(strconv.Atoi(os.Getenv(killStepVariable))))
		return
	}
	// The history is full, so the commit has a version to sweep.
	template := newCache(t)
	for _, column := range []string{"oldest", "older", "old"} {
		template.store(column)
	}
	var hit []string
	for {
		c := newCache(t)
		must(0, os.CopyFS(c.dir, os.DirFS(template.dir)))
		step, wasKilled := c.killWriterAt(len(hit))
		if !wasKilled {
			break
		}
		hit = append(hit, step)
		want := "old"
		if slices.Contains(hit, commitPoint) {
			want = "new"
		}
		t.Run(step, func(t *testing.T) {
			c.t = t
			c.want(want)
			c.wantWholeHistory()
			c.store("next")
			c.want("next")
			if litter := slices.Concat(must(filepath.Glob(c.dir+"/*/.*")), must(filepath.Glob(c.dir+"/*/*/.*")), filesIn(c.slot().dir, leaseSuffix)); len(litter) > 0 {
				t.Errorf("the next commit left %v", litter)
			}
		})
	}
	if diff := cmp.Diff(commitSteps(), hit); diff != "" {
		t.Errorf("the kills landed at other steps (-want +got):\n%s", diff)
	}
}

func (c *cache) wantWholeHistory() {
	c.t.Helper()
	history := c.slot().History()
	if len(history) != 3 {
		c.t.Errorf("the history has %d versions", len(history))
	}
	for _, version := range history {
		if _, err := columnOf(c.slot().LoadVersion(version, metacache.New(false))); err != nil {
			c.t.Errorf("version %d: %v", version.Number, err)
		}
	}
}

// killWriterAt commits in a child process, and returns the step at which SIGKILL ended it, if it had that many.
func (c *cache) killWriterAt(number int) (step string, wasKilled bool) {
	child := exec.CommandContext(c.t.Context(), os.Args[0], "-test.run=^"+c.t.Name()+"$")
	child.Env = append(os.Environ(), killDirVariable+"="+c.dir, killStepVariable+"="+strconv.Itoa(number))
	output, err := child.CombinedOutput()
	if err != nil && (child.ProcessState == nil || child.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL) {
		c.t.Fatalf("the child failed: %v: %s", err, output)
	}
	return string(output), err != nil
}

// commitUntilKilled passes so many steps, then prints the next and sends itself SIGKILL there.
func commitUntilKilled(c *cache, steps int) {
	// reach calls prepare, if any, only at the fatal step.
	reach := func(step string, prepare func()) {
		steps--
		if steps >= 0 {
			return
		}
		fmt.Print(step)
		if prepare != nil {
			prepare()
		}
		must(0, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		select {}
	}
	slot := c.slot()
	var lease *Lease
	kindOf := func(path string) string {
		if lease == nil {
			return "fence"
		}
		return strings.TrimPrefix(filepath.Ext("."+filepath.Base(path)), ".")
	}
	write, remove := slot.store.write, slot.store.remove
	slot.store.write = func(path string, data []byte) error {
		half := data[:len(data)/2]
		reach(kindOf(path)+" half written", func() {
			// The kernel cuts the real write short, which would tear a file that is written in place.
			must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(len(half)), Max: uint64(len(half))}))
			if write(path, data) == nil {
				panic("the write was not cut short")
			}
			leaveUnrenamed(path, half)
		})
		reach(kindOf(path)+" written", func() { leaveUnrenamed(path, data) })
		must(0, write(path, data))
		reach(kindOf(path)+" renamed", nil)
		return nil
	}
	slot.store.remove = func(path string) error {
		must(0, remove(path))
		reach(kindOf(path)+" swept", nil)
		return nil
	}
	lease = c.acquire(slot)
	reach("lease taken", nil)
	must(0, commitOn(lease, 0, snapshotWith("new", 1)))
	reach("lease held", nil)
}

// leaveUnrenamed leaves the temporary file of a replaceFile that did not get to its end.
func leaveUnrenamed(path string, data []byte) {
	must(must(renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))).Write(data))
}
