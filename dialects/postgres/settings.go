package postgres

import (
	"cmp"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"schematree/dialects/internal/dsn"
)

// settings are connection settings under libpq's names. One that is present
// but empty hides the environment's.
type settings map[key]string

type key string

const (
	keyHost        key = "host"
	keyHostAddress key = "hostaddr"
	keyPort        key = "port"
	keyDatabase    key = "dbname"
	keyUser        key = "user"
	keyPassword    key = "password"
	keyPassFile    key = "passfile"
	keyService     key = "service"
	keyServiceFile key = "servicefile"
	keyOptions     key = "options"
	keyApplication key = "application_name"
	keySSLMode     key = "sslmode"
	keySSLCert     key = "sslcert"
	keySSLKey      key = "sslkey"
	keySSLRootCert key = "sslrootcert"
	keySSLPassword key = "sslpassword"
	keyTLSMinimum  key = "ssl_min_protocol_version"
	keyTLSMaximum  key = "ssl_max_protocol_version"
	keySSLCertMode key = "sslcertmode"
	keySSLCRL      key = "sslcrl"
	keySSLCRLDir   key = "sslcrldir"
	keySSLSNI      key = "sslsni"
	keyNegotiation key = "sslnegotiation"
	keyServerRole  key = "target_session_attrs"
	// keyDefaultRoots is not libpq's, and lasts until resolve. It is the sslrootcert of a framework that has its own default.
	keyDefaultRoots key = "default roots"
	// keySearchPath is not libpq's. It is set inside transactions, which every pooler allows.
	keySearchPath key = "search_path"
	// keyEnvironment is not libpq's. Its one value, "secrets", takes only
	// passwords from the environment and the service file.
	keyEnvironment key = "environment"
)

const (
	secretsOnly = "secrets"
	systemRoots = "system"

	sslDisable    = "disable"
	sslAllow      = "allow"
	sslPrefer     = "prefer"
	sslRequire    = "require"
	sslVerifyCA   = "verify-ca"
	sslVerifyFull = "verify-full"
)

var (
	// sslModes has the weakest first.
	sslModes = []string{sslDisable, sslAllow, sslPrefer, sslRequire, sslVerifyCA, sslVerifyFull}
	// tlsVersions has the oldest first.
	tlsVersions = []string{"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"}
)

// rule says where a setting comes from and where it goes.
type rule struct {
	variable string
	// driver settings are given to pgx, with fallback in place of an empty one.
	driver   bool
	fallback string
	// file settings are paths. Under the home directory, home is the default if it exists.
	file bool
	home string
	// choices, if any, are the values that can be honoured.
	choices []string
	// secret settings are passwords, or files of them.
	secret bool
	// unsupported settings protect a connection in a way that pgx cannot.
	unsupported bool
}

var rules = map[key]rule{
	keyHost:        {variable: "PGHOST"},
	keyHostAddress: {variable: "PGHOSTADDR"},
	keyPort:        {variable: "PGPORT"},
	keyDatabase:    {variable: "PGDATABASE"},
	keyUser:        {variable: "PGUSER", driver: true},
	keyPassword:    {variable: "PGPASSWORD", secret: true},
	keyPassFile:    {variable: "PGPASSFILE", secret: true, file: true, home: ".pgpass"},
	keyService:     {variable: "PGSERVICE"},
	keyServiceFile: {variable: "PGSERVICEFILE", file: true, home: ".pg_service.conf"},
	keyOptions:     {variable: "PGOPTIONS"},
	keyApplication: {variable: "PGAPPNAME", fallback: "schematree"},
	keySearchPath:  {},
	keyEnvironment: {choices: []string{secretsOnly}},

	keySSLMode:     {variable: "PGSSLMODE", choices: sslModes},
	keySSLCert:     {variable: "PGSSLCERT", file: true, home: ".postgresql/postgresql.crt"},
	keySSLKey:      {variable: "PGSSLKEY", file: true, home: ".postgresql/postgresql.key"},
	keySSLRootCert: {variable: "PGSSLROOTCERT", file: true, home: ".postgresql/root.crt"},
	keySSLCRL:      {variable: "PGSSLCRL", file: true, home: ".postgresql/root.crl"},
	keySSLCRLDir:   {variable: "PGSSLCRLDIR", file: true},
	keySSLPassword: {variable: "PGSSLPASSWORD", secret: true},
	keyTLSMinimum:  {variable: "PGSSLMINPROTOCOLVERSION", fallback: "TLSv1.2", choices: tlsVersions},
	keyTLSMaximum:  {variable: "PGSSLMAXPROTOCOLVERSION", fallback: "TLSv1.3", choices: tlsVersions},
	keySSLCertMode: {variable: "PGSSLCERTMODE", driver: true, fallback: "allow", choices: []string{"disable", "allow", "require"}},
	keyNegotiation: {variable: "PGSSLNEGOTIATION", driver: true, choices: []string{"postgres", "direct"}},
	keySSLSNI:      {variable: "PGSSLSNI", choices: []string{"0", "1"}},
	"requirepeer":  {variable: "PGREQUIREPEER", unsupported: true},
	"gssencmode":   {variable: "PGGSSENCMODE", choices: []string{"disable", "prefer"}},

	"channel_binding":      {variable: "PGCHANNELBINDING", driver: true, choices: []string{"disable", "prefer", "require"}},
	"require_auth":         {variable: "PGREQUIREAUTH", driver: true},
	"connect_timeout":      {variable: "PGCONNECT_TIMEOUT", driver: true, fallback: "10"},
	"min_protocol_version": {variable: "PGMINPROTOCOLVERSION", driver: true},
	"max_protocol_version": {variable: "PGMAXPROTOCOLVERSION", driver: true},
	keyServerRole: {
		variable: "PGTARGETSESSIONATTRS", fallback: "any",
		choices: []string{"any", "read-write", "read-only", "primary", "standby", "prefer-standby"},
	},

	// These are libpq's too, and make no difference here.
	"client_encoding": {}, "fallback_application_name": {}, "load_balance_hosts": {}, "tcp_user_timeout": {},
	"keepalives": {}, "keepalives_idle": {}, "keepalives_interval": {}, "keepalives_count": {},
	"sslcompression": {}, "krbsrvname": {}, "gsslib": {}, "gssdelegation": {},
}

func (k key) isKnown() bool {
	_, ok := rules[k]
	return ok
}

func (k key) isPassword() bool {
	return k == keyPassword || k == keySSLPassword
}

// value returns a setting, or its default.
func (s settings) value(name key) string {
	rule := rules[name]
	if home, err := os.UserHomeDir(); s[name] == "" && rule.home != "" && err == nil {
		if path := filepath.Join(home, rule.home); exists(path) {
			return path
		}
	}
	return cmp.Or(s[name], rule.fallback)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// resolve completes the settings as libpq does: from the service file, then
// the environment, then defaults. The result is the same in any directory.
func (s settings) resolve() error {
	environment := settings{}
	for name, rule := range rules {
		if value := os.Getenv(rule.variable); value != "" {
			environment[name] = value
		}
	}
	if !isOff(cmp.Or(os.Getenv("PGREQUIRESSL"), "0")) {
		environment[keySSLMode] = cmp.Or(environment[keySSLMode], sslRequire)
	}
	s.inherit(environment, func(name key) bool { return name == keyService || name == keyServiceFile })
	service, err := s.readService()
	if err != nil && s[keyEnvironment] != secretsOnly {
		return err
	}
	s.inherit(service, func(key) bool { return true })
	s.inherit(environment, key.isKnown)
	if s[keyDefaultRoots] != "" && s.sslModeAtLeast(sslVerifyFull) && s.value(keySSLRootCert) == "" {
		s[keySSLRootCert] = s[keyDefaultRoots]
	}
	delete(s, keyDefaultRoots)
	if err := s.validate(); err != nil {
		return err
	}
	maps.DeleteFunc(s, func(_ key, value string) bool { return value == "" })

	for name, value := range s {
		if rules[name].file && (name != keySSLRootCert || value != systemRoots) {
			if s[name], err = filepath.Abs(value); err != nil {
				return invalid("cannot resolve the path in "+string(name), "give an absolute path")
			}
		}
	}
	if s[keyUser] == "" {
		account, err := user.Current()
		if err != nil {
			return invalid("the target names no user", "add one to it, or set PGUSER")
		}
		s[keyUser] = account.Username
	}
	return s.pairHostsAndPorts()
}

func (s settings) inherit(from settings, wanted func(key) bool) {
	for name, value := range from {
		if _, given := s[name]; !given && wanted(name) && (rules[name].secret || s[keyEnvironment] != secretsOnly) {
			s[name] = value
		}
	}
}

func (s settings) list(name key) []string {
	return strings.Split(s[name], ",")
}

// pairHostsAndPorts leaves two lists of one length, with no gaps.
func (s settings) pairHostsAndPorts() error {
	hosts, addresses, ports := s.list(keyHost), s.list(keyHostAddress), s.list(keyPort)
	if s[keyHost] == "" {
		hosts = make([]string, len(addresses))
	}
	if s[keyHostAddress] == "" {
		addresses = make([]string, len(hosts))
	}
	if len(ports) == 1 {
		ports = slices.Repeat(ports, len(hosts))
	}
	if len(ports) != len(hosts) || len(addresses) != len(hosts) {
		return invalid("the target's lists of hosts, addresses and ports differ in length", "give one of each for every server")
	}
	for i := range hosts {
		port, err := strconv.ParseUint(cmp.Or(ports[i], "5432"), 10, 16)
		if err != nil || port == 0 {
			return invalid("the target's port is not a number from 1 to 65535", "check it, and in a URL percent-encode / ? @ and % in the password")
		}
		if hosts[i] == "" && addresses[i] != "" && s.sslMode() == sslVerifyFull {
			return invalid("sslmode=verify-full needs a host to check the certificate against, and hostaddr is none", "give the name or address that it holds in host")
		}
		hosts[i], ports[i] = cmp.Or(hosts[i], addresses[i], defaultSocketDir()), strconv.FormatUint(port, 10)
		if err := dsn.CheckHost(hosts[i]); err != nil {
			return err
		}
	}
	s[keyHost], s[keyPort] = strings.Join(hosts, ","), strings.Join(ports, ",")
	return nil
}

// defaultSocketDir is where Linux distributions, or else PostgreSQL's own builds, put the socket.
func defaultSocketDir() string {
	if dir := "/var/run/postgresql"; exists(dir) {
		return dir
	}
	return "/tmp"
}

func (s settings) validate() error {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch rule := rules[name]; {
		case strings.Contains(s[name], "\x00"):
			return invalid("the target's "+string(name)+" holds a NUL character", "remove it")
		case rule.unsupported && s[name] != "":
			return invalid(string(name)+" is not supported", "leave it out to connect without that check")
		case rule.choices != nil && !slices.Contains(rule.choices, s[name]):
			return invalid("the target's "+string(name)+" is not a supported value", "use one of "+strings.Join(rule.choices, ", "))
		case !name.isPassword():
			if err := dsn.CheckValue(string(name), s[name]); err != nil {
				return err
			}
		}
	}
	return nil
}
