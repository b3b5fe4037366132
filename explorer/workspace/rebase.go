package workspace

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"schematree/config"
)

// A dialect resolves a relative path against the working directory. In a
// profile it must mean the same everywhere, so it is made absolute first.

var (
	fileURL = regexp.MustCompile(`(?s)^((?:jdbc:)?[\w+]+:)(?:file:)?(/*)(.*)$`)

	fileParameter = `(?i:(?:server)?ssl[\w-]*(?:cert|key|crl|crldir|ca)|passfile)`
	fileInQuery   = regexp.MustCompile(`([?&]` + fileParameter + `=)([^&]+)`)
	fileInPairs   = regexp.MustCompile(`((?:^|\s)` + fileParameter + `\s*=\s*)('(?:[^'\\]|\\.)+'|[^'\s]\S*)`)
)

// rebaseFileURL makes the relative path of a file's URL start at dir.
func rebaseFileURL(text, dir string) string {
	match := fileURL.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	scheme, slashes, path := match[1], len(match[2]), match[3]
	first, _, _ := strings.Cut(path, "/")
	switch {
	case first == "~", slashes == 1, slashes > 3, slashes == 2 && first == "localhost":
		return text
	case slashes == 3 && exists("/"+first) && !exists(filepath.Join(dir, first)):
		// SQLAlchemy means a relative path by three slashes, and others an absolute one.
		return scheme + "////" + path
	}
	return scheme + "///" + (&url.URL{Path: dir}).EscapedPath() + "/" + path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// rebaseParameters makes the certificates and password file of a server's target start at dir.
func rebaseParameters(text, dir string) string {
	pattern, quote := fileInPairs, func(prefix, rest string) string {
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(prefix) + rest + "'"
	}
	if urlScheme.MatchString(text) {
		pattern, quote = fileInQuery, func(prefix, rest string) string {
			return strings.ReplaceAll(url.QueryEscape(prefix), "+", "%20") + rest
		}
	}
	return pattern.ReplaceAllStringFunc(text, func(parameter string) string {
		match := pattern.FindStringSubmatch(parameter)
		path := strings.Trim(match[2], "'")
		switch {
		case strings.HasPrefix(path, "~/"):
			return match[1] + quote(config.ExpandHome("~"), path[1:])
		case filepath.IsAbs(path), strings.HasPrefix(strings.ToUpper(path), "%2F"), path == "system":
			return parameter
		}
		return match[1] + quote(dir+"/", path)
	})
}
