package workspace

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Lender calls use while the terminal is in its ordinary mode and nothing else
// reads or draws on it, and returns once use has. It may decline by not calling use.
type Lender func(use func())

// LendTerminal lets ssh and password commands ask the user questions. They
// always run away from the terminal first, and borrow it only if that fails.
// Without a lender they never touch it. A nil one withdraws the offer.
func (w *Workspace) LendTerminal(lender Lender) {
	w.terminal.lender.Store(&lender)
}

// terminal is the user's terminal, for one program at a time.
type terminal struct {
	lender atomic.Pointer[Lender]
	inUse  sync.Mutex
}

// borrow calls use if there is a terminal and the front end can spare it.
func (t *terminal) borrow(use func(tty *os.File)) {
	t.inUse.Lock()
	defer t.inUse.Unlock()
	lender := t.lender.Load()
	if lender == nil || *lender == nil {
		return
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer tty.Close()
	(*lender)(func() { use(tty) })
}

// awayFromTerminal keeps a program and its children off the terminal.
func awayFromTerminal(cmd *exec.Cmd) {
	// GnuPG's agent is no child of ours, and draws on the terminal that this names.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GPG_TTY=") })
	inOwnSession(cmd)
}
