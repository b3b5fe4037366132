package postgres

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/internal/dsn"
)

// The service file and the password file are read as libpq reads them. pgx's
// readers let the last of two entries win, and heed no permissions.

// readService also notes which file the service was found in.
func (s settings) readService() (settings, error) {
	name := s[keyService]
	if name == "" {
		delete(s, keyServiceFile)
		return nil, nil
	}
	if err := dsn.CheckValue("service", name+" "+s[keyServiceFile]); err != nil {
		return nil, err
	}
	system := filepath.Join(cmp.Or(os.Getenv("PGSYSCONFDIR"), "/etc/postgresql-common"), "pg_service.conf")
	for _, path := range []string{s.value(keyServiceFile), system} {
		if !exists(path) {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, invalid("cannot read the service file "+path, "check its permissions")
		}
		if pairs, found := servicePairs(string(text), name); found {
			s[keyServiceFile] = path
			service := settings{}
			if err := service.add(pairs, libpq); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			return service, nil
		}
	}
	return nil, invalid("the service "+dialects.ConcealName(name)+" is not defined", "add it to ~/.pg_service.conf, or set PGSERVICEFILE")
}

// servicePairs returns the first section of that name, with the first value of each key.
func servicePairs(text, service string) (pairs []dsn.Pair, found bool) {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "[") && found:
			return pairs, true
		case strings.HasPrefix(line, "["):
			found = strings.HasPrefix(line, "["+service+"]")
		case found && line != "" && line[0] != '#':
			name, value, _ := strings.Cut(line, "=")
			pair := dsn.Pair{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
			if !slices.ContainsFunc(pairs, func(earlier dsn.Pair) bool { return earlier.Name == pair.Name }) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs, found
}

// passwordLine is host:port:database:user:password, where a backslash escapes.
var passwordLine = regexp.MustCompile(`^` + strings.Repeat(`((?:[^:\\]|\\.)*):`, 4) + `((?:[^:\\]|\\.?)*)`)

// passwordFromFile returns the password of the first line that matches, if any.
func (s settings) passwordFromFile(at server, database string) string {
	path := s.value(keyPassFile)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || isOpenToOthers(path) {
		return ""
	}
	text, _ := os.ReadFile(path) // To libpq, too, an unreadable file is an empty one.
	wanted := []string{at.host, at.port, database, s[keyUser]}
	if at.host == defaultSocketDir() {
		wanted[0] = "localhost"
	}
	matches := func(field, value string) bool { return field == "*" || escaped.ReplaceAllString(field, "$1") == value }
	for line := range strings.Lines(string(text)) {
		fields := passwordLine.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if fields != nil && slices.EqualFunc(fields[1:5], wanted, matches) {
			return escaped.ReplaceAllString(fields[5], "$1")
		}
	}
	return ""
}

func isOpenToOthers(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0
}
