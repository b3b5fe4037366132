// Package tree turns snapshots and the user's folds into the rows of the explorer.
//
// Its cost follows what is unfolded, not what the catalog holds: a folded schema
// decodes nothing, and a group's objects are decoded only when they are asked for.
package tree

import (
	"maps"

	"schematree/dialects/catalog"
)

// Node names a place in the tree. It outlives the snapshot that it was found in.
// The zero Node as a cursor asks for the default: the first table of the current schema.
type Node struct {
	// ConnIndex is the connection's index in View.Connections.
	ConnIndex int `json:"-"`
	Level     Level
	// Ref is filled as far down as Level goes.
	Ref    catalog.Ref `json:",omitzero"`
	Column string      `json:",omitempty"`
	// Path is set for a field nested in the column, as in catalog.Place.
	Path   string `json:",omitempty"`
	Branch Branch `json:",omitempty"`
	// Nth tells the links of one branch apart.
	Nth int `json:",omitempty"`
	// IsNote marks the line below the node that says why it has nothing else to show.
	IsNote bool `json:",omitempty"`
}

// Level is what a node stands for.
type Level uint8

// The levels, widest first.
const (
	AtConnection Level = iota + 1
	AtDatabase
	AtSchema
	AtGroup
	AtObject
	AtColumn
	AtBranch
	AtLink
)

// Branch is a heading under an object. Under an extension it is that of a kind.
type Branch string

// The branches.
const (
	References   Branch = "References"
	ReferencedBy Branch = "Referenced by"
	Uses         Branch = "Uses"
	UsedBy       Branch = "Used by"
	Partitions   Branch = "Partitions"
	ShadowTables Branch = "Shadow tables"
)

// NodeOf returns the node of a scope.
func NodeOf(connIndex int, scope catalog.Scope) Node {
	return Node{ConnIndex: connIndex, Level: AtConnection + Level(scope.Level), Ref: scope.Ref}
}

// ObjectNode returns the node of an object, or of its column if one is named.
func ObjectNode(connIndex int, ref catalog.Ref, column string) Node {
	if column != "" {
		return Node{ConnIndex: connIndex, Level: AtColumn, Ref: ref, Column: column}
	}
	return Node{ConnIndex: connIndex, Level: AtObject, Ref: ref}
}

// PlaceNode returns the node that is nearest to a place.
func PlaceNode(connIndex int, place catalog.Place) Node {
	node := ObjectNode(connIndex, place.Ref, place.Column())
	if node.Level == AtColumn && place.PartKind == catalog.PartField {
		node.Path = place.Part
	}
	return node
}

// Scope is the part of the catalog that the node is, or belongs to.
func (n Node) Scope() catalog.Scope {
	return catalog.Scope{Level: catalog.Level(min(max(n.Level, AtConnection), AtObject) - AtConnection), Ref: n.Ref}
}

// Parent is the node that holds n, taking no account of nested objects. That of
// a connection is the zero Node.
func (n Node) Parent() Node {
	switch {
	case n.IsNote:
		n.IsNote = false
		return n
	case n.Path != "":
		return ObjectNode(n.ConnIndex, n.Ref, n.Column)
	case n.Level == AtLink:
		return n.branch(n.Branch)
	case n.Level > AtObject:
		return ObjectNode(n.ConnIndex, n.Ref, "")
	case n.Level == AtObject:
		return NodeOf(n.ConnIndex, catalog.GroupScope(n.Ref.Database, n.Ref.Schema, n.Ref.Kind))
	case n.Level == AtGroup:
		return NodeOf(n.ConnIndex, catalog.HolderScope(n.Ref))
	case n.Level == AtSchema:
		return NodeOf(n.ConnIndex, catalog.DatabaseScope(n.Ref.Database))
	case n.Level == AtDatabase:
		return NodeOf(n.ConnIndex, catalog.Scope{})
	default:
		return Node{}
	}
}

func (n Node) branch(branch Branch) Node {
	return Node{ConnIndex: n.ConnIndex, Level: AtBranch, Ref: n.Ref, Branch: branch}
}

// Folds holds the nodes that the user has unfolded (true) or folded (false). All
// others take their default. A Folds is never modified, so builds may share it.
type Folds map[Node]bool

// With returns the folds with the given nodes unfolded or folded.
func (f Folds) With(unfolded bool, nodes ...Node) Folds {
	next := make(Folds, len(f)+len(nodes))
	maps.Copy(next, f)
	for _, node := range nodes {
		next[node] = unfolded
	}
	return next
}

// WithoutObjects returns the folds with every object, and all inside it, as it is by default.
func (f Folds) WithoutObjects() Folds {
	next := maps.Clone(f)
	maps.DeleteFunc(next, func(node Node, _ bool) bool { return node.Level >= AtObject })
	return next
}
