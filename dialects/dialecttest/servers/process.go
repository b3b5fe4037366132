// Package servers runs throwaway database servers on loopback, for tests and
// benchmarks. As root it runs them as an unprivileged user.
package servers

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// Host is the address on which every server listens.
const Host = "127.0.0.1"

const (
	startTimeout = 2 * time.Minute
	pollInterval = 10 * time.Millisecond
)

// Command is a program to run in Dir, as the directory's unprivileged owner.
type Command struct {
	// Dir has been through OwnDir. The program's output is logged there.
	Dir     string
	Program string
	Args    []string
	// Abort is the signal that ends the program at once. The default is SIGKILL.
	Abort syscall.Signal
	// AsCaller runs the program as the calling user, even if that is root.
	AsCaller bool
}

// Process is a running Command. On Linux it is aborted when its parent dies.
type Process struct {
	command Command
	process *os.Process
	exited  chan struct{}
	err     error
}

// Run runs the command to its end.
func (c Command) Run() error {
	p, err := c.start()
	if err != nil {
		return err
	}
	if <-p.exited; p.err != nil {
		return c.failure(p.err)
	}
	return nil
}

// Start starts a server, and waits until ready returns no error.
func (c Command) Start(ready func() error) (*Process, error) {
	p, err := c.start()
	if err != nil {
		return nil, err
	}
	deadline := time.After(startTimeout)
	for err = ready(); err != nil; err = ready() {
		select {
		case <-p.exited:
			return nil, c.failure(cmp.Or(p.err, err))
		case <-deadline:
			p.Kill()
			return nil, c.failure(err)
		case <-time.After(pollInterval):
		}
	}
	return p, nil
}

func (c Command) start() (*Process, error) {
	log, err := os.OpenFile(c.logFile(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	c.Abort = cmp.Or(c.Abort, syscall.SIGKILL)
	cmd := exec.Command(c.Program, c.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, log, log
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.Dir, "LC_ALL=C"}
	cmd.SysProcAttr = attributes(c.Abort)
	if c.AsCaller {
		cmd.SysProcAttr.Credential = nil
	}

	p := &Process{command: c, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The parent whose death the kernel reports is this thread, so it must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		p.process = cmd.Process
		if started <- err; err == nil {
			p.err = cmd.Wait()
			close(p.exited)
		}
	}()
	return p, <-started
}

func (c Command) logFile() string {
	return filepath.Join(c.Dir, filepath.Base(c.Program)+".log")
}

func (c Command) failure(err error) error {
	log, _ := os.ReadFile(c.logFile())
	return fmt.Errorf("%s: %w\n%s", c.Program, err, log)
}

// Stop sends a signal and waits for the process to end, if it has not already.
func (p *Process) Stop(signal syscall.Signal) {
	_ = p.process.Signal(signal)
	<-p.exited
}

// Kill ends the process without a clean shutdown.
func (p *Process) Kill() {
	p.Stop(p.command.Abort)
}

// FreePort returns a loopback port on which nothing listens at the moment.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", Address(0))
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// Address is the host:port form of a loopback port.
func Address(port int) string {
	return net.JoinHostPort(Host, strconv.Itoa(port))
}

// Listening is a readiness test for Command.Start: the port accepts connections.
func Listening(port int) func() error {
	return func() error {
		conn, err := net.Dial("tcp", Address(port))
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
