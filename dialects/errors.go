package dialects

import (
	"context"
	"errors"
)

// Class sorts failures by what the caller should do about them.
type Class uint8

// The classes of failure.
const (
	// Failed is a statement's error, or anything not classed below.
	Failed Class = iota
	// Unreachable is a dead host or a dropped connection. The reader is spent.
	Unreachable
	// TimedOut is a read that took too long.
	TimedOut
	// Busy is a file that a writer holds, or a server with no room.
	Busy
	// BadPassword is a password that is missing or wrong. It is never retried.
	BadPassword
	// Refused is any other rejected login: a role, a host rule or a certificate.
	Refused
	// Denied is a database or catalog that the role may not read, or that the server lacks.
	Denied
	// Missing is a file or database that does not exist.
	Missing
	// Invalid is a target that makes no sense, or a file that the engine cannot read.
	Invalid
)

// Transient reports whether trying again later may succeed.
func (c Class) Transient() bool {
	return c == Unreachable || c == TimedOut || c == Busy
}

// Error is a failure in words for the user. It wraps nothing, so that no
// driver's text, which may quote a secret, travels with it.
type Error struct {
	Class Class
	// Cause says what went wrong, in lower case without a full stop.
	Cause string
	// Next, if set, says what to do about it, in the same form.
	Next string
}

// NewError returns a failure of a class.
func NewError(class Class, cause, next string) *Error {
	return &Error{Class: class, Cause: cause, Next: next}
}

// Cancelled is the error of a read that its caller gave up.
func Cancelled() error {
	return NewError(Failed, "the read was cancelled", "")
}

func (e *Error) Error() string {
	if e.Next == "" {
		return e.Cause
	}
	return e.Cause + "; " + e.Next
}

// ClassOf returns the class of any error.
func ClassOf(err error) Class {
	if classed, ok := errors.AsType[*Error](err); ok {
		return classed.Class
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return TimedOut
	}
	return Failed
}

// RootCause strips the layers that drivers and the network put round an error.
func RootCause(err error) error {
	for inner := err; inner != nil; inner = errors.Unwrap(err) {
		err = inner
	}
	return err
}
