package workspace

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"schematree/dialects"
)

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
	if t.session == nil || t.session.hasEnded() {
		t.session, err = startSSH(t.host, mayAsk)
	}
	return t.session, err
}

// dial is dialects.Access.Dial. A login that outlasts ctx goes on, for the next dial.
func (t *tunnel) dial(ctx context.Context, network, address string) (net.Conn, error) {
	t.latest.Store(nil)
	session, err := t.current(false)
	if err == nil {
		err = session.awaitLogin(ctx)
	}
	if err != nil {
		return nil, err
	}
	t.latest.Store(&attempt{host: t.host, address: address, refusal: session.log.nextRefusal()})
	return session.dial(ctx, network, address)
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
	return session.awaitLogin(context.Background())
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
