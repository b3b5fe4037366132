package relations

import (
	"context"
	"fmt"
	"slices"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/metacache"
)

// Route is a chain of foreign keys from one table to another.
type Route struct {
	From  catalog.Ref `json:"from"`
	Joins []Join      `json:"joins"`
}

// Join is a step from one table to the next.
type Join struct {
	Table catalog.Ref        `json:"table"`
	Key   catalog.ForeignKey `json:"key"`
	// Incoming says that Table holds the key. Otherwise the key refers to it.
	Incoming bool `json:"incoming"`
}

// NoRouteError says that no known foreign keys connect two tables.
type NoRouteError struct {
	From, To catalog.Ref
	// LinksState, unless complete, may lack the keys of a route.
	LinksState metacache.LinksState
}

func (e *NoRouteError) Error() string {
	from, to := display.ShortName(e.From.Relation(), e.To), display.ShortName(e.To.Relation(), e.From)
	switch {
	case e.LinksState.Status != metacache.LinksComplete:
		state := e.LinksState.Status.String()
		if e.LinksState.Cause != "" {
			state += ": " + display.Inline(e.LinksState.Cause)
		}
		return fmt.Sprintf("no known foreign keys lead from %s to %s, but the relationships are incomplete (%s); refresh, then try again", from, to, state)
	case e.From == e.To:
		return fmt.Sprintf("%s has no foreign key to itself; name two different tables", from)
	}
	for _, end := range []catalog.Ref{e.From, e.To} {
		if end.Kind != catalog.Table {
			return fmt.Sprintf("no foreign keys lead to the %s %s; name two tables", end.Kind.Noun(), display.Name(end))
		}
	}
	return fmt.Sprintf("no chain of foreign keys leads from %s to %s, in either direction", from, to)
}

// Joins returns the tables one key away from ref: first those that it refers to,
// then those that refer to it. A partition has its parent's keys too.
func Joins(ctx context.Context, snapshot *metacache.Snapshot, ref catalog.Ref) ([]Join, error) {
	g := newLinkGraph(snapshot)
	nodes, err := g.withParents(ctx, ref.Relation())
	if err != nil || !ref.Kind.IsRelation() {
		return nil, err
	}
	var joins []Join
	for _, n := range nodes {
		found, err := g.joins(ctx, n)
		if err != nil {
			return nil, err
		}
		joins = append(joins, found...)
	}
	return joins, nil
}

func (g *linkGraph) joins(ctx context.Context, n *linkNode) ([]Join, error) {
	var joins []Join
	for _, l := range n.outgoing {
		if !isJoinable(l.key) {
			continue
		}
		target, err := g.node(ctx, l.to)
		if err != nil {
			return nil, err
		}
		if target.object != nil {
			joins = append(joins, Join{Table: target.object.Ref, Key: *l.key})
		}
	}
	for _, l := range n.incoming {
		if isJoinable(l.key) {
			joins = append(joins, Join{Table: l.from, Key: *l.key, Incoming: true})
		}
	}
	return joins, nil
}

// isJoinable is false for a key whose target lacks the primary key that it relies on.
func isJoinable(key *catalog.ForeignKey) bool {
	return key != nil && len(key.Columns) > 0 && len(key.Columns) == len(key.TargetColumns)
}

// Path finds the shortest route, following keys in either direction, or fails
// with a *NoRouteError. Among routes of one length, each step prefers a key of
// the table it leaves, then the catalog's order. A table's route to itself is
// its self reference.
func Path(ctx context.Context, snapshot *metacache.Snapshot, from, to catalog.Ref) (Route, error) {
	find := shortest
	if from == to {
		find = selfReference
	}
	joins, err := find(ctx, snapshot, from, to)
	if len(joins) > 0 || err != nil {
		return Route{From: from, Joins: joins}, err
	}
	incoming, err := snapshot.Incoming(from)
	if err != nil {
		return Route{}, err
	}
	return Route{}, &NoRouteError{From: from, To: to, LinksState: incoming.LinksState}
}

func selfReference(ctx context.Context, snapshot *metacache.Snapshot, from, to catalog.Ref) ([]Join, error) {
	joins, err := Joins(ctx, snapshot, from)
	if i := slices.IndexFunc(joins, func(j Join) bool { return j.Table == to }); i >= 0 {
		return joins[i : i+1], nil
	}
	return nil, err
}

// pathStep is how a walk first came to a table.
type pathStep struct {
	table catalog.Ref
	// join and previous are nil at the start. The table of join may be a parent of table.
	join     *Join
	previous *pathStep
}

// walk goes breadth first, so the first step to a table is by a shortest route.
type walk struct {
	*linkGraph
	queue   []*pathStep
	reached map[catalog.Ref]*pathStep
	// A table's keys and partitions are gone through once, however many partitions or keys lead to it.
	left, entered map[catalog.Ref]bool
}

func shortest(ctx context.Context, snapshot *metacache.Snapshot, from, to catalog.Ref) ([]Join, error) {
	if !from.Kind.IsRelation() || !to.Kind.IsRelation() {
		return nil, nil
	}
	start := &pathStep{table: from}
	w := walk{
		linkGraph: newLinkGraph(snapshot), queue: []*pathStep{start}, reached: map[catalog.Ref]*pathStep{from: start},
		left: map[catalog.Ref]bool{}, entered: map[catalog.Ref]bool{},
	}
	for next := 0; next < len(w.queue) && w.reached[to] == nil; next++ {
		if err := w.leave(ctx, w.queue[next]); err != nil {
			return nil, err
		}
	}
	var joins []Join
	for step := w.reached[to]; step != nil && step.join != nil; step = step.previous {
		joins = append(joins, Join{Table: step.table, Key: step.join.Key, Incoming: step.join.Incoming})
	}
	slices.Reverse(joins)
	return joins, nil
}

func (w *walk) leave(ctx context.Context, from *pathStep) error {
	nodes, err := w.withParents(ctx, from.table.Relation())
	if err != nil {
		return err
	}
	for _, n := range nodes {
		if w.left[n.object.Ref] {
			continue
		}
		w.left[n.object.Ref] = true
		joins, err := w.joins(ctx, n)
		if err != nil {
			return err
		}
		for i := range joins {
			if err := w.enter(ctx, pathStep{joins[i].Table, &joins[i], from}); err != nil {
				return err
			}
		}
	}
	return nil
}

// enter steps to a table, and by the same key at each of its partitions.
func (w *walk) enter(ctx context.Context, step pathStep) error {
	if w.entered[step.table] {
		return nil
	}
	w.entered[step.table] = true
	if w.reached[step.table] == nil {
		w.reached[step.table], w.queue = &step, append(w.queue, &step)
	}
	n, err := w.expand(ctx, step.table.Relation())
	if err != nil || n.object == nil {
		return err
	}
	for _, partition := range n.partitions() {
		if err := w.enter(ctx, pathStep{partition.Ref, step.join, step.previous}); err != nil {
			return err
		}
	}
	return nil
}
