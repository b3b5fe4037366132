package ddl

import (
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// node is one object of a script.
type node struct {
	ref catalog.Ref
	dialects.Steps
	needs []edge

	// index and lowLink are those of Tarjan's search for cycles, counted from one.
	index, lowLink int
	// cycle is the index of its cycle's root, once the whole cycle is found.
	cycle    int
	isPlaced bool
}

type edge struct {
	to         *node
	deferrable bool
}

// statements are some of a script's, with the database in which they run.
type statements struct {
	database, sql string
}

// connect finds the objects that each need stands for.
func connect(nodes []*node, policy catalog.Policy) {
	key := func(name catalog.Relation) catalog.Relation {
		name.Schema, name.Name = policy.Key(catalog.Exactly(name.Schema)), policy.Key(catalog.Exactly(name.Name))
		return name
	}
	byName := make(map[catalog.Relation][]*node, len(nodes))
	for _, n := range nodes {
		name := key(n.ref.Relation())
		byName[name] = append(byName[name], n)
	}
	for _, n := range nodes {
		for _, need := range n.Needs {
			for _, other := range byName[key(need.Name)] {
				if slices.Contains(need.Kinds, other.ref.Kind) {
					n.needs = append(n.needs, edge{other, need.Deferrable && n.Split != nil})
				}
			}
		}
	}
}

// creationOrder puts each object after those that it needs, and otherwise keeps their order.
func creationOrder(nodes []*node, policy catalog.Policy) (placed []*node, ordered []statements) {
	connect(nodes, policy)
	var o orderer
	for _, n := range nodes {
		if n.index == 0 {
			o.visit(n)
		}
	}
	return o.placed, o.ordered
}

type orderer struct {
	visited int
	stack   []*node
	placed  []*node
	ordered []statements
	// completions are the second halves of the objects that were split in the cycle at hand.
	completions []statements
}

func (o *orderer) visit(n *node) {
	o.visited++
	n.index, n.lowLink = o.visited, o.visited
	depth := len(o.stack)
	o.stack = append(o.stack, n)
	for _, need := range n.needs {
		if need.to.index == 0 {
			o.visit(need.to)
		}
		if need.to.cycle == 0 {
			n.lowLink = min(n.lowLink, need.to.lowLink)
		}
	}
	if n.lowLink != n.index {
		return
	}
	cycle := o.stack[depth:]
	for _, member := range cycle {
		member.cycle = n.index
	}
	for _, member := range cycle {
		o.place(member)
	}
	o.stack, o.ordered, o.completions = o.stack[:depth], append(o.ordered, o.completions...), nil
}

// place creates or declares an object, after the members of its cycle that it cannot do without.
func (o *orderer) place(n *node) {
	if n.isPlaced {
		return
	}
	n.isPlaced = true
	mustSplit := false
	for _, need := range n.needs {
		if need.deferrable {
			mustSplit = mustSplit || need.to.cycle == n.cycle
		} else {
			o.place(need.to)
		}
	}
	first := n.Create
	if mustSplit {
		var second string
		first, second = n.Split()
		o.completions = append(o.completions, statements{n.ref.Database, second})
	}
	o.placed, o.ordered = append(o.placed, n), append(o.ordered, statements{n.ref.Database, first})
}
