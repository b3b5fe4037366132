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

// guardedTarget is a server behind a password command, a tunnel or both.
type guardedTarget struct {
	dialects.Target
	terminal *terminal
	// password and tunnel are nil if the profile has none.
	password *passwordCommand
	tunnel   *tunnel
}

func newGuardedTarget(target dialects.Target, profile config.Profile, terminal *terminal) *guardedTarget {
	g := &guardedTarget{Target: target, terminal: terminal}
	if profile.PasswordCommand != "" {
		g.password = &passwordCommand{
			profile: profile.Name, line: profile.PasswordCommand, terminal: terminal, now: time.Now, turn: semaphore.NewWeighted(1),
		}
	}
	if profile.SSH != "" {
		g.tunnel = &tunnel{host: profile.SSH}
	}
	return g
}

func (g *guardedTarget) access(ctx context.Context) (access dialects.Access, err error) {
	if g.tunnel != nil {
		access.Dial = g.tunnel.dialer()
	}
	if g.password != nil {
		access.Expired = g.password.forget
		access.Password, err = g.password.get(ctx)
	}
	return access, err
}

// Open implements dialects.Target.
func (g *guardedTarget) Open(ctx context.Context, access dialects.Access) (dialects.Reader, error) {
	reader, err := g.Target.Open(ctx, access)
	if err != nil && g.tunnel != nil && g.tunnel.needsAnswers() {
		g.terminal.borrow(func(tty *os.File) { err = g.tunnel.logIn(tty) })
		if err == nil {
			// The user's typing has used up the time that the login was given.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loginTimeout)
			defer cancel()
			access.Dial = g.tunnel.dialer()
			reader, err = g.Target.Open(ctx, access)
		}
	}
	if g.tunnel != nil {
		err = g.tunnel.explain(ctx, err)
	}
	if g.password != nil && dialects.ClassOf(err) == dialects.BadPassword {
		g.password.forget()
	}
	return reader, err
}

func (g *guardedTarget) close() {
	if g.tunnel != nil {
		g.tunnel.close()
	}
}
