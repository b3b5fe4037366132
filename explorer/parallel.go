package explorer

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"schematree/dialects"
	"schematree/metacache"
)

// loadAll loads databases side by side. One that fails on its own account does
// not stop the others, but its failure is returned.
func (r *refresh) loadAll(ctx context.Context, names []string) error {
	pending := make(chan string, len(names))
	for _, name := range names {
		pending <- name
	}
	close(pending)
	isFilling := !r.State().Snapshot.Complete()

	var mu sync.Mutex
	var failure error
	workers, ctx := errgroup.WithContext(ctx)
	work := func(line *line) error {
		for name := range pending {
			err := r.loadOrDeny(ctx, line, name)
			if err == nil && isFilling && len(pending) > 0 {
				err = r.checkpoint(ctx)
			}
			if endsJob(err) {
				return err
			}
			mu.Lock()
			failure = cmp.Or(failure, err)
			mu.Unlock()
		}
		return nil
	}

	// Extra logins wait for the first, so that a wrong password is sent once.
	extras := min(r.source.ColumnConnections, MaxColumnConnections, len(names)) - 1
	if extras > 0 {
		if err := r.primary.connect(ctx); err != nil {
			return err
		}
	}
	connecting, stopConnecting := context.WithCancel(ctx)
	defer stopConnecting()
	for range extras {
		workers.Go(func() error {
			extra := newLine(r.login)
			extra.isExtra = true
			defer extra.hold()()
			if extra.connect(connecting) != nil {
				return nil // The other lines do its share.
			}
			return work(extra)
		})
	}
	workers.Go(func() error {
		defer stopConnecting()
		return work(r.primary)
	})
	err := workers.Wait()
	return cmp.Or(err, failure)
}

// loadOrDeny marks a database that cannot be entered, unless it is the target's own.
func (r *refresh) loadOrDeny(ctx context.Context, line *line, name string) error {
	err := r.load(ctx, line, name)
	if !isDenial(err) || name == r.State().Snapshot.Current {
		return err
	}
	return r.draftInPlace(line, name).deny(err)
}

func isDenial(err error) bool {
	class := dialects.ClassOf(err)
	return !endsJob(err) && (class == dialects.Denied || class == dialects.Refused || class == dialects.Missing)
}

// endsJob reports whether a failure concerns more than the read that met it.
func endsJob(err error) bool {
	_, atLogin := errors.AsType[*loginError](err)
	class := dialects.ClassOf(err)
	return atLogin || class == dialects.Unreachable || class == dialects.Busy || class == dialects.BadPassword ||
		errors.Is(err, context.Canceled) || errors.Is(err, errSuperseded) || errors.Is(err, metacache.ErrDamaged)
}
