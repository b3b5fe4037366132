package mysql

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func login(t *testing.T, url string, access dialects.Access) error {
	t.Helper()
	reader, err := parse(t, url).Open(t.Context(), access)
	if err != nil {
		if strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%v shows a password", err)
		}
		return err
	}
	defer reader.Close()
	// These users have no privileges, and so see only this database.
	_, err = reader.Schemas(t.Context(), "information_schema")
	return err
}

func wantAdvice(t *testing.T, err error, class dialects.Class, words string) {
	t.Helper()
	wantClass(t, err, class)
	if !strings.Contains(fmt.Sprint(err), words) {
		t.Errorf("%v lacks %q", err, words)
	}
}

// addUser creates a user for TCP and the socket, with privileges that are written as in GRANT.
func addUser(t *testing.T, server *servers.MySQL, name, conditions string, grants ...string) {
	t.Helper()
	for _, host := range []string{"%", "localhost"} {
		account := literal(name) + "@" + literal(host)
		must(t, server.Exec("", "CREATE USER "+account+" "+conditions))
		t.Cleanup(func() { must(t, server.Exec("", "DROP USER "+account)) })
		for _, grant := range grants {
			must(t, server.Exec("", "GRANT "+grant+" TO "+account))
		}
	}
}

func TestPasswordLogins(t *testing.T) {
	server := shared.Get(t)
	addUser(t, server, "keyed", "IDENTIFIED BY 's3cret#?@'")
	at := "@" + servers.Address(server.Port)
	t.Setenv("MYSQL_PWD", "")
	must(t, login(t, "mysql://keyed:s3cret#?@"+at, dialects.Access{}))
	must(t, login(t, "mysql://keyed:s3cret#?@@localhost/?socket="+server.Socket, dialects.Access{}))
	must(t, login(t, "mysql://keyed:old"+at, dialects.Access{Password: "s3cret#?@"}))
	wantClass(t, login(t, "mysql://keyed:s3cret"+at, dialects.Access{}), dialects.BadPassword)
	wantClass(t, login(t, "mysql://keyed"+at, dialects.Access{}), dialects.BadPassword)
	t.Setenv("MYSQL_PWD", "s3cret#?@")
	must(t, login(t, "mysql://keyed"+at, dialects.Access{}))
	wantClass(t, login(t, "mysql://keyed"+at+"/mysql", dialects.Access{}), dialects.Denied)
}

func TestAPasswordThatStopsWorkingIsReportedAsExpired(t *testing.T) {
	t.Parallel()
	server, root := shared.Get(t), open(t, "CREATE TABLE t (n INT)")
	addUser(t, server, "rotated", "IDENTIFIED BY 'first'", "SELECT ON "+root.Database+".*")
	url, expired := servers.MySQLURL(server.Port, "rotated", root.Database), 0
	wantClass(t, login(t, url, dialects.Access{Password: "wrong", Expired: func() { expired++ }}), dialects.BadPassword)
	dialecttest.Equal(t, "reports of a password that never worked", expired, 0)

	reader := serverReader(t, url, dialects.Access{Password: "first", Expired: func() { expired++ }})
	must(t, server.Exec("", "ALTER USER rotated@'%' IDENTIFIED BY 'second', rotated@localhost IDENTIFIED BY 'second'"))
	// A preview ends the session, so the next call logs in again.
	described := table(root, "t")
	_, err := dialecttest.Preview(t.Context(), reader, described.Object.Ref, described.Details.Columns)
	must(t, err)
	_, err = reader.Databases(t.Context())
	wantClass(t, err, dialects.BadPassword)
	dialecttest.Equal(t, "reports", expired, 1)
}

func TestFailedLoginsAreClassed(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	addUser(t, server, "locked", "ACCOUNT LOCK")
	wantAdvice(t, login(t, servers.MySQLURL(server.Port, "locked", ""), dialects.Access{}), dialects.Refused, "ACCOUNT UNLOCK")
	wantAdvice(t, login(t, server.URL("pasword=s3cret"), dialects.Access{}), dialects.Missing, "pasword=")
	wantClass(t, login(t, server.URL("absent"), dialects.Access{}), dialects.Missing)
	wantClass(t, login(t, server.URL("")+"?ssl-mode=required", dialects.Access{}), dialects.Refused)
	wantClass(t, login(t, server.URL("")+"?ssl-ca="+filepath.Join(t.TempDir(), "absent"), dialects.Access{}), dialects.Invalid)
	wantClass(t, login(t, "mysql://root@/?socket="+filepath.Join(t.TempDir(), "absent"), dialects.Access{}), dialects.Unreachable)
}

// dialTo stands for a tunnel to the server.
func dialTo(server *servers.MySQL, asked *string) dialects.Access {
	return dialects.Access{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		*asked = address
		return new(net.Dialer).DialContext(ctx, network, servers.Address(server.Port))
	}}
}

func TestTLSVerifiesTheServerAndPresentsACertificate(t *testing.T) {
	t.Parallel()
	authority, err := servers.NewAuthority()
	must(t, err)
	stranger, err := servers.NewAuthority()
	must(t, err)
	client, err := authority.Issue("certified")
	must(t, err)
	dir := t.TempDir()
	for name, content := range map[string][]byte{"ca": authority.Certificate, "other": stranger.Certificate, "cert": client.Certificate, "key": client.Key} {
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	server := servers.ForTest(t, servers.MySQLOptions{TLS: authority}.Start)
	addUser(t, server, "secure", "REQUIRE SSL")
	addUser(t, server, "certified", "REQUIRE X509")

	var asked string
	try := func(user, host, parameters string) error {
		return login(t, fmt.Sprintf("mysql://%s@%s/?%s", user, host, strings.ReplaceAll(parameters, "$", dir)), dialTo(server, &asked))
	}
	must(t, try("secure", servers.Host, ""))
	must(t, try("secure", servers.Host, "ssl-ca=$/ca&ssl-mode=verify_identity"))
	must(t, try("certified", "db.invalid", "ssl-ca=$/ca&ssl-cert=$/cert&ssl-key=$/key"))
	if asked != "db.invalid:3306" {
		t.Errorf("the tunnel was asked for %q", asked)
	}
	wantClass(t, try("secure", "db.invalid", "ssl-ca=$/ca&ssl-mode=verify_identity"), dialects.Refused)
	wantClass(t, try("secure", servers.Host, "ssl-ca=$/other"), dialects.Refused)
	wantClass(t, try("secure", servers.Host, "tls=true"), dialects.Refused)
	wantAdvice(t, login(t, "jdbc:mariadb://secure@db.invalid/?useSsl=true", dialTo(server, &asked)), dialects.Refused, "cannot trust")
	served, err := os.ReadFile(filepath.Join(filepath.Dir(server.Socket), "ssl-cert.pem"))
	must(t, err)
	list, err := authority.Revoke(time.Now().Add(time.Hour), served)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "crl"), list, 0o600))
	wantAdvice(t, try("secure", servers.Host, "ssl-ca=$/ca&ssl-crl=$/crl"), dialects.Refused, "revoked")
	wantClass(t, try("secure", servers.Host, "ssl-mode=disabled"), dialects.BadPassword)
	wantClass(t, try("certified", servers.Host, "ssl-ca=$/ca"), dialects.BadPassword)
}

func TestALostConnectionIsUnreachable(t *testing.T) {
	t.Parallel()
	proxy := servers.NewProxy(t, shared.Get(t).Port)
	reader, err := parse(t, servers.MySQLURL(proxy.Port, servers.MySQLRoot, "")).Open(t.Context(), dialects.Access{})
	must(t, err)
	defer reader.Close()
	proxy.Drop()
	for range 2 {
		_, err = reader.Databases(t.Context())
		wantClass(t, err, dialects.Unreachable)
	}
}

func TestAPasswordInTheUserIsRefusedWhereAnyNameIsLetIn(t *testing.T) {
	server := shared.Get(t)
	as := func(user string) string { return "mysql://" + servers.Address(server.Port) + "?user=" + user }
	addUser(t, server, "IAM:alice", "")
	addUser(t, server, "", "")
	wantAdvice(t, login(t, as("me:s3cret"), dialects.Access{}), dialects.Refused, "me:…")
	must(t, login(t, as("IAM:alice"), dialects.Access{}))
}
