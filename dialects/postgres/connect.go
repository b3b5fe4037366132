package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects"
)

// Open logs in to the target's database. If it names none, it tries the user's
// own, as psql does, and then those that every server begins with.
func (t *target) Open(ctx context.Context, access dialects.Access) (dialects.Reader, error) {
	homes := []string{t.settings[keyDatabase]}
	if homes[0] == "" {
		homes = slices.Compact([]string{t.settings[keyUser], "postgres", "template1"})
	}
	var failure error
	for _, home := range homes {
		r := &reader{target: t, access: access, home: home}
		err := r.enter(ctx, home)
		if err == nil {
			return r, nil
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

func (t *target) connect(ctx context.Context, database string, access dialects.Access) (*pgconn.PgConn, error) {
	config, err := t.config(database, access)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, t.loginError(ctx, config, err)
	}
	return conn, nil
}

func (t *target) config(database string, access dialects.Access) (*pgconn.Config, error) {
	s := maps.Clone(t.settings)
	s[keyDatabase], s[keyPassword] = database, cmp.Or(access.Password, s[keyPassword])
	config, err := pgconn.ParseConfig(s.driverString())
	if err != nil {
		return nil, settingsError(err)
	}
	config.RuntimeParams = map[string]string{"application_name": s.value(keyApplication), "client_encoding": "UTF8"}
	if options := s[keyOptions]; options != "" {
		config.RuntimeParams["options"] = options
	}
	if s[keyTLSMinimum] == "TLSv1.3" {
		for _, attempt := range append(config.Fallbacks, &pgconn.FallbackConfig{TLSConfig: config.TLSConfig}) {
			if attempt.TLSConfig != nil {
				attempt.TLSConfig.MinVersion = tls.VersionTLS13
			}
		}
	}
	config.AfterConnect = acceptRawBytes
	s.route(config, access)
	watch(config, access)
	return config, nil
}

// driverString spells out every setting, so that pgx takes none from the environment.
func (s settings) driverString() string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	var pairs []string
	// pgx insists on finding a service that the environment names.
	service := os.Getenv("PGSERVICE") != "" && exists(s[keyServiceFile])
	for name, rule := range rules {
		value := s.value(name)
		if name == keySSLKey && s.value(keySSLCert) == "" {
			value = ""
		}
		if rule.driver || service && (name == keyService || name == keyServiceFile) {
			pairs = append(pairs, string(name)+"='"+quote.Replace(value)+"'")
		}
	}
	return strings.Join(pairs, " ")
}

// route applies hostaddr and the caller's dialler.
func (s settings) route(config *pgconn.Config, access dialects.Access) {
	if s[keyHostAddress] != "" || access.Dial != nil {
		config.LookupFunc = func(_ context.Context, host string) ([]string, error) {
			if i := slices.Index(s.list(keyHost), host); s[keyHostAddress] != "" && i >= 0 {
				host = cmp.Or(s.list(keyHostAddress)[i], host)
			}
			return []string{host}, nil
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
