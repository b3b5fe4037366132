package postgres

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"strconv"
	"strings"

	"schematree/dialects"
)

type target struct {
	settings settings
}

// Parse implements dialects.Dialect. It reads no certificate or password file.
func (Dialect) Parse(text string) (dialects.Target, error) {
	given, err := parseConninfo(strings.TrimSpace(text))
	if err == nil {
		err = given.resolve()
	}
	if err != nil {
		return nil, err
	}
	return &target{given}, nil
}

func (*target) Dialect() dialects.Dialect {
	return Dialect{}
}

// String keeps the password out of formatted output.
func (t *target) String() string {
	return t.Redacted()
}

func (t *target) Address() dialects.Address {
	s := t.settings
	address := dialects.Address{Host: cmp.Or(s[keyHostAddress], s[keyHost]), Database: s[keyDatabase], User: s[keyUser], Session: s[keyOptions]}
	if path := s[keySearchPath]; path != "" {
		address.Session = strings.TrimSpace(address.Session + " search_path=" + path)
	}
	var err error
	if address.Port, err = strconv.Atoi(s[keyPort]); err != nil {
		address.Host = joinAuthority(strings.Split(address.Host, ","), s.list(keyPort))
	}
	return address
}

func joinAuthority(hosts, ports []string) string {
	addresses := make([]string, len(hosts))
	for i, host := range hosts {
		addresses[i] = net.JoinHostPort(host, ports[i])
	}
	return strings.Join(addresses, ",")
}

func (t *target) Redacted() string {
	s := maps.Clone(t.settings)
	s[keyEnvironment] = secretsOnly
	hosts := s.list(keyHost)
	for i, host := range hosts {
		hosts[i] = strings.ReplaceAll(escape(host), "%3A", ":")
	}
	text := "postgres://" + escape(s[keyUser]) + "@" + joinAuthority(hosts, s.list(keyPort)) + "/" + escape(s[keyDatabase])
	for _, name := range []key{keyUser, keyHost, keyPort, keyDatabase, keyPassword, keySSLPassword} {
		delete(s, name)
	}
	query := url.Values{}
	for name, value := range s {
		query.Set(string(name), value)
	}
	return text + "?" + strings.NewReplacer("+", "%20", "%2F", "/").Replace(query.Encode())
}

func escape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}
