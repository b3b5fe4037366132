package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects"
	"schematree/dialects/internal/transport"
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
var errWrongRole = dialects.NewError(dialects.Refused, "no server is of the kind that target_session_attrs asks for", "check the hosts, or leave it out")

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
		if config.TLSConfig == nil && errors.Is(err, transport.ErrUntrusted) {
			// Here psql goes on in plain text. If the server allows that, unverified TLS is no worse, and hides the password.
			if !admitsPlainText(ctx, config) {
				break
			}
			config.TLSConfig = attempts[0].Clone()
			config.TLSConfig.VerifyConnection = nil
		}
		first := recordGreeting(config)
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

// admitsPlainText reports whether a server begins a login without TLS. It is sent no password.
func admitsPlainText(ctx context.Context, config *pgconn.Config) bool {
	probe := config.Copy()
	probe.Password, probe.RequireAuth = "", "none"
	first := recordGreeting(probe)
	conn, err := pgconn.ConnectConfig(ctx, probe)
	if err == nil {
		_ = conn.Close(ctx)
		return true
	}
	return first.method() != 0
}

// config is for one attempt at one server. It has no TLS yet.
func (s settings) config(at server, role, database string, access dialects.Access) (*pgconn.Config, error) {
	config, err := s.driverConfig(settings{
		keyHost: at.host, keyPort: at.port, keyDatabase: database, keyServerRole: role, keyPassFile: "",
		keySSLMode: sslDisable, keySSLRootCert: "",
	})
	if err != nil {
		return nil, settingsError(err)
	}
	config.Password = cmp.Or(access.Password, s[keyPassword])
	if config.Password == "" {
		config.Password = s.passwordFromFile(at, database)
	}
	config.RuntimeParams = map[string]string{"application_name": s.value(keyApplication), "client_encoding": "UTF8"}
	if options := s[keyOptions]; options != "" {
		config.RuntimeParams["options"] = options
	}
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		// A pooler may let any name in, as a role of its own choice.
		if role := conn.ParameterStatus("session_authorization"); dialects.MayJoinPassword(config.User) && role != config.User {
			return dialects.NoSuchAccount(config.User)
		}
		return acceptRawBytes(ctx, conn)
	}
	route(config, at, access)
	watch(config, access)
	return config, nil
}

// driverConfig spells out every setting that pgx acts on, so that it takes none from the environment.
func (s settings) driverConfig(spelt settings) (*pgconn.Config, error) {
	if os.Getenv("PGSERVICE") != "" {
		// pgx then insists on reading a service, so it is given an empty one.
		file, err := pipeOf("[none]\n")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		spelt[keyService], spelt[keyServiceFile] = "none", fmt.Sprint("/dev/fd/", file.Fd())
	}
	for name, rule := range rules {
		if rule.driver {
			spelt[name] = s.value(name)
		}
	}
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	var pairs []string
	for name, value := range spelt {
		pairs = append(pairs, string(name)+"='"+quote.Replace(value)+"'")
	}
	return pgconn.ParseConfig(strings.Join(pairs, " "))
}

// pipeOf returns a file that reads as a short text, and needs no disk.
func pipeOf(text string) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	_, _ = writer.WriteString(text) // An empty pipe has room for it.
	return reader, nil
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
