package disk

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Identity is what a snapshot belongs to: a fingerprint and an owner. It holds no secret.
type Identity struct {
	Dialect        string   `cbor:"1,keyasint,omitempty" json:"engine"`
	SSHHost        string   `cbor:"2,keyasint,omitempty" json:"ssh,omitempty"`
	Host           string   `cbor:"3,keyasint,omitempty" json:"host,omitempty"`
	Port           int      `cbor:"4,keyasint,omitempty" json:"port,omitempty"`
	Database       string   `cbor:"5,keyasint,omitempty" json:"database,omitempty"`
	File           string   `cbor:"6,keyasint,omitempty" json:"file,omitempty"`
	Schemas        []string `cbor:"7,keyasint,omitempty" json:"schemas,omitempty"`
	ExcludeSchemas []string `cbor:"8,keyasint,omitempty" json:"exclude_schemas,omitempty"`
	// Owner is the role that logs in, and Session its settings that change what is read.
	Owner   string `cbor:"9,keyasint,omitempty" json:"user,omitempty"`
	Session string `cbor:"10,keyasint,omitempty" json:"session,omitempty"`
}

// ID names a connection's directory. Being a hash, it is safe on any file system.
type ID string

const idBytes = 16

// ID returns the same value for two identities just when they are the same.
func (i Identity) ID() ID {
	hash := sha256.New()
	// %+q escapes all but ASCII, so the text does not vary with Go's Unicode tables.
	fmt.Fprintf(hash, "%+q %+q %+q %d %+q %+q %+q %+q %+q %+q", i.Dialect, i.SSHHost, i.Host, i.Port, i.Database, i.File,
		slices.Sorted(slices.Values(i.Schemas)), slices.Sorted(slices.Values(i.ExcludeSchemas)), i.Owner, i.Session)
	return ID(fmt.Sprintf("%x", hash.Sum(nil)[:idBytes]))
}

// Label is how a person knows a connection, and how it is opened again.
type Label struct {
	Name string `cbor:"1,keyasint,omitempty" json:"name"`
	// Profile is set if the connection was last opened through one.
	Profile string `cbor:"2,keyasint,omitempty" json:"profile,omitempty"`
	// Target has every setting of the original but the secrets.
	Target string `cbor:"3,keyasint,omitempty" json:"target"`
}
