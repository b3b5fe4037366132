package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
	"schematree/dialects/postgres"
)

func openText(t *testing.T, text string, access dialects.Access) (dialects.Reader, error) {
	target, err := postgres.Dialect{}.Parse(text)
	if err != nil {
		return nil, err
	}
	return target.Open(t.Context(), access)
}

// logIn returns the name of the database in which a login lands.
func logIn(t *testing.T, text string, access dialects.Access) (string, error) {
	t.Helper()
	reader, err := parse(t, text).Open(t.Context(), access)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	databases, err := reader.Databases(t.Context())
	dialecttest.Must(t, err)
	return databases[slices.IndexFunc(databases, func(d catalog.Database) bool { return d.Current })].Name, nil
}

func TestLogins(t *testing.T) {
	authority, err := servers.NewAuthority()
	dialecttest.Must(t, err)
	stranger, err := servers.NewAuthority()
	dialecttest.Must(t, err)
	client, err := authority.Issue("carol")
	dialecttest.Must(t, err)
	server := servers.ForTest(t, servers.PostgresOptions{
		TLS: authority, Settings: []string{"password_encryption=scram-sha-256"},
		Rules: []string{"host all alice all scram-sha-256", "hostssl all carol all cert", "host all carol all reject"},
	}.Start)
	dialecttest.Must(t, server.Exec("postgres", "CREATE DATABASE shop", "CREATE DATABASE dave",
		"CREATE USER alice PASSWORD '"+secret+"'; CREATE USER carol; CREATE USER dave; CREATE USER full_up CONNECTION LIMIT 0"))

	closed, err := servers.FreePort()
	dialecttest.Must(t, err)
	t.Setenv("HOME", t.TempDir())
	at := fmt.Sprintf("host=%s port=%d ", servers.Host, server.Port)
	alice := at + "dbname=shop user=alice "
	verified := " sslmode=verify-full sslrootcert=" + writeFile(t, "root.crt", string(authority.Certificate))
	certificate := " sslcert=" + writeFile(t, "carol.crt", string(client.Certificate)) + " sslkey=" + writeFile(t, "carol.key", string(client.Key))
	passwords := writeFile(t, "pgpass", fmt.Sprintf("# mine\r\n%s:%d:shop:alice:%s\r\n", servers.Host, server.Port, secret))
	services := writeFile(t, "services", "[shop]\npassword="+secret+"\n")

	for name, login := range map[string]struct {
		target, variable, value, want string
		access                        dialects.Access
	}{
		"password in the target":     {target: alice + "password=" + secret, want: "shop"},
		"password from the caller":   {target: alice + "password=old", access: dialects.Access{Password: secret}, want: "shop"},
		"password in PGPASSWORD":     {target: parse(t, alice).Redacted(), variable: "PGPASSWORD", value: secret, want: "shop"},
		"password in a file":         {target: alice, variable: "PGPASSFILE", value: passwords, want: "shop"},
		"password in a service":      {target: parse(t, alice+"service=shop servicefile="+services).Redacted(), want: "shop"},
		"verified TLS":               {target: alice + "channel_binding=require password=" + secret + verified, want: "shop"},
		"client certificate":         {target: at + "user=carol dbname=shop" + verified + certificate, want: "shop"},
		"socket":                     {target: fmt.Sprintf("postgres:///shop?host=%s&port=%d&user=dave", server.Dir, server.Port), want: "shop"},
		"address beside a name":      {target: at + "user=dave host=named.invalid hostaddr=" + servers.Host, want: "dave"},
		"second host":                {target: fmt.Sprintf("postgres://dave@%s,%s", servers.Address(closed), servers.Address(server.Port)), want: "dave"},
		"the user's own database":    {target: at + "user=dave", want: "dave"},
		"no database of that name":   {target: at + "user=alice password=" + secret, want: "postgres"},
		"a later PGSSLMODE is inert": {target: parse(t, at+"user=dave").Redacted(), variable: "PGSSLMODE", value: "verify-full", want: "dave"},
		"a service in another file":  {target: parse(t, alice+"service=shop servicefile="+services).Redacted(), variable: "PGSERVICE", value: "shop", want: "shop"},
	} {
		t.Run(name, func(t *testing.T) {
			if login.variable != "" {
				t.Setenv(login.variable, login.value)
			}
			database, err := logIn(t, login.target, login.access)
			dialecttest.Must(t, err)
			dialecttest.Equal(t, "database", database, login.want)
		})
	}

	untrusted := " sslrootcert=" + writeFile(t, "other.crt", string(stranger.Certificate))
	for name, login := range map[string]struct {
		target string
		class  dialects.Class
		word   string
	}{
		"no password":              {alice, dialects.BadPassword, "needs a password"},
		"wrong password":           {alice + "password=not-" + secret, dialects.BadPassword, "refused"},
		"no such user":             {at + "user=nobody", dialects.Refused, "nobody"},
		"password in the user":     {at + "user=nobody:" + secret, dialects.Refused, "nobody:"},
		"password in the database": {at + "user=dave dbname=pasword=" + secret, dialects.Missing, "does not exist"},
		"password after a colon":   {at + "user=dave application_name=pwd:" + secret, dialects.Invalid, "application_name"},
		"no such database":         {at + "user=dave dbname=absent", dialects.Missing, "absent"},
		"no room":                  {at + "user=full_up", dialects.Busy, "too many"},
		"no client certificate":    {at + "user=carol" + verified, dialects.Refused, "certificate"},
		"unknown authority":        {alice + "sslmode=verify-full" + untrusted, dialects.Refused, "cannot trust"},
		"unknown issuer":           {alice + "sslmode=verify-ca" + untrusted, dialects.Refused, "cannot trust"},
		"wrong host name":          {alice + "host=named.invalid hostaddr=" + servers.Host + verified, dialects.Refused, "named.invalid"},
		"certificate gone":         {alice + "password=" + secret + " sslmode=verify-ca sslrootcert=/gone.crt", dialects.Invalid, "/gone.crt"},
		"password in a path":       {alice + "sslmode=require sslrootcert=/u:" + secret + "@h", dialects.Invalid, "sslrootcert"},
		"dead port":                {fmt.Sprintf("postgres://u:%s@%s", secret, servers.Address(closed)), dialects.Unreachable, "refused"},
		"dead socket":              {"host=" + t.TempDir(), dialects.Unreachable, "no such file"},
	} {
		t.Run(name, func(t *testing.T) {
			reader, err := openText(t, login.target, dialects.Access{})
			if err == nil {
				reader.Close()
			}
			t.Log(err)
			wantError(t, err, login.class, login.word)
		})
	}
}

func TestRequiredTLSNeverFallsBackToPlainText(t *testing.T) {
	t.Parallel()
	_, err := logIn(t, shared.Get(t).URL("postgres")+"?sslmode=require", dialects.Access{})
	wantError(t, err, dialects.Refused, "TLS")
}

func TestAServerWithOnlyOldTLSIsNamedAsSuch(t *testing.T) {
	t.Parallel()
	authority, err := servers.NewAuthority()
	dialecttest.Must(t, err)
	server := servers.ForTest(t, servers.PostgresOptions{
		TLS: authority, Settings: []string{"ssl_min_protocol_version=TLSv1.1", "ssl_max_protocol_version=TLSv1.1", "ssl_ciphers=HIGH:@SECLEVEL=0"},
	}.Start)
	_, err = logIn(t, server.URL("postgres")+"?sslmode=require", dialects.Access{})
	wantError(t, err, dialects.Refused, "version of TLS", "1.2")
	_, err = logIn(t, server.URL("postgres")+"?sslmode=require&ssl_min_protocol_version=TLSv1.1", dialects.Access{})
	dialecttest.Must(t, err)
}

func TestARefusedPasswordCostsOneDatabaseUnlessItHasExpired(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.PostgresOptions{Rules: []string{"host trusting alice all trust", "host all alice all scram-sha-256"}}.Start)
	dialecttest.Must(t, server.Exec("postgres", "CREATE DATABASE trusting", "CREATE DATABASE other",
		"SET password_encryption = 'scram-sha-256'", "CREATE USER alice PASSWORD '"+secret+"'"))
	open := func(parameters string) dialects.Reader {
		reader, err := openText(t, fmt.Sprintf("host=%s port=%d user=alice %s", servers.Host, server.Port, parameters), dialects.Access{})
		dialecttest.Must(t, err)
		t.Cleanup(func() { _ = reader.Close() })
		return reader
	}
	passwords := writeFile(t, "pgpass", "*:*:postgres:*:"+secret+"\n*:*:other:*:wrong\n")
	for _, parameters := range []string{"dbname=trusting passfile=/gone", "dbname=trusting password=wrong", "dbname=postgres passfile=" + passwords} {
		_, err := open(parameters).Schemas(t.Context(), "other")
		wantError(t, err, dialects.Denied, "password")
	}

	reader := open("dbname=postgres password=" + secret)
	dialecttest.Must(t, server.Exec("postgres", "ALTER USER alice VALID UNTIL 'yesterday'"))
	_, err := reader.Schemas(t.Context(), "other")
	wantError(t, err, dialects.BadPassword, "was refused")
}

func TestAnUnsupportedReadIsNotBlamedOnTheServersAge(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.PostgresOptions{Settings: []string{"allow_system_table_mods=on"}}.Start)
	// It stands for whatever a current server or a proxy answers with 0A000.
	db := newDatabaseOn(t, server,
		`UPDATE pg_proc SET proname = 'unused' WHERE oid = 'has_database_privilege(oid, text)'::regprocedure`,
		`CREATE FUNCTION pg_catalog.has_database_privilege(oid, text) RETURNS boolean
		LANGUAGE plpgsql AS 'BEGIN RAISE feature_not_supported USING MESSAGE = ''not here''; END'`)
	reader, err := db.Target.Open(t.Context(), dialects.Access{})
	dialecttest.Must(t, err)
	defer reader.Close()
	_, err = reader.Databases(t.Context())
	wantError(t, err, dialects.Denied, "does not support", "not here")
}

func TestDiallerIsGivenTheUnresolvedHost(t *testing.T) {
	t.Parallel()
	port := shared.Get(t).Port
	_, err := logIn(t, "postgres://postgres@behind.invalid:7/postgres", dialects.Access{
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			dialecttest.Equal(t, "address", network+" "+address, "tcp behind.invalid:7")
			return new(net.Dialer).DialContext(ctx, network, servers.Address(port))
		},
	})
	dialecttest.Must(t, err)
}

func TestTargetsSchemaIsTheSearchPath(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE SCHEMA "App"`)
	for _, parameter := range []string{"schema=App", `options=-csearch_path="App",pg_catalog`} {
		s := db.through(db.server.URL(db.name) + "?" + parameter).open()
		dialecttest.Equal(t, parameter, s.Schemas().SearchPath, []string{"App"})
	}
}

func TestDatabaseThatRefusesEntryIsMarkedAndOthersLoad(t *testing.T) {
	t.Parallel()
	db, private, other := newDatabase(t), newDatabase(t), newDatabase(t, "CREATE TABLE elsewhere ()")
	s := db.as("REVOKE CONNECT ON DATABASE " + private.name + " FROM PUBLIC").open()
	databases, err := s.Reader.Databases(t.Context())
	dialecttest.Must(t, err)
	if !slices.Contains(databases, catalog.Database{Name: private.name, Denied: "the role lacks the CONNECT privilege"}) {
		t.Errorf("%s is not marked in %v", private.name, databases)
	}
	_, err = s.Reader.Schemas(t.Context(), private.name)
	wantError(t, err, dialects.Denied, private.name)

	objects, err := s.Reader.Objects(t.Context(), catalog.Selection{Database: other.name})
	dialecttest.Must(t, err)
	dialecttest.Equal(t, "objects elsewhere", len(objects), 1)
	dialecttest.Equal(t, "objects at home", s.All(), nil)
}

func TestTransactionPoolerCarriesEverythingAndKeepsNothing(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, showcase(t), `CREATE VIEW session AS SELECT concat_ws(' ',
		(SELECT count(*) FROM pg_cursors WHERE name NOT IN ('', 'schematree')), (SELECT count(*) FROM pg_prepared_statements),
		current_setting('search_path'), current_setting('enable_seqscan'), current_setting('IntervalStyle')) AS state`)
	pooled := servers.PostgresURL(servers.ForTest(t, db.server.StartPgBouncer).Port, servers.Superuser, db.name)
	// The two share one connection to the server.
	first, second := db.through(pooled+"?schema=lab").open(), db.through(pooled).open()
	direct := db.open()
	for _, s := range []*dialecttest.Session{first, second} {
		dialecttest.Equal(t, "objects", s.All(), direct.All())
		dialecttest.Equal(t, "markers", s.ReadMarkers(catalog.DatabaseVersion{}).Objects, direct.ReadMarkers(catalog.DatabaseVersion{}).Objects)
	}
	first.ReadMarkers(catalog.DatabaseVersion{})
	view := direct.Ref(catalog.View, "session")
	dialecttest.Equal(t, "session", second.Preview(view), direct.Preview(view))
}

func TestASavedTargetHeedsNoVariableButThoseOfPasswords(t *testing.T) {
	saved := parse(t, shared.Get(t).URL("postgres")).Redacted()
	// These are all that pgx reads.
	for variable := range strings.FieldsSeq(`PGHOST PGPORT PGDATABASE PGUSER PGPASSWORD PGPASSFILE PGAPPNAME PGCONNECT_TIMEOUT
		PGSSLMODE PGSSLKEY PGSSLCERT PGSSLCERTMODE PGSSLSNI PGSSLROOTCERT PGSSLPASSWORD PGSSLNEGOTIATION PGTARGETSESSIONATTRS
		PGSERVICE PGSERVICEFILE PGTZ PGOPTIONS PGMINPROTOCOLVERSION PGMAXPROTOCOLVERSION PGCHANNELBINDING PGREQUIREAUTH`) {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "nonsense")
			_, err := logIn(t, saved, dialects.Access{})
			dialecttest.Must(t, err)
		})
	}
}

func TestAPasswordInTheUserIsRefusedWhereAnyNameIsLetIn(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	pooler := servers.ForTest(t, server.StartPgBouncer)
	at := func(port int) string { return fmt.Sprintf("host=%s port=%d dbname=postgres ", servers.Host, port) }
	_, err := logIn(t, at(pooler.Port)+"user=me:"+secret, dialects.Access{})
	wantError(t, err, dialects.Refused, "me:…")

	dialecttest.Must(t, server.Exec("postgres", `CREATE USER "IAM:alice"`))
	_, err = logIn(t, at(server.Port)+"user=IAM:alice", dialects.Access{})
	dialecttest.Must(t, errors.Join(err, server.Exec("postgres", `DROP USER "IAM:alice"`)))
}
