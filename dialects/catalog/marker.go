package catalog

import "slices"

// Marker is a hash that changes whenever what it stands for may have changed,
// also when another server or file takes the same address. Zero vouches for nothing.
type Marker uint64

// Vouches reports whether m shows that nothing changed since known was taken.
func (m Marker) Vouches(known Marker) bool {
	return m != 0 && m == known
}

// Stamp is the root of a database's markers.
type Stamp struct {
	// Pulse is a token that costs next to nothing, or empty if the engine has
	// none. It may move for no reason, but while it stands still nothing has
	// changed, the list of databases included.
	Pulse string `cbor:"1,keyasint,omitempty"`
	// Marker covers the rest of its Survey.
	// Zero means that the engine offers no markers, so all must be read.
	Marker Marker `cbor:"2,keyasint,omitempty"`
}

// Survey is a database's outline and markers, all as they were at one moment.
type Survey struct {
	Stamp   Stamp
	Schemas Schemas
	// Objects is the whole listing, each with its Marker. That covers the object's
	// listing (row estimate aside), details and links, and so the names of the
	// other objects in them.
	Objects []Object
}

// ServerID holds the tokens by which a server is known, such as its own id and
// those of the servers that it replicates. It is empty if the role cannot tell.
type ServerID []string

// Differs reports whether two ids are known to be of unrelated servers.
func (id ServerID) Differs(other ServerID) bool {
	isShared := func(token string) bool { return slices.Contains(other, token) }
	return len(id) > 0 && len(other) > 0 && !slices.ContainsFunc(id, isShared)
}
