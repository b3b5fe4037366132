package catalog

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
	// Marker covers every mark, the schemas with their comments, and the search
	// path. Zero means that the engine offers no markers, so all must be read.
	Marker Marker `cbor:"2,keyasint,omitempty"`
}

// Survey is the state of a database's markers at one moment.
type Survey struct {
	Stamp Stamp
	// Marks has one entry for each object that a listing would give.
	Marks []Mark
}

// Mark is one object's marker. It covers the object's listing (row estimate
// aside), details and links, and so the names of the other objects in them.
type Mark struct {
	Ref    Ref
	Marker Marker
}
