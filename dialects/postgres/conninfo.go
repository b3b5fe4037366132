package postgres

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"schematree/dialects"
	"schematree/dialects/internal/dsn"
)

// pgx parses both forms of connection string, but gives out no settings, needs
// every certificate file to exist, and quotes the string in its errors.

var (
	urlScheme    = regexp.MustCompile(`(?i)^(jdbc:postgresql:(//)?|(postgres|postgresql|postgis)(\+\w+)?://)`)
	firstKeyword = regexp.MustCompile(`^(\w+)\s*=`)
	keywordPair  = regexp.MustCompile(`(?s)^(\w+)\s*=(\s*)(?:'((?:[^'\\]|\\.)*)'|((?:[^'\s\\]|\\.)(?:[^\s\\]|\\.)*)|$)\s*`)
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
	var pairs []dsn.Pair
	for text != "" {
		match := keywordPair.FindStringSubmatch(text)
		if match == nil {
			return nil, invalid("cannot read the connection string", "write key=value pairs as for psql, with values that hold spaces in single quotes")
		}
		name, gap, quoted, bare := match[1], match[2], match[3], match[4]
		if gap != "" && isPair(bare, key(name)) {
			// An unset variable leaves "user= sslmode=require", and libpq takes the second pair for the user.
			return nil, invalid("a key in the connection string has no value, and would take the next pair for one", "leave it out, or write key=''")
		}
		pairs = append(pairs, dsn.Pair{Name: name, Value: escaped.ReplaceAllString(quoted+bare, "$1")})
		text = text[len(match[0]):]
	}
	given := settings{}
	return given, given.add(pairs, libpq)
}

// isPair reports whether the value of name reads as a key=value pair. A password may well end in "=".
func isPair(value string, name key) bool {
	match := firstKeyword.FindStringSubmatch(value)
	return match != nil && (!name.isPassword() || key(match[1]).isKnown() || match[1] == "requiressl")
}

func parseURL(scheme, rest string) (settings, error) {
	if !strings.HasSuffix(scheme, "//") {
		rest = "/" + rest
	}
	client, plus := libpq, dsn.PlusIsPlus
	if strings.HasPrefix(scheme, "jdbc:") {
		client, plus = jdbc, dsn.PlusIsSpace
	}
	parts, ok := dsn.Split(rest, plus)
	hosts, ports := splitAuthority(parts.Authority)
	hosts, err := url.PathUnescape(hosts)
	if !ok || err != nil {
		return nil, dsn.Malformed("PostgreSQL", "postgres")
	}
	given := settings{}
	for name, value := range (settings{keyUser: parts.User, keyPassword: parts.Password, keyHost: hosts, keyPort: ports, keyDatabase: parts.Database}) {
		if strings.Trim(value, ",") != "" || name == keyPassword && value != "" {
			given[name] = value
		}
	}
	if client == jdbc {
		given[keyHost] = cmp.Or(given[keyHost], "localhost")
	}
	return given, given.add(parts.Query, client)
}

// splitAuthority turns "a:1,b:2" into the lists "a,b" and "1,2".
func splitAuthority(authority string) (hosts, ports string) {
	var hostList, portList []string
	for address := range strings.SplitSeq(authority, ",") {
		host, port, ok := dsn.SplitAddress(address)
		if !ok {
			// This fails as a port, so that what may be a password is never shown as a host.
			port = address
		}
		hostList, portList = append(hostList, host), append(portList, port)
	}
	return strings.Join(hostList, ","), strings.Join(portList, ",")
}
