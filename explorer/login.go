package explorer

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"schematree/dialects"
)

const connectTimeout = 10 * time.Second

// login opens readers, and remembers what all of a connection's lines must know.
type login struct {
	source Source
	trace  dialects.Tracer
	// password is one that the user typed.
	password atomic.Pointer[string]
	// refusal keeps a rejected login from being tried again, until the user asks.
	refusal atomic.Pointer[error]
	// answers counts the database's replies.
	answers atomic.Uint64
}

// SetPassword gives the password for later logins, which may try again if one
// was refused. It is kept in memory only.
func (c *Connection) SetPassword(password string) {
	c.login.password.Store(&password)
	c.login.refusal.Store(nil)
}

func (l *login) access(ctx context.Context) (access dialects.Access, err error) {
	if refusal := l.refusal.Load(); refusal != nil {
		return access, *refusal
	}
	if l.source.Access != nil {
		if access, err = l.source.Access(ctx); err != nil {
			return access, err
		}
	}
	if typed := l.password.Load(); typed != nil {
		access.Password = *typed
	}
	access.Trace = func(statement dialects.Statement) {
		if statement.Err == nil {
			l.answers.Add(1)
		}
		if l.trace != nil {
			l.trace(statement)
		}
	}
	return access, nil
}

func (l *login) open(ctx context.Context) (dialects.Reader, error) {
	access, err := l.access(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, connectTimeout, l.silence(connectTimeout))
	defer cancel()
	reader, err := l.source.Target.Open(ctx, access)
	return reader, orCause(ctx, err)
}

// loginError is a failure to open a line, which no database would get past.
type loginError struct{ error }

func (e *loginError) Unwrap() error { return e.error }

// silence is the error for a database that gave no answer in time.
func (l *login) silence(waited time.Duration) error {
	address := l.source.Target.Address()
	if address.File != "" {
		return &dialects.Error{Class: dialects.TimedOut, Cause: fmt.Sprintf("%s could not be read within %s", address.File, waited)}
	}
	return &dialects.Error{
		Class: dialects.TimedOut,
		Cause: fmt.Sprintf("%s, port %d, did not answer within %s", address.Host, address.Port, waited),
		Next:  "check the address, your network and that the server is running",
	}
}

// orCause replaces a failure with the reason that its context ended, if it has.
func orCause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
