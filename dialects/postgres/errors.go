package postgres

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects"
)

// The SQLSTATE codes that are told apart.
const (
	protocolViolation     = "08P01"
	featureNotSupported   = "0A000"
	idleInTransaction     = "25P03"
	invalidAuthorization  = "28000"
	invalidPassword       = "28P01"
	unknownDatabase       = "3D000"
	unknownSchema         = "3F000"
	recoveryConflict      = "40001"
	deadlock              = "40P01"
	insufficientPrivilege = "42501"
	undefinedColumn       = "42703"
	undefinedObject       = "42704"
	undefinedFunction     = "42883"
	undefinedTable        = "42P01"
	outOfMemory           = "53200"
	tooManyConnections    = "53300"
	notInRequiredState    = "55000"
	lockNotAvailable      = "55P03"
	queryCanceled         = "57014"
	adminShutdown         = "57P01"
	crashShutdown         = "57P02"
	cannotConnectNow      = "57P03"
	internalError         = "XX000"
)

// hasCode reports whether err is the server's, with one of the codes.
func hasCode(err error, codes ...string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, server.Code)
}

// isLacking reports whether the server has no such catalog, column or function.
func isLacking(err error) bool {
	return hasCode(err, featureNotSupported, undefinedColumn, undefinedFunction, undefinedObject, undefinedTable)
}

// isRace reports whether a migration got in the way. The functions that print
// SQL see the latest catalogs, not the transaction's, and fail on what is gone.
func isRace(err error) bool {
	return hasCode(err, lockNotAvailable, deadlock, internalError, undefinedColumn, undefinedObject, undefinedTable)
}

func failure(class dialects.Class, cause, next string) error {
	return &dialects.Error{Class: class, Cause: cause, Next: next}
}

func (t *target) place() string {
	return joinAuthority(t.settings.list(keyHost), t.settings.list(keyPort))
}

// readError puts a failed statement into the user's words.
func (t *target) readError(ctx context.Context, err error) error {
	if _, classed := errors.AsType[*dialects.Error](err); classed || err == nil {
		return err
	}
	server, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return failure(dialects.Failed, "the read was cancelled", "")
	case hasCode(err, queryCanceled), !answered && isTimeout(err):
		return failure(dialects.TimedOut, "the server at "+t.place()+" did not answer in time", "try again when it is less busy")
	case !answered:
		return failure(dialects.Unreachable, "lost the connection to "+t.place(), "check the server and the network")
	case hasCode(err, lockNotAvailable, deadlock):
		return failure(dialects.TimedOut, "another session holds a lock on what was asked for", "try again when its transaction has ended")
	case hasCode(err, adminShutdown, crashShutdown, idleInTransaction), server.SeverityUnlocalized == "FATAL":
		return failure(dialects.Unreachable, "lost the connection to "+t.place()+": "+server.Message, "check the server")
	case hasCode(err, recoveryConflict, outOfMemory):
		return failure(dialects.Busy, server.Message, "try again shortly")
	case hasCode(err, insufficientPrivilege):
		return failure(dialects.Denied, server.Message, "ask for the privilege, or connect as another role")
	case isLacking(err):
		return failure(dialects.Denied, "the server lacks a part of PostgreSQL's catalog: "+server.Message, "use PostgreSQL 13 or later")
	default:
		return failure(dialects.Failed, server.Message, "")
	}
}

func isTimeout(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)
}

// loginError picks the most telling of the attempts that pgx made, one for each
// address with and without TLS.
func (t *target) loginError(ctx context.Context, config *pgconn.Config, err error) error {
	if classed, ok := errors.AsType[*dialects.Error](err); ok {
		return classed
	}
	attempts := []error{err}
	if joined, ok := errors.Unwrap(err).(interface{ Unwrap() []error }); ok {
		attempts = joined.Unwrap()
	}
	var rejected error
	for _, attempt := range attempts {
		if server, ok := errors.AsType[*pgconn.PgError](attempt); ok && (rejected == nil || server.Code != invalidAuthorization) {
			rejected = rejection(config, server)
		}
	}
	last := dialects.RootCause(attempts[len(attempts)-1])
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return t.readError(ctx, err)
	case rejected != nil:
		return rejected
	case isCertificateError(err):
		return failure(dialects.Refused, "cannot trust the certificate of "+t.place()+": "+last.Error(), "check the host's name and sslrootcert")
	case isTimeout(err):
		return failure(dialects.Unreachable, "no answer from "+t.place(), "check the host, the port and the network")
	case isNetwork && network.Op != "remote error", is[*net.DNSError](err), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return failure(dialects.Unreachable, "cannot reach "+t.place()+": "+last.Error(), "check the host and port, and that the server is running")
	default:
		return failure(dialects.Refused, "cannot log in to "+t.place()+": "+last.Error(), "check that it is a PostgreSQL server, and the target's TLS and login settings")
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func isCertificateError(err error) bool {
	return is[*tls.CertificateVerificationError](err) || is[x509.UnknownAuthorityError](err) || is[x509.CertificateInvalidError](err)
}

func rejection(config *pgconn.Config, server *pgconn.PgError) error {
	// Poolers, LDAP and PAM report a wrong password under general codes.
	wrongPassword := server.Code == invalidPassword || slices.ContainsFunc([]string{"password", "SASL", "LDAP", "PAM", "RADIUS"},
		func(method string) bool { return strings.HasPrefix(server.Message, method+" authentication failed") })
	const wherePasswordsGo = "in the target, PGPASSWORD, ~/.pgpass or a profile's password_command"
	switch {
	case wrongPassword && config.Password == "":
		return failure(dialects.BadPassword, fmt.Sprintf("the user %q needs a password", config.User), "give it "+wherePasswordsGo)
	case wrongPassword:
		return failure(dialects.BadPassword, fmt.Sprintf("the password of the user %q was refused", config.User), "correct it "+wherePasswordsGo)
	case server.Code == unknownDatabase, server.Code == protocolViolation && strings.HasPrefix(server.Message, "no such database"):
		return failure(dialects.Missing, fmt.Sprintf("the database %q does not exist", config.Database), "check its name, or leave it out to list them all")
	case hasCode(server, insufficientPrivilege, notInRequiredState):
		return failure(dialects.Denied, server.Message, "ask for the CONNECT privilege, or open another database")
	case server.Code == tooManyConnections, server.Code == protocolViolation && strings.HasPrefix(server.Message, "no more connections"):
		return failure(dialects.Busy, server.Message, "try again when a connection is free")
	case server.Code == cannotConnectNow:
		return failure(dialects.Unreachable, server.Message, "try again shortly")
	default:
		return failure(dialects.Refused, "the login was refused: "+server.Message, "check the user, the TLS settings and the server's pg_hba.conf")
	}
}

func serverMessage(err error) string {
	server, _ := errors.AsType[*pgconn.PgError](err)
	return server.Message
}
