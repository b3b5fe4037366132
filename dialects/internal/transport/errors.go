package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strings"

	"schematree/dialects"
)

// IsTimeout reports whether a deadline ended the wait for a server.
func IsTimeout(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)
}

// LoginError explains a login that the network or TLS ended. It is nil for any other failure.
func LoginError(ctx context.Context, place string, err error) error {
	if classed, ok := errors.AsType[*dialects.Error](err); ok {
		return classed // It is a tunnel's, or our own check's.
	}
	network, isNetwork := errors.AsType[*net.OpError](err)
	lookUp, isLookUp := errors.AsType[*net.DNSError](err)
	// crypto/tls has no types for these.
	text := err.Error()
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return dialects.Cancelled()
	case ctx.Err() != nil, IsTimeout(err):
		return dialects.NewError(dialects.Unreachable, "no answer from "+place, "check the host, the port and the network")
	case strings.Contains(text, "tls: protocol version not supported"), strings.Contains(text, "tls: server selected unsupported protocol version"):
		return dialects.NewError(dialects.Refused, "the server at "+place+" speaks no version of TLS that is allowed: 1.2 or later, unless the target says otherwise",
			"turn on a later version there")
	case isNetwork && network.Op == "remote error" && strings.Contains(text, "certificate"):
		return dialects.NewError(dialects.Refused, "the server at "+place+" rejects the client certificate: "+network.Err.Error(), "give one that its authority has signed")
	case isNetwork && network.Op == "remote error":
		return dialects.NewError(dialects.Refused, "the server at "+place+" ended the TLS handshake: "+network.Err.Error(), "check its log, and the TLS versions and ciphers that it allows")
	case isLookUp:
		return dialects.NewError(dialects.Unreachable, "cannot reach "+place+": "+lookUp.Err, "check the host's name")
	case isNetwork:
		return dialects.NewError(dialects.Unreachable, "cannot reach "+place+": "+dialects.RootCause(network).Error(), checkServer)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return HungUp(place)
	}
	return nil
}

const checkServer = "check the host and port, and that the server is running"

// HungUp is the error for a server that closed the connection during a login.
func HungUp(place string) error {
	return dialects.NewError(dialects.Unreachable, "the server at "+place+" hung up during the login", checkServer)
}

// Disconnected is the error for a connection that broke after the login.
func Disconnected(place string) error {
	return dialects.NewError(dialects.Unreachable, "lost the connection to "+place, "check the server and the network")
}

// TooSlow is the error for a statement that outlasted its deadline.
func TooSlow(place string) error {
	return dialects.NewError(dialects.TimedOut, "the server at "+place+" did not answer in time", "try again when it is less busy")
}

// NoTLS is the error for a server that offers no TLS to a target whose setting requires it.
func NoTLS(place, setting string) error {
	return dialects.NewError(dialects.Refused, "the server at "+place+" offers no TLS", "turn it on there, or lower the target's "+setting)
}
