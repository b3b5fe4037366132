package mysql

import (
	"cmp"
	"net"
	"net/url"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

const defaultPort = 3306

var (
	urlScheme = regexp.MustCompile(`(?i)^(jdbc:)?(mysql2?|mariadb|trilogy)(\+\w+)?://`)
	// goAddress is how Go programs write the host: tcp(host:port) or unix(path).
	goAddress = regexp.MustCompile(`^(?:tcp|unix)\(([^)]*)\)`)
)

// Parse implements dialects.Dialect. It reads no certificate.
func (Dialect) Parse(text string) (dialects.Target, error) {
	text = strings.TrimSpace(text)
	scheme := urlScheme.FindString(text)
	if scheme == "" {
		return nil, dialects.ErrOtherDialect
	}
	t, err := parseURL(text[len(scheme):])
	if err != nil {
		return nil, err
	}
	return t, nil
}

func parseURL(text string) (*target, error) {
	login, rest := dialects.CutLogin(text)
	rest = goAddress.ReplaceAllStringFunc(rest, func(address string) string {
		return url.PathEscape(goAddress.FindStringSubmatch(address)[1])
	})
	rest, rawQuery, _ := strings.Cut(rest, "?")
	authority, database, _ := strings.Cut(rest, "/")
	name, password, _ := strings.Cut(login, ":")
	given, err := parseParameters(rawQuery)
	// A slash in the password puts the rest of it where the database belongs.
	if err != nil || strings.Contains(database, "@") {
		return nil, malformedURL()
	}
	database = strings.TrimSuffix(database, "/")
	for _, part := range []*string{&name, &password, &authority, &database} {
		if *part, err = url.PathUnescape(*part); err != nil {
			return nil, malformedURL()
		}
	}

	t := &target{password: cmp.Or(given.take("password"), password)}
	t.address.User, t.address.Database = cmp.Or(given.take("user", "username"), name), database
	if t.address.User == "" {
		account, err := user.Current()
		if err != nil {
			return nil, invalid("the URL names no user", "write mysql://user@host/database")
		}
		t.address.User = account.Username
	}
	if err := t.locate(cmp.Or(given.take("host"), authority), given); err != nil {
		return nil, err
	}
	t.tls, err = parseTLS(given)
	return t, err
}

// locate sets the socket, or else the host and port.
func (t *target) locate(authority string, given parameters) (err error) {
	socket := given.take("socket", "unixsocket", "localsocket", "socketpath")
	if socket == "" && strings.HasPrefix(authority, "/") {
		socket = authority
	}
	if socket != "" {
		t.address.Host, err = filepath.Abs(strings.Trim(socket, "()"))
		return err
	}
	if strings.Contains(authority, ",") {
		return invalid("the URL names several hosts", "name one of them")
	}
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		if host, port, err = net.SplitHostPort(authority + ":"); err != nil {
			return malformedURL()
		}
	}
	number, err := strconv.ParseUint(cmp.Or(given.take("port"), port, strconv.Itoa(defaultPort)), 10, 16)
	if err != nil || number == 0 || strings.Contains(host, "/") {
		return malformedURL()
	}
	t.address.Host, t.address.Port = cmp.Or(catalog.Lower(host), "localhost"), int(number)
	return nil
}

func malformedURL() error {
	return invalid("cannot read the MySQL URL",
		"write mysql://user:password@host:port/database, and percent-encode / ? @ and % in names and passwords")
}

// parameters are a URL's, under names without case, dashes or underscores,
// since every framework spells them in its own way. None reaches the driver.
type parameters map[string]string

func parseParameters(rawQuery string) (parameters, error) {
	values, err := url.ParseQuery(strings.ReplaceAll(rawQuery, ";", "%3B"))
	given, plain := parameters{}, strings.NewReplacer("-", "", "_", "")
	for name := range values {
		if strings.Contains(name, "@") {
			return nil, malformedURL()
		}
		given[plain.Replace(catalog.Lower(name))] = values[name][len(values[name])-1]
	}
	return given, err
}

// take removes the named parameters, and returns the first that has a value.
func (p parameters) take(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, p[name])
		delete(p, name)
	}
	return value
}
