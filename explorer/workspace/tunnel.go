package workspace

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"schematree/dialects"
)

// answerTimeout is how long ssh may wait for the user, which is as long as a host waits for ssh.
const answerTimeout = 2 * time.Minute

// tunnel is a connection's way through an SSH host. It logs in on first use,
// stays logged in between reads, and logs in again if ssh has died.
type tunnel struct {
	host string
	// latest is the last connection that was made through it.
	latest atomic.Pointer[attempt]

	mu      sync.Mutex
	session *sshSession
	closed  bool
}

// current returns the session that is alive, and starts one if there is none.
func (t *tunnel) current(mayAsk bool) (_ *sshSession, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return nil, net.ErrClosed
	}
	// The directory goes before the session has ended: when ssh dies, and when
	// something clears out temporary files. In the second case ssh is still running.
	if t.session != nil && (t.session.hasEnded() || !exists(t.session.dir)) {
		t.session.stop()
		t.session = nil
	}
	if t.session == nil {
		t.session, err = startSSH(t.host, mayAsk)
	}
	return t.session, err
}

// dialer returns the Dial of one login. It keeps to one session, since drivers
// dial again when they fail, and a host may ban a client that it refuses often.
// A session that is not ready when ctx ends goes on, for the next login.
func (t *tunnel) dialer() func(ctx context.Context, network, address string) (net.Conn, error) {
	only := sync.OnceValues(func() (*sshSession, error) { return t.current(false) })
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		t.latest.Store(nil)
		session, err := only()
		if err == nil {
			err = session.awaitLogin(ctx)
		}
		if err != nil {
			return nil, err
		}
		t.latest.Store(&attempt{host: t.host, address: address, refusal: session.log.nextRefusal()})
		return session.dial(ctx, network, address)
	}
}

// explain improves on the error of a login that failed behind the tunnel.
func (t *tunnel) explain(ctx context.Context, err error) error {
	if latest := t.latest.Load(); latest != nil && ctx.Err() == nil && dialects.ClassOf(err) == dialects.Unreachable {
		return latest.explain(err)
	}
	return err
}

// needsAnswers reports whether the host turned ssh away when it could ask the user nothing.
func (t *tunnel) needsAnswers() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.session != nil && t.session.hasEnded() && dialects.ClassOf(t.session.failure()) == dialects.Refused
}

// logIn lets ssh ask for a passphrase, a code or trust in a new host.
func (t *tunnel) logIn(tty *os.File) error {
	fmt.Fprintf(tty, "schematree: logging in to %q with ssh\n", t.host)
	session, err := t.current(true)
	if err != nil {
		return err
	}
	defer time.AfterFunc(answerTimeout, session.stop).Stop()
	err = session.awaitLogin(context.Background())
	if failure, ok := errors.AsType[*dialects.Error](err); ok {
		// However it ended, ctrl+c included, the user is not to be asked again and again.
		failure.Class, failure.Next = dialects.Refused, "try again, or use --offline"
	}
	return err
}

func (t *tunnel) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	if t.session != nil {
		t.session.stop()
		<-t.session.ended
	}
}
