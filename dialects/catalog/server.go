package catalog

import (
	"slices"
	"strings"
)

// ServerID holds the tokens by which a server is known, such as its own id and
// those of the servers that it replicates. It is empty if the role cannot tell.
type ServerID []string

const defaultPrefix = "default "

// DefaultToken is the token for a server's own id where that is the engine's default. It
// matches the plain id, which the server's replicas hold, but not another server's DefaultToken.
func DefaultToken(id string) string {
	return defaultPrefix + id
}

// Differs reports whether two ids are known to be of unrelated servers.
func (id ServerID) Differs(other ServerID) bool {
	isShared := func(token string) bool {
		if plain, isDefault := strings.CutPrefix(token, defaultPrefix); isDefault {
			return slices.Contains(other, plain)
		}
		return slices.Contains(other, token) || slices.Contains(other, DefaultToken(token))
	}
	return len(id) > 0 && len(other) > 0 && !slices.ContainsFunc(id, isShared)
}
