package postgres

import (
	"fmt"
	"strings"

	"schematree/dialects/catalog"
)

// rowHashes is an object's rows of the catalogs, as the hashes that row_hashes.sql explains.
type rowHashes struct {
	interfaceHash, contentHash, name, indexes uint64
}

// The two owners in row_hashes.sql that are no objects.
const (
	allColumns oid = 0
	anyText    oid = 1
)

// add takes in a row of row_hashes.sql. Hashes are added up, so that the order of rows does not matter.
func (v *rowHashes) add(row *row) {
	v.interfaceHash += hashOf(row.text())
	v.contentHash += hashOf(row.text())
	v.name += hashOf(row.text())
	v.indexes += hashOf(row.text())
}

// node is one object's share of the catalogs.
type node struct {
	rowHashes
	id oid
	// schema is zero for an object that has none, and a sum if two share the node.
	schema oid
	// fields is the relation that holds a composite type's fields.
	fields oid
	// uses are the objects that its text may name.
	uses []*node
	// usesPartsOf are the tables whose indexes or constraints its text may name.
	usesPartsOf []*node
	// madeOf are the objects that show through it: its schema, or an enum whose
	// labels are in the literal of a composite type.
	madeOf []*node
	// listing sums the hashes of what is listed under this oid, and marker is zero if nothing is.
	listing uint64
	marker  catalog.Marker

	// reached remembers the result of shows.
	reached []*node
	// seenBy is the node whose walk came by last.
	seenBy *node
}

// markerGraph works out markers. Oids of different catalogs may coincide, and then
// share a node and its marker, which then moves without need.
type markerGraph struct {
	nodes   map[oid]*node
	objects []listed
	schemas []catalog.Schema
	// columns is a checksum's sum of pg_attribute.
	columns string
	// hasNamingConstants says that some constant, such as a regclass[], may print as names.
	hasNamingConstants bool
}

func (g *markerGraph) node(id oid) *node {
	n := g.nodes[id]
	if n == nil {
		n = &node{id: id}
		g.nodes[id] = n
	}
	return n
}

// queueMarkerGraph returns a graph that fills as the pipeline runs. searchFrom is $1 of mentions.sql, or zero.
func (r *reader) queueMarkerGraph(p *pipeline, database string, rare []catalog.Kind, searchFrom uint32) *markerGraph {
	g := &markerGraph{nodes: map[oid]*node{}}
	p.add(query("schemas"), func(row *row) {
		g.schemas = append(g.schemas, r.scanSchema(row))
	})
	p.list(catalog.Selection{Database: database}, g.add)
	r.queueRare(p, catalog.Selection{Database: database}, rare, func(o rareObject) { g.add(o.listed) })
	// No index serves the new condition, so each catalog is scanned whatever its statistics say.
	p.add(strings.ReplaceAll(query("row_hashes"), "= ANY ($1::oid[])", "<> 0::oid"), g.scanHashes)
	p.add(query("mentions"), g.scanMention, number(int64(searchFrom)))
	p.add(query("role_uses"), g.scanRoleUses)
	return g
}

func (g *markerGraph) add(object listed) {
	g.objects = append(g.objects, object)
	if object.isPrintedWhole() {
		return
	}
	n := g.node(object.id)
	if object.fields != 0 {
		n.fields, g.nodes[object.fields] = object.fields, n
	}
}

func (g *markerGraph) scanHashes(row *row) {
	id := row.oid()
	if id == allColumns {
		g.columns = row.text()
		return
	}
	n := g.node(id)
	n.add(row)
	for _, schema := range [...]oid{row.oid(), row.oid()} {
		if schema != 0 {
			n.schema, n.madeOf = n.schema+schema, append(n.madeOf, g.node(schema))
		}
	}
}

func (g *markerGraph) scanMention(row *row) {
	user, id, madeOf := g.node(row.oid()), row.oid(), row.bool()
	if user.id == 0 {
		g.hasNamingConstants = true
		return
	}
	if table := row.oid(); table != 0 {
		user.usesPartsOf, id = append(user.usesPartsOf, g.node(table)), table
	}
	user.uses = append(user.uses, g.node(id))
	if madeOf {
		user.madeOf = append(user.madeOf, g.node(id))
	}
}

// scanRoleUses passes over rows that are no node's, as no text of theirs names the role.
func (g *markerGraph) scanRoleUses(row *row) {
	role := g.node(row.oid())
	for _, id := range row.ints() {
		if user := g.nodes[oid(id)]; user != nil {
			user.uses = append(user.uses, role)
		}
	}
}

// finish returns the objects with their markers, and a hash of them and the schemas.
func (g *markerGraph) finish(salt uint64) (objects []catalog.Object, sum uint64) {
	salt = mix(salt, g.node(anyText).interfaceHash)
	for _, object := range g.objects {
		if ref := object.Ref; !object.isPrintedWhole() {
			g.nodes[object.id].listing += hashOf(ref.Schema, string(ref.Kind), ref.Name, ref.Signature, object.Comment, object.Extension)
		}
	}
	objects = make([]catalog.Object, len(g.objects))
	for i, object := range g.objects {
		objects[i] = object.Object
		if object.isPrintedWhole() {
			objects[i].Marker = marker(object.printed)
			sum += object.printed
			continue
		}
		n := g.nodes[object.id]
		var used uint64
		for other := range n.named {
			// An object may move to a schema that is already among those named.
			used += mix(uint64(other.id)<<32|uint64(other.schema), other.interfaceHash)
		}
		for _, table := range n.usesPartsOf {
			used += table.contentHash
		}
		n.marker = marker(mix(mix(mix(salt, n.listing), n.contentHash), used))
		objects[i].Marker = withPrinted(n.marker, object.printed)
		sum += uint64(objects[i].Marker)
	}
	for _, schema := range g.schemas {
		sum += hashOf(fmt.Sprintf("%#v", schema))
	}
	return objects, sum
}

// withPrinted adds to a node's marker the hash of a rare kind's listing, if there is one.
func withPrinted(m catalog.Marker, printed uint64) catalog.Marker {
	if m == 0 || printed == 0 {
		return m
	}
	return marker(mix(uint64(m), printed))
}

// named yields n and every object whose interface its text may show, some more than once.
func (n *node) named(yield func(*node) bool) {
	for _, direct := range [][]*node{{n}, n.uses} {
		for _, used := range direct {
			for _, shown := range used.shows() {
				if !yield(shown) {
					return
				}
			}
		}
	}
}

// shows returns n and all that it is made of.
func (n *node) shows() []*node {
	if n.reached == nil {
		n.walk(n)
	}
	return n.reached
}

func (n *node) walk(from *node) {
	if n.seenBy == from {
		return
	}
	n.seenBy, from.reached = from, append(from.reached, n)
	for _, part := range n.madeOf {
		part.walk(from)
	}
}
