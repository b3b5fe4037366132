package postgres

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"schematree/dialects"
)

// Open logs in to the target's database. If it names none, it tries the user's
// own, as psql does, and then those that every server begins with.
func (t *target) Open(ctx context.Context, access dialects.Access) (dialects.Reader, error) {
	if err := t.settings.checkTLS(); err != nil {
		return nil, err
	}
	homes := []string{t.settings[keyDatabase]}
	if homes[0] == "" {
		homes = slices.Compact([]string{t.settings[keyUser], "postgres", "template1"})
	}
	var failure error
	for _, home := range homes {
		r := &reader{target: t, access: access, home: home}
		err := r.enter(ctx, home)
		if err == nil {
			return newRetrying(r), nil
		}
		if failure == nil || dialects.ClassOf(failure) == dialects.Missing {
			failure = err
		}
		// A password file or host rule may admit the user to some databases only.
		switch class := dialects.ClassOf(err); {
		case class == dialects.Missing, class == dialects.Denied, class == dialects.Refused:
		case class == dialects.BadPassword && access.Password+t.settings[keyPassword] == "":
		default:
			return nil, err
		}
	}
	return nil, failure
}

// server is one of a target's hosts. Its address, if set, stands in for looking the host up.
type server struct{ host, address, port string }

func (s server) String() string {
	return net.JoinHostPort(s.host, s.port)
}

func (s settings) servers() []server {
	ports, addresses := s.list(keyPort), s.list(keyHostAddress)
	var servers []server
	for i, host := range s.list(keyHost) {
		servers = append(servers, server{host: host, address: addresses[min(i, len(addresses)-1)], port: ports[i]})
	}
	return servers
}

// errWrongRole is a server that is a primary where a standby is wanted, or the like.
var errWrongRole = failure(dialects.Refused, "no server is of the kind that target_session_attrs asks for", "check the hosts, or leave it out")

// connect tries each host in turn, as libpq does: one that turns the login away
// ends the search. pgx would give them all the first one's password.
func (t *target) connect(ctx context.Context, database string, access dialects.Access) (conn *pgconn.PgConn, used credential, err error) {
	roles := []string{t.settings.value(keyServerRole)}
	if roles[0] == "prefer-standby" {
		roles = []string{"standby", "any"}
	}
	for _, role := range roles {
		for _, at := range t.settings.servers() {
			config, configErr := t.settings.config(at, role, database, access)
			if configErr != nil {
				return nil, used, configErr
			}
			conn, used, err = t.logIn(ctx, at, config)
			if ctx.Err() != nil || !dialects.ClassOf(err).Transient() && !errors.Is(err, errWrongRole) {
				return conn, used, err
			}
		}
	}
	return nil, used, err
}

// logIn tries one server with and without TLS, as far as sslmode allows.
func (t *target) logIn(ctx context.Context, at server, config *pgconn.Config) (conn *pgconn.PgConn, used credential, failed error) {
	attempts, err := t.settings.attempts(at.host)
	if err != nil {
		return nil, used, err
	}
	for _, config.TLSConfig = range attempts {
		var first greeting
		config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
			return pgproto3.NewFrontend(io.TeeReader(r, &first), w)
		}
		conn, err = pgconn.ConnectConfig(ctx, config)
		used = first.credential(config.Password)
		if err == nil {
			return conn, used, nil
		}
		if offersNoTLS(err) && len(attempts) > 1 {
			continue
		}
		explained := t.loginError(ctx, at, config, err)
		refused := dialects.ClassOf(explained) == dialects.Refused
		// Of two refusals, the one over TLS tells more: the other is often just for being in plain text.
		if failed == nil || !refused || config.TLSConfig != nil {
			failed = explained
		}
		// A password that the server has had is not sent again, least of all in plain text.
		if errors.Is(explained, errWrongRole) || used.password != "" || !refused && !hungUp(err) {
			break
		}
	}
	return nil, used, failed
}

// config is for one attempt at one server. It has no TLS yet.
func (s settings) config(at server, role, database string, access dialects.Access) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(s.driverString(settings{
		keyHost: at.host, keyPort: at.port, keyDatabase: database, keyServerRole: role, keyPassFile: "",
		keySSLMode: sslDisable, keySSLRootCert: "",
	}))
	if err != nil {
		return nil, settingsError(err)
	}
	if config.Password = cmp.Or(access.Password, s[keyPassword]); config.Password == "" {
		config.Password = s.passwordFromFile(at, database)
	}
	config.RuntimeParams = map[string]string{"application_name": s.value(keyApplication), "client_encoding": "UTF8"}
	if options := s[keyOptions]; options != "" {
		config.RuntimeParams["options"] = options
	}
	config.AfterConnect = acceptRawBytes
	route(config, at, access)
	watch(config, access)
	return config, nil
}

// driverString spells out every setting that pgx acts on, so that it takes none from the environment.
func (s settings) driverString(spelt settings) string {
	// pgx insists on finding a service that the environment names.
	service := os.Getenv("PGSERVICE") != "" && exists(s[keyServiceFile])
	for name, rule := range rules {
		if rule.driver || service && (name == keyService || name == keyServiceFile) {
			spelt[name] = s.value(name)
		}
	}
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	var pairs []string
	for name, value := range spelt {
		pairs = append(pairs, string(name)+"='"+quote.Replace(value)+"'")
	}
	return strings.Join(pairs, " ")
}

// route applies hostaddr and the caller's dialler.
func route(config *pgconn.Config, at server, access dialects.Access) {
	if at.address != "" || access.Dial != nil {
		config.LookupFunc = func(context.Context, string) ([]string, error) {
			return []string{cmp.Or(at.address, at.host)}, nil
		}
	}
	if access.Dial != nil {
		config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := access.Dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return tunnelled{conn, farEnd{network, address}}, nil
		}
	}
}

// tunnelled reports the server's address rather than the tunnel's, because pgx
// dials that address again to cancel a statement.
type tunnelled struct {
	net.Conn
	server farEnd
}

func (t tunnelled) RemoteAddr() net.Addr { return t.server }

type farEnd struct{ network, address string }

func (f farEnd) Network() string { return f.network }
func (f farEnd) String() string  { return f.address }

// acceptRawBytes lets a database without an encoding send names that are not
// UTF-8, one of which would otherwise fail every read.
func acceptRawBytes(ctx context.Context, conn *pgconn.PgConn) error {
	if conn.ParameterStatus("server_encoding") != "SQL_ASCII" {
		return nil
	}
	return conn.Exec(ctx, "SET client_encoding = SQL_ASCII").Close()
}

// settingsError drops the connection string that pgx quotes. What it wraps names only files and keys.
func settingsError(err error) error {
	cause := "the connection settings cannot be used"
	if inner := errors.Unwrap(err); inner != nil {
		cause += ": " + inner.Error()
	}
	return invalid(cause, "check the target's parameters and the files that they name")
}
