// Package catalog is the engine-neutral model of a database's schema.
//
// Values that came from a snapshot are shared and must not be modified. The
// cbor tags are the cache's disk format: never renumber or reuse one. The json
// tags are the format of `schematree dump`.
package catalog

import (
	"cmp"
	"strings"
)

// Ref identifies an object by its exact catalog spellings.
type Ref struct {
	Database string `cbor:"1,keyasint,omitempty" json:"database"`
	// Schema is empty in the schema named "", and for a kind of the database level.
	Schema string `cbor:"2,keyasint,omitempty" json:"schema"`
	Kind   Kind   `cbor:"3,keyasint,omitempty" json:"kind"`
	Name   string `cbor:"4,keyasint,omitempty" json:"name"`
	// Signature tells namesakes apart: the argument list of a routine or an operator,
	// without parentheses, or the access method of an operator class or family.
	Signature string `cbor:"5,keyasint,omitempty" json:"signature,omitempty"`
}

// Relation is how one object names a table or view: its kind is not known
// from there, and it may not exist.
type Relation struct {
	Database string `cbor:"1,keyasint,omitempty" json:"database"`
	Schema   string `cbor:"2,keyasint,omitempty" json:"schema"`
	Name     string `cbor:"3,keyasint,omitempty" json:"name"`
}

// Relation returns the name by which other objects refer to r.
func (r Ref) Relation() Relation {
	return Relation{Database: r.Database, Schema: r.Schema, Name: r.Name}
}

// As returns the Ref that r has if it is of the given kind.
func (r Relation) As(kind Kind) Ref {
	return Ref{Database: r.Database, Schema: r.Schema, Kind: kind, Name: r.Name}
}

// CompareRefs is the order in which objects are stored and listed.
func CompareRefs(a, b Ref) int {
	if c := CompareNames(a.Database, b.Database); c != 0 {
		return c
	}
	if c := CompareNames(a.Schema, b.Schema); c != 0 {
		return c
	}
	if a.Kind != b.Kind {
		return cmp.Compare(a.Kind, b.Kind)
	}
	if c := CompareNames(a.Name, b.Name); c != 0 {
		return c
	}
	return cmp.Compare(a.Signature, b.Signature)
}

// CompareRelations is CompareRefs for relations.
func CompareRelations(a, b Relation) int {
	return CompareRefs(a.As(""), b.As(""))
}

// CompareNames orders names without regard to ASCII case, then by their bytes.
// It depends on no locale or Unicode version, because stored pages rely on it.
func CompareNames(a, b string) int {
	if a == b {
		return 0
	}
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		if x, y := lowerByte(a[i]), lowerByte(b[i]); x != y {
			return cmp.Compare(x, y)
		}
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// Level says how much of the catalog a Scope covers.
type Level uint8

// The levels, widest first.
const (
	LevelConnection Level = iota
	LevelDatabase
	LevelSchema
	LevelGroup
	LevelObject
)

// Scope is one node of the catalog and everything below it. The fields of Ref
// below its level are empty.
type Scope struct {
	Level Level
	Ref   Ref
}

// DatabaseScope covers one database.
func DatabaseScope(database string) Scope {
	return Scope{LevelDatabase, Ref{Database: database}}
}

// SchemaScope covers one schema.
func SchemaScope(database, schema string) Scope {
	return Scope{LevelSchema, Ref{Database: database, Schema: schema}}
}

// HolderScope covers the schema of an object or a group, or its database if it belongs to no schema.
func HolderScope(ref Ref) Scope {
	if ref.Kind.IsDatabaseLevel() {
		return DatabaseScope(ref.Database)
	}
	return SchemaScope(ref.Database, ref.Schema)
}

// GroupScope covers the objects of one kind in one schema, or with "" of a kind of the database level.
func GroupScope(database, schema string, kind Kind) Scope {
	return Scope{LevelGroup, Ref{Database: database, Schema: schema, Kind: kind}}
}

// ObjectScope covers one object.
func ObjectScope(ref Ref) Scope {
	return Scope{LevelObject, ref}
}
