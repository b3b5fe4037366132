package postgres

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"strings"

	"schematree/dialects"
)

// pgx parses both forms of connection string, but gives out no settings, needs
// every certificate file to exist, and quotes the string in its errors.

var (
	urlScheme    = regexp.MustCompile(`(?i)^(jdbc:postgresql:(//)?|(postgres|postgresql|postgis)(\+\w+)?://)`)
	firstKeyword = regexp.MustCompile(`^\w+\s*=`)
	keywordPair  = regexp.MustCompile(`(?s)^(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^'\s\\]|\\.)(?:[^\s\\]|\\.)*)|$)\s*`)
	anyKeyword   = regexp.MustCompile(`(\w+)\s*=`)
	escaped      = regexp.MustCompile(`(?s)\\(.)`)
)

func invalid(cause, next string) error {
	return &dialects.Error{Class: dialects.Invalid, Cause: cause, Next: next}
}

func parseConninfo(text string) (settings, error) {
	if scheme := urlScheme.FindString(text); scheme != "" {
		return parseURL(strings.ToLower(scheme), text[len(scheme):])
	}
	if firstKeyword.MatchString(text) {
		for _, match := range anyKeyword.FindAllStringSubmatch(text, -1) {
			if key(match[1]).isKnown() {
				return parseKeywords(text)
			}
		}
	}
	return nil, dialects.ErrOtherDialect
}

func parseKeywords(text string) (settings, error) {
	const next = "write key=value pairs as for psql, with values that hold spaces in single quotes"
	given := settings{}
	for text != "" {
		match := keywordPair.FindStringSubmatch(text)
		if match == nil {
			return nil, invalid("cannot read the connection string", next)
		}
		name := key(match[1])
		switch {
		case name.isKnown():
			given[name] = escaped.ReplaceAllString(match[2]+match[3], "$1")
		case given[keyPassword]+given[keySSLPassword] != "":
			// The word may be the rest of a password.
			return nil, invalid("the connection string has an unknown key after its password", next)
		default:
			return nil, invalid("the connection string has the unknown key "+string(name), next)
		}
		text = text[len(match[0]):]
	}
	return given, nil
}

func malformedURL() error {
	return invalid("cannot read the PostgreSQL URL",
		"write postgres://user:password@host:port/database, and percent-encode / ? @ and % in names and passwords")
}

func parseURL(scheme, rest string) (settings, error) {
	if !strings.HasSuffix(scheme, "//") {
		rest = "/" + rest
	}
	login, rest := dialects.CutLogin(rest)
	rest, query, _ := strings.Cut(rest, "?")
	authority, database, _ := strings.Cut(rest, "/")
	if strings.Contains(database, "@") {
		// A slash in the password has put the rest of it here.
		return nil, malformedURL()
	}
	user, password, _ := strings.Cut(login, ":")
	hosts, ports := splitAuthority(authority)

	given := settings{}
	for name, raw := range (settings{keyUser: user, keyPassword: password, keyHost: hosts, keyPort: ports, keyDatabase: database}) {
		value, err := url.PathUnescape(raw)
		if err != nil {
			return nil, malformedURL()
		}
		if strings.Trim(value, ",") != "" || name == keyPassword && value != "" {
			given[name] = value
		}
	}
	jdbc := strings.HasPrefix(scheme, "jdbc:")
	if jdbc {
		given[keyHost] = cmp.Or(given[keyHost], "localhost")
	} else {
		// To libpq a plus is a plus.
		query = strings.ReplaceAll(query, "+", "%2B")
	}
	parameters, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if err != nil {
		return nil, malformedURL()
	}
	return given, given.addParameters(parameters, jdbc)
}

// splitAuthority turns "a:1,b:2" into the lists "a,b" and "1,2".
func splitAuthority(authority string) (hosts, ports string) {
	var hostList, portList []string
	for address := range strings.SplitSeq(authority, ",") {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			if host, port, err = net.SplitHostPort(address + ":"); err != nil {
				// This fails as a port, so that what may be a password is never shown as a host.
				port = address
			}
		}
		hostList, portList = append(hostList, host), append(portList, port)
	}
	return strings.Join(hostList, ","), strings.Join(portList, ",")
}

// addParameters takes libpq's parameters, and translates those of JDBC, Prisma
// and other frameworks. What else they write, such as a pool size, is left out.
func (s settings) addParameters(parameters url.Values, jdbc bool) error {
	for name, values := range parameters {
		value := values[len(values)-1]
		switch {
		case key(name).isKnown():
			s[key(name)] = value
		case name == "sslidentity":
			return invalid("a PKCS#12 sslidentity cannot be used", "give the client certificate as PEM files in sslcert and sslkey")
		case name == "ssl", name == "sslaccept", name == "sslfactory":
		case strings.HasPrefix(name, "ssl"):
			// Ignoring a misspelt one would connect with less protection than was asked for.
			return invalid("the URL has the unknown TLS parameter "+name, "check its spelling")
		}
	}
	if schema := parameters.Get("schema"); schema != "" {
		s[keySearchPath] = policy.Quote(schema)
	}
	if path := parameters.Get("currentSchema"); path != "" {
		s[keySearchPath] = path
	}
	if prisma := parameters.Has("schema") || parameters.Has("sslaccept"); prisma && s[keySSLCert] != "" && s[keySSLKey] == "" {
		s[keySSLRootCert] = s[keySSLCert]
		delete(s, keySSLCert)
	}
	if mode := frameworkSSLMode(parameters, jdbc); mode != "" {
		s[keySSLMode] = mode
	}
	return nil
}

func frameworkSSLMode(parameters url.Values, jdbc bool) string {
	mode, ssl := parameters.Get("sslmode"), parameters.Get("ssl")
	wanted := parameters.Has("ssl") && (ssl == "" || ssl == "true" || ssl == "1")
	switch {
	case mode != "disable" && parameters.Get("sslaccept") == "strict":
		return "verify-full"
	case mode == "no-verify":
		return "require"
	case mode != "":
		return mode
	case wanted && jdbc && !strings.HasSuffix(parameters.Get("sslfactory"), "NonValidatingFactory"):
		return "verify-full"
	case wanted:
		return "require"
	case ssl == "false", ssl == "0":
		return "disable"
	default:
		return ssl
	}
}
