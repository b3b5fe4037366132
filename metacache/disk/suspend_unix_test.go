//go:build unix

package disk

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"schematree/dialects/suspend"
)

const childDirVariable = "SCHEMATREE_TEST_SUSPEND_DIR"

func TestCtrlZWaitsUntilTheWriterLockIsFree(t *testing.T) {
	if dir := os.Getenv(childDirVariable); dir != "" {
		holdLockUntilTold(t, dir)
		return
	}
	c := newCache(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childDirVariable+"="+c.dir)
	input, output := must(child.StdinPipe()), bufio.NewScanner(must(child.StdoutPipe()))
	must(0, child.Start())
	output.Scan()

	must(0, child.Process.Signal(syscall.SIGTSTP))
	// Only a child that is still running can answer.
	fmt.Fprintln(input)
	output.Scan()
	var status syscall.WaitStatus
	must(syscall.Wait4(child.Process.Pid, &status, syscall.WUNTRACED, nil))
	if !status.Stopped() {
		t.Fatalf("the child did not stop: %v", status)
	}
	c.store("a")
	must(0, child.Process.Signal(syscall.SIGCONT))
	input.Close()
	if err := child.Wait(); err != nil {
		t.Errorf("the child did not resume: %v", err)
	}
}

func holdLockUntilTold(t *testing.T, dir string) {
	store, input := NewStore(dir, time.Now), bufio.NewScanner(os.Stdin)
	suspend.Handle()
	must(0, store.withWriterLock(t.Context(), func(*index) error {
		fmt.Println("locked")
		input.Scan()
		fmt.Println("still running")
		return nil
	}))
	input.Scan()
}
