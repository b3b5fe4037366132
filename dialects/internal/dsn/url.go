// Package dsn reads the URLs and settings by which people and frameworks name a server.
package dsn

import (
	"net"
	"net/url"
	"regexp"
	"strings"
)

// URL is what follows a scheme. All but Authority is unescaped.
type URL struct {
	User, Password, Authority, Database string
	Query                               []Pair
}

// Plus is what a plus sign in a query stands for.
type Plus string

// To libpq a plus is a plus. To Java and most others it is a space.
const (
	PlusIsPlus  Plus = "%2B"
	PlusIsSpace Plus = "%20"
)

// goAddress is how Go programs write the host: tcp(host:port) or unix(path).
var goAddress = regexp.MustCompile(`^(?:tcp|unix)\(([^)]*)\)`)

// Split takes apart what follows "scheme://", and reports whether it could.
func Split(text string, plus Plus) (u URL, ok bool) {
	login, rest := cutLogin(text)
	if match := goAddress.FindStringSubmatch(rest); match != nil {
		rest = url.PathEscape(match[1]) + rest[len(match[0]):]
	}
	rest, query, _ := strings.Cut(rest, "?")
	authority, database, _ := strings.Cut(rest, "/")
	user, password, _ := strings.Cut(login, ":")

	// A slash in the password puts the rest of it in the database or in a setting's name.
	ok = !strings.Contains(database, "@")
	unescape := func(raw string) string {
		text, err := url.PathUnescape(raw)
		ok = ok && err == nil
		return text
	}
	u = URL{User: unescape(user), Password: unescape(password), Authority: authority, Database: unescape(strings.TrimSuffix(database, "/"))}
	for pair := range strings.SplitSeq(strings.ReplaceAll(query, "+", string(plus)), "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			ok = ok && !strings.Contains(name, "@")
			u.Query = append(u.Query, Pair{Name: unescape(name), Value: unescape(value)})
		}
	}
	return u, ok
}

// cutLogin splits user:password@ off. Unlike net/url, it lets the password hold
// a bare ?, # or @, as people write them.
func cutLogin(text string) (login, rest string) {
	head, _, _ := strings.Cut(text, "/")
	if equals := strings.LastIndex(head, "="); equals >= 0 {
		if query := strings.LastIndex(head[:equals], "?"); query >= 0 {
			head = head[:query]
		}
	}
	at := strings.LastIndex(head, "@")
	return text[:max(at, 0)], text[at+1:]
}

// SplitAddress is net.SplitHostPort for an address whose port may be left out.
func SplitAddress(address string) (host, port string, ok bool) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port, err = net.SplitHostPort(address + ":")
	}
	return host, port, err == nil
}

// Malformed is the error for a URL that cannot be split. It repeats none of it.
func Malformed(title, scheme string) error {
	return invalid("cannot read the "+title+" URL",
		"write "+scheme+"://user:password@host:port/database, and percent-encode / ? @ and % in names and passwords")
}
