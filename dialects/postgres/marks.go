package postgres

import (
	"schematree/dialects/catalog"
)

// node is one object's share of the catalogs, as hashes. Hashes are added up,
// so that the order of rows does not matter.
type node struct {
	// face covers what the text of other objects may show: names, columns, labels.
	face uint64
	// body covers the rest.
	body uint64
	// uses are the objects that its text may name.
	uses []*node
	// madeOf are those of uses that show through it, as an enum's labels do in
	// the literal of a composite type.
	madeOf []*node

	// shown remembers the result of faces.
	shown uint64
	// seenBy is the node whose walk came by last.
	seenBy *node
}

// markGraph works out marks. Oids of different catalogs may coincide, and then
// share a node: that only makes a mark move without need.
type markGraph struct {
	nodes   map[oid]*node
	objects []listed
	schemas []catalog.Schema
	// columns is a checksum's sum of pg_attribute.
	columns string
}

func (g *markGraph) node(id oid) *node {
	n := g.nodes[id]
	if n == nil {
		n = &node{}
		g.nodes[id] = n
	}
	return n
}

// queueMarks returns a graph that fills as the pipeline runs.
func queueMarks(p *pipeline, database string) *markGraph {
	g := &markGraph{nodes: map[oid]*node{}}
	p.add(query("schemas"), func(row *row) {
		g.schemas = append(g.schemas, catalog.Schema{Name: row.text(), Comment: row.text()})
	})
	p.list(catalog.Selection{Database: database}, g.add)
	p.add(query("versions"), func(row *row) {
		id, shown, rest := row.oid(), row.text(), row.text()
		if id == 0 {
			g.columns = shown
			return
		}
		n := g.node(id)
		n.face += hashOf(shown)
		n.body += hashOf(rest)
	})
	p.add(query("mentions"), func(row *row) {
		user, used := g.node(row.oid()), g.node(row.oid())
		user.uses = append(user.uses, used)
		if row.bool() {
			user.madeOf = append(user.madeOf, used)
		}
		user.body += hashOf(row.text())
	})
	return g
}

func (g *markGraph) add(object listed) {
	g.objects = append(g.objects, object)
	n, ref := g.node(object.id), object.Ref
	n.face += mix(uint64(object.id), hashOf(ref.Schema, string(ref.Kind), ref.Name, ref.Signature))
	n.body += hashOf(object.Comment)
	if object.fields != 0 {
		g.nodes[object.fields] = n
	}
}

// finish returns the objects with their markers, and a hash of them and the schemas.
func (g *markGraph) finish(salt uint64) (objects []catalog.Object, sum uint64) {
	g.addOverloads()
	objects = make([]catalog.Object, len(g.objects))
	for i, object := range g.objects {
		n := g.nodes[object.id]
		var used uint64
		for _, other := range n.uses {
			used += other.faces()
		}
		hash := mix(mix(mix(salt, n.face), n.body), used)
		objects[i] = object.Object
		objects[i].Marker = marker(hash)
		sum += hash
	}
	for _, schema := range g.schemas {
		sum += hashOf(schema.Name, schema.Comment)
	}
	return objects, sum
}

// addOverloads ties routines of one name together, since a call is printed
// with its schema once an overload makes it ambiguous.
func (g *markGraph) addOverloads() {
	overloads := map[catalog.Relation]uint64{}
	for _, object := range g.objects {
		if object.Ref.Kind.IsRoutine() {
			overloads[object.Ref.Relation()] += mix(0, uint64(object.id))
		}
	}
	for _, object := range g.objects {
		if object.Ref.Kind.IsRoutine() {
			g.nodes[object.id].face += overloads[object.Ref.Relation()]
		}
	}
}

// faces covers the face of n and of all that it is made of.
func (n *node) faces() uint64 {
	if n.shown == 0 {
		n.shown = n.walk(n)
	}
	return n.shown
}

func (n *node) walk(from *node) uint64 {
	if n.seenBy == from {
		return 0
	}
	n.seenBy = from
	sum := mix(0, n.face)
	for _, part := range n.madeOf {
		sum += part.walk(from)
	}
	return sum
}
