package explorer

import (
	"context"
	"sync"
	"time"

	"schematree/dialects"
)

// readTimeout is the last resort for a call that neither ends nor fails, as
// when a network goes silent. Readers set shorter limits on their statements.
const readTimeout = 2 * time.Minute

// line is one reader, shared in turn. It is opened on first use and closed when
// its last holder lets go, so an idle explorer keeps no session or file open.
//
// Turns are first come, first served, and a prefetch queues one batch at a
// time. So what the user is looking at waits for one batch at most.
type line struct {
	login *login
	// isExtra marks a line that the server may turn away while it accepts the primary one.
	isExtra bool
	// turn is full while somebody uses reader.
	turn   chan struct{}
	reader dialects.Reader

	mu      sync.Mutex
	holders int
}

func newLine(login *login) *line {
	return &line{login: login, turn: make(chan struct{}, 1)}
}

// hold keeps the reader open between calls. Only a holder may call use.
func (l *line) hold() (release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holders++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.holders--; l.holders == 0 {
			l.hangUp()
		}
	}
}

// use runs one call on the reader.
func (l *line) use(ctx context.Context, call func(context.Context, dialects.Reader) error) error {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if l.reader == nil {
		reader, err := l.login.open(ctx)
		if class := dialects.ClassOf(err); class == dialects.BadPassword || class == dialects.Refused && !l.isExtra {
			l.login.refusal.Store(&err)
		}
		if err != nil {
			return &loginError{err}
		}
		l.reader = reader
	}

	ctx, cancel := context.WithTimeoutCause(ctx, readTimeout, l.login.silence(readTimeout))
	defer cancel()
	err := orCause(ctx, call(ctx, l.reader))
	class := dialects.ClassOf(err)
	if class == dialects.BadPassword {
		l.login.refusal.Store(&err)
	}
	// A reader that logs in again by itself must not outlive its password.
	if class == dialects.BadPassword || class.Transient() || ctx.Err() != nil {
		l.hangUp()
	}
	return err
}

// connect opens the reader, if it is not open.
func (l *line) connect(ctx context.Context) error {
	return l.use(ctx, func(context.Context, dialects.Reader) error { return nil })
}

// ask is use for a call with a result.
func ask[T any](ctx context.Context, l *line, call func(context.Context, dialects.Reader) (T, error)) (result T, err error) {
	err = l.use(ctx, func(ctx context.Context, reader dialects.Reader) error {
		if result, err = call(ctx, reader); err == nil {
			l.login.answers.Add(1)
		}
		return err
	})
	return result, err
}

func (l *line) hangUp() {
	if l.reader != nil {
		_ = l.reader.Close() // Nothing was written, so nothing can be lost.
		l.reader = nil
	}
}
