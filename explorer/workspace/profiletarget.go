package workspace

import (
	"context"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"schematree/config"
	"schematree/dialects"
)

// loginTimeout bounds a login that had to wait for the user.
const loginTimeout = 10 * time.Second

// profileTarget is a server behind a password command, a tunnel or both.
type profileTarget struct {
	dialects.Target
	terminal *terminal
	// password and tunnel are nil if the profile has none.
	password *passwordCommand
	tunnel   *tunnel
}

func newProfileTarget(target dialects.Target, profile config.Profile, terminal *terminal) *profileTarget {
	t := &profileTarget{Target: target, terminal: terminal}
	if profile.PasswordCommand != "" {
		t.password = &passwordCommand{
			profile: profile.Name, line: profile.PasswordCommand, terminal: terminal, now: time.Now, turn: semaphore.NewWeighted(1),
		}
	}
	if profile.SSH != "" {
		t.tunnel = &tunnel{host: profile.SSH}
	}
	return t
}

func (t *profileTarget) access(ctx context.Context) (access dialects.Access, err error) {
	if t.tunnel != nil {
		access.Dial = t.tunnel.dialer()
	}
	if t.password != nil {
		access.Expired = t.password.forget
		access.Password, err = t.password.get(ctx)
	}
	return access, err
}

// Open implements dialects.Target.
func (t *profileTarget) Open(ctx context.Context, access dialects.Access) (dialects.Reader, error) {
	reader, err := t.Target.Open(ctx, access)
	if err != nil && t.tunnel != nil && t.tunnel.needsAnswers() {
		t.terminal.borrow(func(tty *os.File) { err = t.tunnel.logIn(tty) })
		if err == nil {
			// The user's typing has used up the time that the login was given.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loginTimeout)
			defer cancel()
			access.Dial = t.tunnel.dialer()
			reader, err = t.Target.Open(ctx, access)
		}
	}
	if t.tunnel != nil {
		err = t.tunnel.explain(ctx, err)
	}
	if t.password != nil && dialects.ClassOf(err) == dialects.BadPassword {
		t.password.forget()
	}
	return reader, err
}

func (t *profileTarget) close() {
	if t.tunnel != nil {
		t.tunnel.close()
	}
}
