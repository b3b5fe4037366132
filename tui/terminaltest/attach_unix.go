//go:build unix

package terminaltest

import (
	"os"
	"os/exec"
	"syscall"
)

// attach makes slave the command's controlling terminal, and each stream that it lacks.
func attach(cmd *exec.Cmd, slave *os.File) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	attributes := cmd.SysProcAttr
	attributes.Setsid, attributes.Setctty = true, true
	if cmd.Stderr == nil {
		cmd.Stderr, attributes.Ctty = slave, syscall.Stderr
	}
	if cmd.Stdout == nil {
		cmd.Stdout, attributes.Ctty = slave, syscall.Stdout
	}
	if cmd.Stdin == nil {
		cmd.Stdin, attributes.Ctty = slave, syscall.Stdin
	}
}
