//go:build unix

package workspace

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// command returns a program that is asked to end with ctx, so that it can put the terminal back.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 500 * time.Millisecond
	return cmd
}

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return command(ctx, "/bin/sh", "-c", line)
}

// inOwnSession leaves a program without a controlling terminal, and ends its children with it.
func inOwnSession(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// endWithThisProcess ends a started program and removes dir should this process die
// first, however it dies: a shell waits for the end of a pipe that only we hold.
func endWithThisProcess(cmd *exec.Cmd, dir string) (release func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read -r _; kill "$1"; rm -rf -- "$2"`, "schematree-tunnel", strconv.Itoa(cmd.Process.Pid), dir)
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err = watcher.StdinPipe(); err == nil {
		err = watcher.Start()
	}
	return func() {
		_ = watcher.Process.Kill() // It can only have ended already.
		_ = watcher.Wait()
	}, err
}
