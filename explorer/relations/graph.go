package relations

import (
	"cmp"
	"context"
	"slices"

	"schematree/dialects/catalog"
	"schematree/explorer/likely"
	"schematree/metacache"
)

// Graph is some tables and views, with the relationships among them.
type Graph struct {
	// Nodes are sorted by distance, then as the catalog is. So a neighbourhood's centres come first.
	Nodes []Node `json:"nodes"`
	// Edges are sorted by From.
	Edges []Edge `json:"edges"`
	// LinksState, unless complete, may lack further relationships.
	LinksState metacache.LinksState `json:"-"`
}

// Node is a table or view.
type Node struct {
	Ref     catalog.Ref `json:"ref"`
	Comment string      `json:"comment,omitempty"`
	// Distance is the number of relationships between the node and the nearest centre.
	Distance int `json:"distance"`
	// Unavailable marks a target that is not in the loaded catalog. Its kind is empty.
	Unavailable bool `json:"unavailable,omitempty"`
}

// Edge is a relationship between two places of Graph.Nodes, which may be the same.
type Edge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Key is the foreign key that From holds. It is nil where From is a view that uses To.
	Key *catalog.ForeignKey `json:"key,omitempty"`
	Inference
}

// graphBuilder is a graph being gathered.
type graphBuilder struct {
	*linkGraph
	nodes  []Node
	places map[catalog.Relation]int
	links  []link
}

func newGraphBuilder(snapshot *metacache.Snapshot, keys *likely.Keys) *graphBuilder {
	return &graphBuilder{linkGraph: newLinkGraph(snapshot, keys), places: map[catalog.Relation]int{}}
}

func (b *graphBuilder) include(ctx context.Context, name catalog.Relation, distance int) error {
	if _, known := b.places[name]; known {
		return nil
	}
	at, err := b.node(ctx, name)
	if err != nil {
		return err
	}
	node := Node{Ref: name.As(""), Distance: distance, Unavailable: true}
	if at.object != nil {
		node = Node{Ref: at.object.Ref, Comment: at.object.Comment, Distance: distance}
		b.links = append(b.links, at.outgoing...)
	}
	b.places[name], b.nodes = len(b.nodes), append(b.nodes, node)
	return nil
}

func (b *graphBuilder) includeEnds(ctx context.Context, links []link, distance int) error {
	for _, l := range links {
		if err := b.include(ctx, l.from.Relation(), distance); err != nil {
			return err
		}
		if err := b.include(ctx, l.to, distance); err != nil {
			return err
		}
	}
	return nil
}

func (b *graphBuilder) build(state metacache.LinksState) *Graph {
	slices.SortFunc(b.nodes, func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), catalog.CompareRefs(a.Ref, b.Ref))
	})
	for i, node := range b.nodes {
		b.places[node.Ref.Relation()] = i
	}
	g := &Graph{Nodes: append([]Node{}, b.nodes...), Edges: []Edge{}, LinksState: state}
	for _, l := range b.links {
		if to, included := b.places[l.to]; included {
			g.Edges = append(g.Edges, Edge{From: b.places[l.from.Relation()], To: to, Key: l.key, Inference: l.inference()})
		}
	}
	slices.SortStableFunc(g.Edges, func(a, b Edge) int { return cmp.Compare(a.From, b.From) })
	return g
}

// Neighbourhood returns what lies within depth relationships of some tables or
// views, along keys and views' uses in both directions. It decodes no details.
func Neighbourhood(ctx context.Context, snapshot *metacache.Snapshot, keys *likely.Keys, centres []catalog.Ref, depth int) (*Graph, error) {
	b := newGraphBuilder(snapshot, keys)
	state := metacache.LinksState{Status: metacache.LinksComplete}
	for _, centre := range centres {
		if err := b.include(ctx, centre.Relation(), 0); err != nil {
			return nil, err
		}
		incoming, err := snapshot.Incoming(centre)
		if err != nil {
			return nil, err
		}
		if state.Status == metacache.LinksComplete {
			state = incoming.LinksState
		}
	}
	for next := 0; next < len(b.nodes) && b.nodes[next].Distance < depth; next++ {
		node := b.nodes[next]
		if node.Unavailable {
			continue
		}
		at, err := b.expand(ctx, node.Ref.Relation())
		if err == nil && node.Distance == 0 {
			err = b.includeInherited(ctx, node.Ref)
		}
		if err == nil {
			err = b.includeEnds(ctx, slices.Concat(at.outgoing, at.incoming), node.Distance+1)
		}
		if err != nil {
			return nil, err
		}
	}
	return b.build(state), nil
}

// includeInherited puts a partition in its parents' place, at either end of their keys.
func (b *graphBuilder) includeInherited(ctx context.Context, partition catalog.Ref) error {
	nodes, err := b.withParents(ctx, partition.Relation())
	if len(nodes) == 0 {
		return err
	}
	var inherited []link
	for _, parent := range nodes[1:] {
		for _, l := range parent.outgoing {
			l.from = partition
			inherited = append(inherited, l)
		}
		for _, l := range parent.incoming {
			if !l.isUse() {
				l.to = partition.Relation()
				inherited = append(inherited, l)
			}
		}
	}
	b.links = append(b.links, inherited...)
	return b.includeEnds(ctx, inherited, 1)
}

// Whole returns the tables of the prefetched databases, with their foreign keys.
// Views, partitions and shadow tables are left out unless a key names them.
func Whole(ctx context.Context, snapshot *metacache.Snapshot, keys *likely.Keys) (*Graph, error) {
	b := newGraphBuilder(snapshot, keys)
	state := metacache.LinksState{Status: metacache.LinksComplete}
	var drawn []catalog.Relation
	for _, d := range slices.Backward(snapshot.Prefetched()) {
		if d.LinksState.Status != metacache.LinksComplete {
			state = d.LinksState
		}
		for _, schema := range d.SchemaNames() {
			name := schemaName{d.Name, schema}
			if err := b.readSchema(ctx, name); err != nil {
				return nil, err
			}
			drawn = append(drawn, b.progress(name).relations...)
		}
	}

	for _, name := range drawn {
		at := b.byName[name]
		err := b.includeEnds(ctx, slices.DeleteFunc(slices.Clone(at.outgoing), link.isUse), 0)
		if err == nil && at.object.Parent == nil && !at.object.Ref.Kind.IsView() {
			err = b.include(ctx, name, 0)
		}
		if err != nil {
			return nil, err
		}
	}
	b.links = slices.DeleteFunc(b.links, link.isUse)
	return b.build(state), nil
}
