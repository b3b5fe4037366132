package mysql

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	driver "github.com/go-sql-driver/mysql"

	"schematree/dialects"
	"schematree/dialects/internal/transport"
)

// code is a server's error number.
type code uint16

// The errors that are told apart.
const (
	tooManyConnections     code = 1040
	databaseDenied         code = 1044
	accessDenied           code = 1045
	unknownDatabase        code = 1049
	shuttingDown           code = 1053
	unknownSystemTable     code = 1109
	tableFull              code = 1114
	mixedCollations        code = 1267
	unconvertible          code = 3988
	tableDenied            code = 1142
	columnDenied           code = 1143
	unknownTable           code = 1146
	tooManyUserConnections code = 1203
	lockTimeout            code = 1205
	deadlock               code = 1213
	userLimitReached       code = 1226
	privilegeNeeded        code = 1227
	preventedByOption      code = 1290
	unknownRoutine         code = 1305
	interrupted            code = 1317
	wrongKind              code = 1347
	unknownTrigger         code = 1360
	unknownEvent           code = 1539
	skippedDuringDDL       code = 1684
	readOnlySession        code = 1792
	connectionKilled       code = 1927
	mariaDBTimeout         code = 1969
	mySQLTimeout           code = 3024
	notASequence           code = 4089
)

// The errors that turn a login away, whatever its password.
const (
	hostBlocked           code = 1129
	mustSetPassword       code = 1820
	passwordExpired       code = 1862
	mySQLAccountLocked    code = 3118
	mySQLAccountBlocked   code = 3955
	mariaDBAccountBlocked code = 4150
	mariaDBAccountLocked  code = 4151
)

// serverError is a server's error or warning about one statement.
type serverError struct {
	code    code
	message string
}

func asServerError(err error) (serverError, bool) {
	if server, ok := errors.AsType[*driver.MySQLError](err); ok {
		return serverError{code(server.Number), server.Message}, true
	}
	return serverError{}, false
}

func (r serverError) is(codes ...code) bool {
	return slices.Contains(codes, r.code)
}

func (r serverError) isGone() bool {
	return r.is(unknownTable, unknownSystemTable, unknownRoutine, unknownTrigger, unknownEvent, wrongKind, notASequence)
}

func (r serverError) isDenial() bool {
	return r.is(databaseDenied, tableDenied, columnDenied, privilegeNeeded)
}

func (r serverError) explain() *dialects.Error {
	switch {
	case r.is(lockTimeout, deadlock, skippedDuringDDL):
		return dialects.NewError(dialects.TimedOut, "another session holds a lock on what was asked for", "try again when its statement has ended")
	case r.is(mariaDBTimeout, mySQLTimeout, interrupted):
		return dialects.NewError(dialects.TimedOut, "the server stopped the read before it had finished", "try again when it is less busy")
	case r.is(shuttingDown, connectionKilled):
		return dialects.NewError(dialects.Unreachable, "the server ended the connection: "+r.message, "check the server")
	case r.is(tooManyConnections, tooManyUserConnections, userLimitReached):
		return dialects.NewError(dialects.Busy, "the server has no room: "+r.message, "try again shortly")
	case r.is(unknownDatabase):
		return dialects.NewError(dialects.Missing, r.message, "check its name, or leave it out to list them all")
	case r.isDenial():
		return dialects.NewError(dialects.Denied, r.message, "check the name, ask for the privilege, or connect as another user")
	default:
		return dialects.NewError(dialects.Failed, r.message, "")
	}
}

func invalid(cause, next string) error {
	return dialects.NewError(dialects.Invalid, cause, next)
}

// readError puts a failed statement into the user's words.
func (t *target) readError(ctx context.Context, err error) error {
	refused, answered := asServerError(err)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return dialects.Cancelled()
	case answered:
		return refused.explain()
	case ctx.Err() != nil:
		return transport.TooSlow(t.place())
	case isDisconnection(err):
		return transport.Disconnected(t.place())
	default:
		return dialects.NewError(dialects.Failed, "cannot read the server's answer: "+err.Error(), "check that it is MySQL or MariaDB")
	}
}

func isDisconnection(err error) bool {
	_, isNetwork := errors.AsType[net.Error](err)
	return isNetwork || slices.ContainsFunc([]error{driver.ErrInvalidConn, sqldriver.ErrBadConn, sql.ErrConnDone, io.EOF, io.ErrClosedPipe},
		func(kind error) bool { return errors.Is(err, kind) })
}

func (t *target) loginError(ctx context.Context, hasPassword bool, err error) error {
	if refused, ok := asServerError(err); ok {
		return t.rejection(refused, hasPassword)
	}
	switch explained := transport.LoginError(ctx, t.place(), err); {
	case explained != nil:
		return explained
	case errors.Is(err, driver.ErrNoTLS):
		return transport.NoTLS(t.place(), "ssl-mode")
	case errors.Is(err, driver.ErrCleartextPassword):
		return dialects.NewError(dialects.Refused, "the server at "+t.place()+" asks for the password itself, but is not verified", "set ssl-ca or ssl-mode=verify_identity")
	case isDisconnection(err):
		return transport.HungUp(t.place())
	default:
		return dialects.NewError(dialects.Refused, "cannot log in to "+t.place()+": "+err.Error(), "check that it is a MySQL or MariaDB server, and the target's TLS settings")
	}
}

func (t *target) rejection(refused serverError, hasPassword bool) error {
	// The server does not say which of an account's conditions was not met.
	const where = " in the target, MYSQL_PWD or a profile's password_command, and check whether the account needs TLS or a certificate"
	user := dialects.ConcealName(t.address.User)
	refused.message = dialects.Conceal(dialects.Conceal(refused.message, t.address.User), t.address.Database)
	switch explained := refused.explain(); {
	case refused.is(accessDenied) && hasPassword:
		return dialects.NewError(dialects.BadPassword, fmt.Sprintf("the password of the user %q was refused", user), "correct it"+where)
	case refused.is(accessDenied):
		return dialects.NewError(dialects.BadPassword, fmt.Sprintf("the user %q needs a password", user), "give it"+where)
	case refused.is(mySQLAccountLocked, mariaDBAccountLocked):
		return dialects.NewError(dialects.Refused, fmt.Sprintf("the account of the user %q is locked", user), "ask an administrator for ALTER USER … ACCOUNT UNLOCK")
	case refused.is(mySQLAccountBlocked, mariaDBAccountBlocked, hostBlocked):
		return dialects.NewError(dialects.Refused, "the login was refused: "+refused.message, "wait, or ask an administrator to lift the block")
	case refused.is(passwordExpired, mustSetPassword):
		return dialects.NewError(dialects.Refused, fmt.Sprintf("the password of the user %q has expired", user), "set a new one with the mysql client")
	case explained.Class == dialects.Failed:
		return dialects.NewError(dialects.Refused, "the login was refused: "+refused.message, "check the account, and whether it needs TLS or a socket")
	default:
		return explained
	}
}
