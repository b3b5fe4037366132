// Package relations follows the relationships of a snapshot: join paths,
// neighbourhoods and diagrams.
package relations

import (
	"context"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// link is one relationship, by the names that the cache has for its ends.
type link struct {
	from catalog.Ref
	to   catalog.Relation
	// key is nil where a view uses to.
	key *catalog.ForeignKey
}

// isUse reports whether the link is a view's use of a table, rather than a foreign key.
func (l link) isUse() bool {
	return l.key == nil
}

// linkNode is one table or view with what touches it.
type linkNode struct {
	// object is nil if the relation is not in the loaded catalog.
	object   *catalog.Object
	outgoing []link
	// children and incoming are known once the node has been expanded.
	children []*catalog.Object
	incoming []link
	expanded bool
}

// linkGraph answers for one walk what touches each table. Finding what points at a
// table passes over the heads of all pages, so a walk that expands more than a
// few tables reads the listings and relationships once instead.
type linkGraph struct {
	snapshot *metacache.Snapshot
	byName   map[catalog.Relation]*linkNode
	expanded int
	whole    bool
}

const mostExpanded = 48

func newLinkGraph(snapshot *metacache.Snapshot) *linkGraph {
	return &linkGraph{snapshot: snapshot, byName: map[catalog.Relation]*linkNode{}}
}

func (g *linkGraph) at(name catalog.Relation) *linkNode {
	n := g.byName[name]
	if n == nil {
		n = &linkNode{}
		g.byName[name] = n
	}
	return n
}

// node looks up a relation and the links that start there.
func (g *linkGraph) node(ctx context.Context, name catalog.Relation) (n *linkNode, err error) {
	if g.whole || g.byName[name] != nil || ctx.Err() != nil {
		return g.at(name), ctx.Err()
	}
	n = g.at(name)
	// Asking for a table decodes one page, however many schemas have the name.
	n.object, err = g.snapshot.Object(name.As(catalog.Table))
	if n.object == nil && err == nil {
		n.object, err = g.snapshot.Relation(name)
	}
	if n.object == nil {
		return n, err
	}
	links, err := g.snapshot.Links(n.object.Ref)
	n.outgoing = linksOf(&links)
	return n, err
}

// expand is node, with what points at the relation.
func (g *linkGraph) expand(ctx context.Context, name catalog.Relation) (*linkNode, error) {
	n, err := g.node(ctx, name)
	if err != nil || g.whole || n.expanded || n.object == nil {
		return n, err
	}
	g.expanded++
	if g.expanded > mostExpanded {
		err := g.readWhole(ctx)
		return g.at(name), err
	}
	if n.children, err = g.snapshot.Children(n.object.Ref); err != nil {
		return nil, err
	}
	incoming, err := g.snapshot.Incoming(n.object.Ref)
	for i, reference := range incoming.ReferencedBy {
		n.incoming = append(n.incoming, link{reference.From, name, &incoming.ReferencedBy[i].Key})
	}
	for _, view := range incoming.UsedBy {
		n.incoming = append(n.incoming, link{from: view, to: name})
	}
	n.expanded = true
	return n, err
}

func (g *linkGraph) readWhole(ctx context.Context) error {
	g.byName, g.whole = map[catalog.Relation]*linkNode{}, true
	for _, d := range g.snapshot.Databases {
		err := d.ScanObjects(func(object *catalog.Object) error {
			if object.Ref.Kind.IsRelation() {
				g.at(object.Ref.Relation()).object = object
			}
			if object.Parent != nil {
				parent := g.at(*object.Parent)
				parent.children = append(parent.children, object)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		err = d.ScanLinks(func(links *catalog.Links) error {
			outgoing := linksOf(links)
			g.at(links.Ref.Relation()).outgoing = outgoing
			for _, l := range outgoing {
				target := g.at(l.to)
				target.incoming = append(target.incoming, l)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func linksOf(links *catalog.Links) []link {
	all := make([]link, 0, len(links.ForeignKeys)+len(links.Uses))
	for i := range links.ForeignKeys {
		all = append(all, link{links.Ref, links.ForeignKeys[i].Target, &links.ForeignKeys[i]})
	}
	for _, used := range links.Uses {
		all = append(all, link{from: links.Ref, to: used})
	}
	return all
}

// withParents returns a relation's node, then those of the tables that it is a
// partition of, whose keys hold for it too. It is empty if the relation is not loaded.
func (g *linkGraph) withParents(ctx context.Context, name catalog.Relation) ([]*linkNode, error) {
	// No engine nests this deep, so the limit only ends a loop in a wrong catalog.
	const deepest = 100
	var nodes []*linkNode
	for next := &name; next != nil && len(nodes) < deepest; {
		n, err := g.expand(ctx, *next)
		if err != nil {
			return nil, err
		}
		if n.object == nil || len(nodes) > 0 && n.object.Ref.Kind != catalog.Table {
			break
		}
		nodes, next = append(nodes, n), n.object.Parent
	}
	return nodes, nil
}

// partitions leaves out the shadow tables of a virtual table, which do not share its columns.
func (n *linkNode) partitions() []*catalog.Object {
	if n.object.Ref.Kind != catalog.Table {
		return nil
	}
	return n.children
}
