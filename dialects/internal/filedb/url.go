package filedb

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// Parse reads a file's URL. Its scheme is the engine's name or one of the
// aliases, perhaps after "jdbc:" or before "+driver".
func Parse(engine Engine, text string, aliases ...string) (*Target, error) {
	name := engine.Dialect.Traits().Name
	location, jdbc := strings.CutPrefix(text, "jdbc:")
	written, location, found := strings.Cut(location, ":")
	scheme, _, _ := strings.Cut(catalog.Lower(written), "+")
	if !found || scheme != name && !slices.Contains(aliases, scheme) {
		return nil, dialects.ErrOtherDialect
	}
	var path string
	switch {
	case scheme == "file":
		path = fileURIPath(location)
	case strings.HasPrefix(location, "//"):
		if authority, _, _ := strings.Cut(location[2:], "/"); strings.Contains(authority, "@") {
			return nil, &dialects.Error{Class: dialects.Invalid, Cause: "a database file has no login", Next: example(name)}
		}
		path = urlPath(location[2:])
	case written == name && !jdbc && filepath.IsAbs(location):
		path = location
	default:
		path = plainPath(location)
	}
	if path == "" || strings.HasPrefix(path, ":memory:") {
		return nil, &dialects.Error{Class: dialects.Invalid, Cause: "the target names no file", Next: example(name)}
	}
	first, _, _ := strings.Cut(path, "/")
	if !exists(path) && (dialects.HoldsSecret(path) || dialects.HoldsSecret("://"+first)) {
		return nil, &dialects.Error{Class: dialects.Invalid, Cause: "the target, left out here as it may hold a password, names no file", Next: example(name)}
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = home + path[1:]
	}
	return NewTarget(engine, path)
}

func example(scheme string) string {
	return "write " + scheme + ":path/to/file"
}

// urlPath reads what follows "scheme://". With one more slash, SQLAlchemy means
// a relative path and others an absolute one, so the one that leads further wins.
func urlPath(location string) string {
	location, rooted := strings.CutPrefix(location, "/")
	path := plainPath(location)
	if decoded := unescape(path); existingParts(decoded)+existingParts("/"+decoded) >= existingParts(path)+existingParts("/"+path) {
		path = decoded
	}
	if rooted && existingParts("/"+path) > existingParts(path) {
		return "/" + path
	}
	return path
}

// plainPath drops a driver's options, unless they are part of a file's name.
func plainPath(location string) string {
	if exists(location) {
		return location
	}
	if uri, ok := strings.CutPrefix(location, "file:"); ok {
		return fileURIPath(uri)
	}
	path, _, _ := strings.Cut(location, "?")
	return path
}

func fileURIPath(location string) string {
	location, _, _ = strings.Cut(location, "#")
	location, _, _ = strings.Cut(location, "?")
	if path, ok := strings.CutPrefix(location, "//localhost/"); ok {
		location = "/" + path
	}
	return unescape(strings.TrimPrefix(location, "//"))
}

// unescape takes a percent sign that begins no escape for itself.
func unescape(path string) string {
	if decoded, err := url.PathUnescape(path); err == nil {
		return decoded
	}
	return path
}

// existingParts counts how many of a path's leading elements exist.
func existingParts(path string) int {
	count := 0
	for end := 1; end <= len(path); end++ {
		if path[end-1] == '/' || end < len(path) && path[end] != '/' {
			continue
		}
		if !exists(path[:end]) {
			break
		}
		count++
	}
	return count
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
