package dialects

import (
	"fmt"
	"regexp"
	"strings"
)

// This file alone decides what may be a secret. A target is refused if a field
// that would be stored HoldsSecret, and no error repeats what MayHoldSecret.

var (
	namedSecret = regexp.MustCompile(`(?i)(pass(word|wd|phrase)\d?|pwd|secret|token|\bpass|_pass|[?&;]\w*key)\s*(=|%3D)`)
	// colonSecret is as in JSON or YAML. It has fewer words, since a host and its port look the same.
	colonSecret = regexp.MustCompile(`(?i)\b(pass(word|wd|phrase)|pwd)["']?\s*:`)
	urlPassword = regexp.MustCompile(`(?s)://[^/@]*:.*@`)
	// plainPath begins as only a path does, so a lone : = or @ in it is part of a name.
	plainPath = regexp.MustCompile(`^(/|\.\.?/|~/)`)
	// gluedSetting is the tail of a URL's query or of a JDBC string.
	gluedSetting = regexp.MustCompile(`[?&;][^/]*=`)
)

// separators may stand before a password. A semicolon is a colon typed without shift.
const separators = ":;="

// HoldsSecret reports whether text spells out a password, as a setting or in a URL.
func HoldsSecret(text string) bool {
	return namedSecret.MatchString(text) || colonSecret.MatchString(text) || urlPassword.MatchString(text)
}

// MayHoldSecret reports whether text may be a mistyped target, or a piece of one.
func MayHoldSecret(text string) bool {
	if plainPath.MatchString(text) {
		return HoldsSecret(text) || gluedSetting.MatchString(text) || strings.Contains(text, ":") && strings.Contains(text, "@")
	}
	return HoldsSecret(text) || strings.ContainsAny(text, separators+"@")
}

// MayJoinPassword reports whether a user's name may be "user:password". Real
// names have colons too, so it is stored only if the server has such an account.
func MayJoinPassword(user string) bool {
	return strings.ContainsAny(user, ":;")
}

// NoSuchAccount is the error for such a name that a server let in as someone else.
func NoSuchAccount(user string) error {
	return &Error{
		Class: Refused, Cause: fmt.Sprintf("the server has no account %q, and the name may hold a password", ConcealName(user)),
		Next: "give the password apart from the user",
	}
}

// Conceal takes out of a message what follows the first separator in a user's or
// database's name, as in "user:password". A server may have cut the name short.
func Conceal(message, name string) string {
	shown := strings.IndexAny(name, separators) + 1
	if shown == 0 || !MayHoldSecret(name) {
		return message
	}
	for end := len(name); end > shown; end-- {
		if strings.Contains(message, name[:end]) {
			return strings.ReplaceAll(message, name[:end], name[:shown]+"…")
		}
	}
	return message
}

// ConcealName is Conceal for a name on its own.
func ConcealName(name string) string {
	return Conceal(name, name)
}
