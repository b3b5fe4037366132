// Package suspend keeps Ctrl-Z from stopping the process while it holds a lock,
// which would keep other processes waiting until fg.
package suspend

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

var (
	// running is held for reading by work that has a lock, and for writing while the process is stopped.
	running sync.RWMutex
	// requested ends at the next Ctrl-Z. Only the holder of running's write lock replaces it.
	requested, request = context.WithCancel(context.Background())
)

// Handle takes over Ctrl-Z, and is called once. It lasts for the life of the
// process, because Go cannot give SIGTSTP its default action back.
func Handle() {
	requests, resumed := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGTSTP)
	go func() {
		for range requests {
			request()
			running.Lock()
			requested, request = context.WithCancel(context.Background())
			signal.Notify(resumed, syscall.SIGCONT)
			// The stop may land after Kill returns, so work is kept out until it is over.
			if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
				<-resumed
			}
			signal.Stop(resumed)
			// A second Ctrl-Z, pressed while the first waited, has had its answer.
			select {
			case <-requests:
			default:
			}
			running.Unlock()
		}
	}()
}

// PutOff makes Ctrl-Z wait until allow is called. It must not be nested, nor used within Restart.
func PutOff() (allow func()) {
	running.RLock()
	return running.RUnlock
}

// Restart is for work that is too long to wait for. Ctrl-Z cancels its context and
// waits for it to return. If it then fails, it is run again after fg.
func Restart(ctx context.Context, work func(context.Context) error) error {
	for {
		interrupted, err := attempt(ctx, work)
		if err == nil || !interrupted {
			return err
		}
	}
}

func attempt(ctx context.Context, work func(context.Context) error) (interrupted bool, err error) {
	defer PutOff()()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(requested, cancel)
	err = work(ctx)
	return !stop(), err
}
