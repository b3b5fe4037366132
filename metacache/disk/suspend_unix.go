//go:build unix

package disk

import (
	"os"
	"os/signal"
	"syscall"
)

// PutOffSuspend makes Ctrl-Z wait while this process holds the writer lock, as
// a stopped holder would keep every other writer out. It lasts for the life of
// the process, because Go cannot give SIGTSTP its default action back.
func (s *Store) PutOffSuspend() {
	requests, resumed := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGTSTP)
	go func() {
		for range requests {
			s.locked.Lock()
			signal.Notify(resumed, syscall.SIGCONT)
			// The stop may land after Kill returns, so the lock is kept until it is over.
			if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
				<-resumed
			}
			signal.Stop(resumed)
			s.locked.Unlock()
		}
	}()
}
