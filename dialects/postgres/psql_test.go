package postgres_test

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/youmark/pkcs8"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

// outcome is how a login ends.
type outcome string

const (
	refused   outcome = "refused"
	plainText outcome = "plain text"
	encrypted outcome = "TLS"
)

// comparison is one login, made by psql and by us. In its texts, $name is a fixture.
type comparison struct {
	target string
	// env is NAME=value pairs. home is path=fixture pairs, with :mode after the fixture unless it is 600.
	env, home string
	// text is the fixture named "text".
	text string
	psql outcome
	// documented, if set, are the words by which the manual says that we refuse what psql lets in.
	documented string
	// keepsTLS says that we use TLS where psql falls back to plain text.
	keepsTLS bool
	// says is part of our refusal.
	says string
	// since is the first psql that knows the setting.
	since int
}

// The servers are $plain without TLS, $tls with a certificate for its address,
// and $named with one that has only the common name db.test, from an intermediate.
// Of the users, open needs nothing, secure needs TLS, alice a password and carol a certificate.
var comparisons = map[string]comparison{
	"default without TLS": {target: "$plain", psql: plainText},
	"default with TLS":    {target: "$tls", psql: encrypted},
	"disable":             {target: "$tls sslmode=disable", psql: plainText},
	"allow":               {target: "$tls sslmode=allow", psql: plainText},
	"allow, made to":      {target: "$tls sslmode=allow user=secure", psql: encrypted},
	"require":             {target: "$tls sslmode=require", psql: encrypted},
	"require without TLS": {target: "$plain sslmode=require", psql: refused, says: "offers no TLS"},
	"require on a socket": {target: "$socket sslmode=verify-full", psql: plainText},
	"an empty mode":       {target: "$plain sslmode=''", env: "PGSSLMODE=require", psql: refused},
	"a repeated mode":     {target: "$plainURL?sslmode=disable&sslmode=require", psql: refused},
	"PGSSLMODE":           {target: "$plain", env: "PGSSLMODE=require", psql: refused},
	"PGSSLMODE overruled": {target: "$plain sslmode=prefer", env: "PGSSLMODE=require", psql: plainText},

	"ssl=true":               {target: "$plainURL?ssl=true", psql: refused},
	"ssl=true after disable": {target: "$plainURL?sslmode=disable&ssl=true", psql: refused},
	"ssl=true, then disable": {target: "$plainURL?ssl=true&sslmode=disable", psql: plainText, documented: "the strongest counts"},
	"requiressl in a URL":    {target: "$plainURL?requiressl=1", psql: refused, says: "offers no TLS"},
	"requiressl in a string": {target: "$tls requiressl=1", psql: encrypted},
	"requiressl off":         {target: "$plainURL?requiressl=0", psql: plainText},
	"PGREQUIRESSL":           {target: "$plain", env: "PGREQUIRESSL=1", psql: refused},
	"PGREQUIRESSL overruled": {target: "$plain", env: "PGREQUIRESSL=1 PGSSLMODE=disable", psql: plainText},
	"upper case":             {target: "$plainURL?SSLMODE=require", psql: refused},
	"Go's tls":               {target: "$plainURL?tls=true", psql: refused},
	"JDBC's channelBinding":  {target: "$plainURL?channelBinding=require", psql: refused},
	"JDBC's gssEncMode":      {target: "$plainURL?gssEncMode=require", psql: refused},
	"an unknown parameter":   {target: "$plainURL?encrypt=true", psql: refused, says: `"encrypt"`},
	"a second question mark": {target: "$plainURL?application_name=a?sslmode=require", psql: refused},
	"a swallowed pair":       {target: "$plain application_name= sslmode=require", psql: plainText, documented: "holds another setting"},

	"verify-ca":                       {target: "$tls sslmode=verify-ca sslrootcert=$root", psql: encrypted},
	"verify-ca without a root":        {target: "$tls sslmode=verify-ca", psql: refused, says: "sslrootcert"},
	"verify-full":                     {target: "$tls sslmode=verify-full", env: "PGSSLROOTCERT=$root", psql: encrypted},
	"verify-full without a root":      {target: "$tls sslmode=verify-full", psql: refused, says: "sslrootcert=system"},
	"verify-full with root.crt":       {target: "$tls sslmode=verify-full", home: ".postgresql/root.crt=root", psql: encrypted},
	"verify-full of another name":     {target: "$tls sslmode=verify-full sslrootcert=$root host=db.test hostaddr=127.0.0.1", psql: refused},
	"a common name alone":             {target: "$named sslmode=verify-full sslrootcert=$root host=DB.test hostaddr=127.0.0.1", psql: encrypted},
	"another common name":             {target: "$named sslmode=verify-full sslrootcert=$root", psql: refused, says: `it is for "db.test"`},
	"verify-ca of another name":       {target: "$named sslmode=verify-ca sslrootcert=$root", psql: encrypted},
	"verify-full without SNI":         {target: "$named sslmode=verify-full sslrootcert=$root sslsni=0", psql: refused},
	"require with a wrong root":       {target: "$tls sslmode=require", home: ".postgresql/root.crt=stranger", psql: refused, says: "cannot trust"},
	"prefer with a wrong root":        {target: "$tls", home: ".postgresql/root.crt=stranger", psql: plainText, keepsTLS: true},
	"prefer, wrong root, a password":  {target: "$tls user=alice password=s3cr3t sslrootcert=$stranger", psql: plainText, keepsTLS: true},
	"prefer, wrong root and password": {target: "$tls user=alice password=x sslrootcert=$stranger", psql: refused, says: "was refused"},
	"allow, wrong root, TLS needed":   {target: "$tls sslmode=allow user=secure sslrootcert=$stranger", psql: refused, says: "cannot trust"},
	"prefer, wrong root, TLS needed":  {target: "$tls user=secure sslrootcert=$stranger", psql: refused, says: "cannot trust"},
	"a missing root, disable":         {target: "$tls sslmode=disable sslrootcert=/gone", psql: plainText},
	"a missing root, prefer":          {target: "$tls", env: "PGSSLROOTCERT=/gone", psql: encrypted},
	"a missing root, require":         {target: "$tls sslmode=require sslrootcert=/gone", psql: encrypted, documented: "cannot be read", says: "/gone"},
	"the system's roots":              {target: "$tls sslrootcert=system", psql: encrypted, since: 16},
	"the system's roots, any name":    {target: "$named sslrootcert=system sslmode=verify-ca", psql: refused},
	"the system's roots, no TLS":      {target: "$plain sslrootcert=system", psql: refused, since: 16},

	"an address alone, verify-full": {target: "$verified host='' hostaddr=127.0.0.1", psql: refused, says: "host"},
	"a second address alone":        {target: "$verified host=db.test, hostaddr=127.0.0.1,127.0.0.1 port=$closedPort,$tlsPort", psql: refused, says: "host"},
	"an address alone, verify-ca":   {target: "$verified host='' hostaddr=127.0.0.1 sslmode=verify-ca", psql: encrypted},
	"a second address, verify-ca":   {target: "$verified host=db.test, hostaddr=127.0.0.1,127.0.0.1 port=$closedPort,$tlsPort sslmode=verify-ca", psql: encrypted},
	"a leaf alone as the root":      {target: "$verified sslrootcert=$leaf", psql: refused, says: "cannot trust"},
	"a leaf beside its root":        {target: "$verified sslrootcert=$leafAndRoot", psql: encrypted},
	"an intermediate alone":         {target: "$named sslmode=verify-ca sslrootcert=$intermediate", psql: refused, says: "cannot trust"},
	"an intermediate and its root":  {target: "$named sslmode=verify-ca sslrootcert=$chain", psql: encrypted},

	"root.crl revokes":      {target: "$tls sslmode=require", home: ".postgresql/root.crt=root .postgresql/root.crl=revoking", psql: refused, says: "revoked"},
	"root.crl is clean":     {target: "$tls sslmode=require", home: ".postgresql/root.crt=root .postgresql/root.crl=clean", psql: encrypted},
	"root.crl without root": {target: "$tls sslmode=require", home: ".postgresql/root.crl=revoking", psql: encrypted},
	"sslcrl revokes":        {target: "$verified sslcrl=$revoking", psql: refused, says: "revoked"},
	"PGSSLCRL revokes":      {target: "$verified", env: "PGSSLCRL=$revoking", psql: refused, says: "revoked"},
	"sslcrl over root.crl":  {target: "$verified sslcrl=$clean", home: ".postgresql/root.crl=revoking", psql: encrypted},
	"an outdated list":      {target: "$verified sslcrl=$outdated", psql: refused, says: "no current revocation list"},
	"a stranger's list":     {target: "$verified sslcrl=$foreign", psql: refused, says: "no current revocation list"},
	"a missing list":        {target: "$verified sslcrl=/gone", psql: encrypted, documented: "cannot be read"},
	"sslcrldir revokes":     {target: "$verified sslcrldir=$HOME/lists", home: "lists/$hash.r0=revoking", psql: refused, says: "revoked"},
	"sslcrldir is clean":    {target: "$verified sslcrldir=$HOME/lists", home: "lists/$hash.r0=clean", psql: encrypted},

	"a client certificate":        {target: "$tls user=carol sslcert=$cert sslkey=$key", psql: encrypted},
	"one in the home directory":   {target: "$tls user=carol", home: ".postgresql/postgresql.crt=cert .postgresql/postgresql.key=key", psql: encrypted},
	"a key that others can read":  {target: "$tls user=carol sslcert=$cert", home: ".postgresql/postgresql.key=key:644", psql: refused, says: "chmod 600"},
	"a bad key without TLS":       {target: "$plain sslcert=$cert", home: ".postgresql/postgresql.key=key:644", psql: plainText},
	"a bad key with TLS on offer": {target: "$tls sslcert=$cert", home: ".postgresql/postgresql.key=key:644", psql: plainText, documented: "cannot be read"},
	"a missing certificate":       {target: "$tls sslcert=/gone sslkey=/gone", psql: encrypted},
	"one that is needed":          {target: "$tls user=carol sslcert=/gone", psql: refused, says: "/gone"},
	"a PKCS#8 key":                {target: "$tls user=carol sslcert=$cert sslkey=$pkcs8 sslpassword=s3cr3t", psql: encrypted},
	"its passphrase wrong":        {target: "$tls user=carol sslcert=$cert sslkey=$pkcs8 sslpassword=x", psql: refused, says: "passphrase"},
	"sslcertmode=disable":         {target: "$tls user=carol sslcert=$cert sslkey=$key sslcertmode=disable", psql: refused},
	"sslcertmode=require":         {target: "$tls sslcertmode=require", psql: refused},

	"TLS 1.3 at least":       {target: "$named sslmode=require ssl_min_protocol_version=TLSv1.3", psql: refused, says: "version of TLS"},
	"TLS 1.2 at most":        {target: "$named sslmode=require ssl_max_protocol_version=TLSv1.2", psql: encrypted},
	"TLS 1.2 too old":        {target: "$tls sslmode=require", env: "PGSSLMAXPROTOCOLVERSION=TLSv1.2", psql: refused},
	"direct TLS, if any":     {target: "$tls sslnegotiation=direct", psql: refused},
	"channel binding":        {target: "$tls user=alice password=s3cr3t channel_binding=require", psql: encrypted},
	"no channel to bind":     {target: "$plain user=alice password=s3cr3t", env: "PGCHANNELBINDING=require", psql: refused},
	"no password to bind":    {target: "$tls channel_binding=require", psql: refused},
	"require_auth met":       {target: "$plain user=alice password=s3cr3t require_auth=scram-sha-256", psql: plainText, since: 16},
	"require_auth unmet":     {target: "$plain require_auth=scram-sha-256", psql: refused},
	"GSS encryption":         {target: "$plain", env: "PGGSSENCMODE=require", psql: refused},
	"another peer":           {target: "$socket requirepeer=nobody-at-all", psql: refused},
	"a peer over TCP":        {target: "$plain requirepeer=nobody-at-all", psql: plainText, documented: "`requirepeer`"},
	"a standby is needed":    {target: "$plain target_session_attrs=standby", psql: refused, says: "target_session_attrs"},
	"a standby is preferred": {target: "$plain target_session_attrs=prefer-standby", psql: plainText},
	"a first host untrusted": {target: "$verified host=127.0.0.1,127.0.0.1 port=$namedPort,$tlsPort", psql: refused},

	"a service":                    {target: "$plain service=s", home: ".pg_service.conf=text", text: "[s]\nsslmode=require", psql: refused},
	"a service over variables":     {target: "$plain", env: "PGSERVICE=s PGSSLMODE=require", home: ".pg_service.conf=text", text: "[s]\nsslmode=disable", psql: plainText},
	"a service's first value":      {target: "$plain service=s", home: ".pg_service.conf=text", text: "[s]\nsslmode=require\nsslmode=disable", psql: refused},
	"a service defined twice":      {target: "$plain service=s", home: ".pg_service.conf=text", text: "[s]\nsslmode=require\n[s]\nsslmode=disable", psql: refused},
	"a service's requiressl":       {target: "$plain service=s", env: "PGSERVICEFILE=$text", text: "[s]\nrequiressl=1", psql: refused},
	"a service's misspelling":      {target: "$plain service=s", env: "PGSERVICEFILE=$text", text: "[s]\nsslmod=require", psql: refused, says: "sslmod"},
	"a service beside odd lines":   {target: "$plain", env: "PGSERVICE=s PGSERVICEFILE=$text", text: "[r]\nodd\n[s]\nsslmode=disable", psql: plainText},
	"a service over an absent one": {target: "$plain service=s", env: "PGSERVICE=absent PGSERVICEFILE=$text", text: "[s]\nsslmode=disable", psql: plainText},
	"a service's password":         {target: "$plain user=alice service=s", env: "PGSERVICEFILE=$text PGPASSWORD=x", text: "[r]\nodd\n[s]\npassword=s3cr3t", psql: plainText},

	"no password":               {target: "$plain user=alice", psql: refused, says: "needs a password"},
	"PGPASSWORD":                {target: "$plain user=alice", env: "PGPASSWORD=s3cr3t", psql: plainText},
	"PGPASSWORD over .pgpass":   {target: "$plain user=alice", env: "PGPASSWORD=x", home: ".pgpass=text", text: "*:*:*:*:s3cr3t", psql: refused},
	".pgpass":                   {target: "$plain user=alice", home: ".pgpass=text", text: "*:*:*:bob:x\n127.0.0.1:$plainPort:postgres:alice:s3\\cr3t:note", psql: plainText},
	".pgpass open to others":    {target: "$plain user=alice", home: ".pgpass=text:640", text: "*:*:*:*:s3cr3t", psql: refused, says: "chmod 600"},
	".pgpass of another host":   {target: "$plain user=alice", env: "PGPASSFILE=$text", text: "db.test:*:*:*:s3cr3t", psql: refused},
	".pgpass by name":           {target: "$plain user=alice host=db.test hostaddr=127.0.0.1 passfile=$text", text: "db.test:*:*:*:s3cr3t", psql: plainText},
	".pgpass of a second host":  {target: "$twoHosts user=alice", home: ".pgpass=text", text: "*:$plainPort:*:*:s3cr3t", psql: plainText},
	".pgpass of the first host": {target: "$twoHosts user=alice", home: ".pgpass=text", text: "*:$closedPort:*:*:s3cr3t", psql: refused},
	".pgpass of a socket":       {target: "$socket user=alice", home: ".pgpass=text", text: "$socketDir:*:*:*:s3cr3t", psql: plainText},
	".pgpass of localhost":      {target: "$socket user=alice", home: ".pgpass=text", text: "localhost:*:*:*:s3cr3t", psql: refused},
}

func TestLoginsEndAsThoseOfPsql(t *testing.T) {
	psql, version := findPsql(t)
	fixtures := startFixtures(t)
	manual := strings.Join(strings.Fields(readFile(t, "../../docs/connecting.md")), " ")
	for name, c := range comparisons {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS != "linux" && strings.Contains(c.target, "=system") {
				t.Skip("only on Linux does SSL_CERT_FILE stand in for the system's roots")
			}
			target := c.prepare(t, fixtures)
			if version >= c.since {
				got, output := psqlLogin(t, psql, target)
				dialecttest.Equal(t, "psql, which said "+output, got, c.psql)
			}
			want := c.psql
			if c.keepsTLS {
				want = encrypted
			}
			if c.documented != "" {
				want = refused
				dialecttest.Equal(t, "whether the manual says "+c.documented, strings.Contains(manual, c.documented), true)
			}
			got, err := ourLogin(t, target)
			dialecttest.Equal(t, fmt.Sprint("our login, with the error ", err), got, want)
			if err != nil {
				wantError(t, err, dialects.ClassOf(err), c.says)
			}
		})
	}
}

func findPsql(t *testing.T) (path string, version int) {
	path, err := servers.FindPostgres("psql")
	servers.Require(t, err)
	output, err := exec.Command(path, "--version").Output()
	dialecttest.Must(t, err)
	version, err = strconv.Atoi(regexp.MustCompile(`\d+`).FindString(string(output)))
	dialecttest.Must(t, err)
	if version < 15 {
		t.Skip("before 15, psql ignores HOME and would read the real home directory")
	}
	return path, version
}

func psqlLogin(t *testing.T, psql, target string) (outcome, string) {
	output, err := exec.CommandContext(t.Context(), psql, "-XwAt", "-d", target, "-c", "TABLE session").CombinedOutput()
	if err != nil {
		return refused, string(output)
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return outcome(lines[len(lines)-1]), string(output)
}

func ourLogin(t *testing.T, text string) (outcome, error) {
	reader, err := openText(t, text, dialects.Access{})
	if err != nil {
		return refused, err
	}
	defer reader.Close()
	view := catalog.Ref{Database: "postgres", Schema: "public", Kind: catalog.View, Name: "session"}
	rows, err := dialecttest.Preview(t.Context(), reader, view, []catalog.Column{{Name: "outcome"}})
	dialecttest.Must(t, err)
	return outcome(rows[0][0].Text), nil
}

// fixtures are what $name stands for. That of a file is its path.
type fixtures map[string]string

// prepare sets up the home directory and the environment, and returns the target.
func (c comparison) prepare(t *testing.T, f fixtures) string {
	expand := func(text string) string { return os.Expand(text, func(name string) string { return f[name] }) }
	f["HOME"], f["text"] = t.TempDir(), writeFile(t, "text", expand(c.text)+"\n")
	for pair := range strings.FieldsSeq("HOME=$HOME PGSYSCONFDIR=$HOME SSL_CERT_FILE=$root " + c.env) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, expand(value))
	}
	for pair := range strings.FieldsSeq(c.home) {
		name, fixture, _ := strings.Cut(pair, "=")
		fixture, octal, _ := strings.Cut(fixture, ":")
		mode, err := strconv.ParseUint(cmp.Or(octal, "600"), 8, 32)
		dialecttest.Must(t, err)
		path := filepath.Join(f["HOME"], expand(name))
		dialecttest.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		dialecttest.Must(t, os.WriteFile(path, []byte(readFile(t, f[fixture])), 0o600))
		dialecttest.Must(t, os.Chmod(path, os.FileMode(mode)))
	}
	return expand(c.target)
}

// publicAuthority is also the system's root. There is one, as Go reads those once.
var publicAuthority = sync.OnceValues(servers.NewAuthority)

func startFixtures(t *testing.T) fixtures {
	authority, err := publicAuthority()
	dialecttest.Must(t, err)
	stranger, err := servers.NewAuthority()
	dialecttest.Must(t, err)
	// The hash is OpenSSL's, of the authority's name.
	f := fixtures{"hash": "7e92ce02"}
	start := func(name string, options servers.PostgresOptions) *servers.Postgres {
		options.Settings = append(options.Settings, "password_encryption=scram-sha-256")
		options.Rules = append(options.Rules, "host all alice all scram-sha-256", "local all alice scram-sha-256", "hostnossl all secure,carol all reject")
		server := servers.ForTest(t, options.Start)
		dialecttest.Must(t, server.Exec("postgres", `CREATE USER open; CREATE USER secure; CREATE USER carol; CREATE USER alice PASSWORD '`+secret+`';
			CREATE VIEW session AS SELECT CASE WHEN ssl THEN 'TLS' ELSE 'plain text' END AS outcome FROM pg_stat_ssl WHERE pid = pg_backend_pid();
			GRANT SELECT ON session TO PUBLIC`))
		f[name+"Port"] = strconv.Itoa(server.Port)
		f[name] = "dbname=postgres user=open host=" + servers.Host + " port=" + f[name+"Port"]
		f[name+"URL"] = servers.PostgresURL(server.Port, "open", "postgres")
		return server
	}
	plain := start("plain", servers.PostgresOptions{})
	secure := start("tls", servers.PostgresOptions{TLS: authority, Rules: []string{"hostssl all carol all cert"}, Settings: []string{"ssl_min_protocol_version=TLSv1.3"}})
	intermediate, err := authority.Delegate()
	dialecttest.Must(t, err)
	named, err := intermediate.Issue("db.test")
	dialecttest.Must(t, err)
	both := filepath.Join(servers.TempDir(t), "named.pem")
	dialecttest.Must(t, servers.OwnFile(both, slices.Concat(named.Certificate, intermediate.Certificate, named.Key)))
	start("named", servers.PostgresOptions{Settings: []string{"ssl=on", "ssl_cert_file=" + both, "ssl_key_file=" + both, "ssl_max_protocol_version=TLSv1.2"}})

	file := func(name string) func([]byte, error) {
		return func(content []byte, err error) {
			dialecttest.Must(t, err)
			f[name] = writeFile(t, name, string(content))
		}
	}
	client, err := authority.Issue("carol")
	file("cert")(client.Certificate, err)
	file("key")(client.Key, nil)
	file("pkcs8")(encryptKey(client.Key))
	file("root")(authority.Certificate, nil)
	file("stranger")(stranger.Certificate, nil)
	leaf := []byte(readFile(t, secure.Dir+"/data/server.crt"))
	file("leaf")(leaf, nil)
	file("leafAndRoot")(slices.Concat(leaf, authority.Certificate), nil)
	file("intermediate")(intermediate.Certificate, nil)
	file("chain")(slices.Concat(intermediate.Certificate, authority.Certificate), nil)
	tomorrow := time.Now().Add(24 * time.Hour)
	file("clean")(authority.Revoke(tomorrow))
	file("outdated")(authority.Revoke(time.Now().Add(-time.Minute)))
	file("foreign")(stranger.Revoke(tomorrow))
	file("revoking")(authority.Revoke(tomorrow, leaf))

	closed, err := servers.FreePort()
	dialecttest.Must(t, err)
	f["closedPort"], f["socketDir"] = strconv.Itoa(closed), plain.Dir
	f["socket"] = f["plain"] + " host=" + plain.Dir
	f["twoHosts"] = fmt.Sprintf("%s host=%s,%[2]s port=%d,%d", f["plain"], servers.Host, closed, plain.Port)
	f["verified"] = f["tls"] + " sslmode=verify-full sslrootcert=" + f["root"]
	return f
}

func encryptKey(text []byte) ([]byte, error) {
	block, _ := pem.Decode(text)
	key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	if err != nil {
		return nil, err
	}
	sealed, err := pkcs8.MarshalPrivateKey(key, []byte(secret), nil)
	return pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: sealed}), err
}
