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
	// SharedParent says that the route went up to the table before, and here goes
	// down to other children of it, which multiplies the rows so far.
	SharedParent bool `json:"shared_parent,omitempty"`
}

// NoRouteError says that no known foreign keys connect two tables.
type NoRouteError struct {
	Request
	// LinksState, unless complete, may lack the keys of a route.
	LinksState metacache.LinksState
}

func (e *NoRouteError) Error() string {
	from, to := display.ShortName(e.From.Relation(), e.To), display.ShortName(e.To.Relation(), e.From)
	var through string
	for i, via := range e.Via {
		through += either(i == 0, " through ", " and then ") + display.ShortName(via.Relation(), e.From)
	}
	switch {
	case e.LinksState.Status != metacache.LinksComplete:
		state := e.LinksState.Status.String()
		if e.LinksState.Cause != "" {
			state += ": " + display.Inline(e.LinksState.Cause)
		}
		return fmt.Sprintf("no known foreign keys lead from %s to %s%s, but the relationships are incomplete (%s); refresh, then try again", from, to, through, state)
	case e.From == e.To && through == "":
		return fmt.Sprintf("%s has no foreign key to itself; name two different tables", from)
	}
	for _, end := range append([]catalog.Ref{e.From, e.To}, e.Via...) {
		if end.Kind != catalog.Table {
			return fmt.Sprintf("no foreign keys lead to the %s %s; name two tables", end.Kind.Noun(), display.Name(end))
		}
	}
	if through != "" {
		return fmt.Sprintf("no chain of foreign keys leads from %s%s to %s without using a table twice", from, through, to)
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

// MostRoutes is how many routes are offered for a pair of tables.
const MostRoutes = 5

// Request asks for the way between two tables.
type Request struct {
	From, To catalog.Ref
	// Via holds tables to pass on the way, in order.
	Via []catalog.Ref
	// All asks for the alternatives to the best route too.
	All bool
}

// Routes follows keys in either direction, and returns the best route first, or fails
// with a *NoRouteError. A table's route to itself is its self reference.
func Routes(ctx context.Context, snapshot *metacache.Snapshot, request Request) ([]Route, error) {
	isEnd := func(ref catalog.Ref) bool { return ref == request.From || ref == request.To }
	request.Via = slices.Compact(slices.DeleteFunc(slices.Clone(request.Via), isEnd))
	most := 1
	if request.All {
		most = MostRoutes
	}
	g := newLinkGraph(snapshot)
	g.forRoutes = true
	ends, err := g.bestRoutes(ctx, request, most)
	if err != nil {
		return nil, err
	}
	var routes []Route
	for _, end := range ends {
		routes = append(routes, end.route())
	}
	if len(routes) > 0 {
		return routes, nil
	}
	incoming, err := snapshot.Incoming(request.From)
	if err != nil {
		return nil, err
	}
	return nil, &NoRouteError{request, incoming.LinksState}
}

func (s *step) route() Route {
	var joins []Join
	for ; s.previous != nil; s = s.previous {
		joins = append(joins, Join{Table: s.table.object.Ref, Key: *s.link.key, Incoming: s.incoming, SharedParent: s.fromSharedParent})
	}
	slices.Reverse(joins)
	return Route{From: s.table.object.Ref, Joins: joins}
}

// Outline is the route on one safe line, with an arrow along each key: "customer ← rental → inventory".
func (r Route) Outline() string {
	outline := display.Name(r.From)
	for _, join := range r.Joins {
		outline += either(join.Incoming, " ← ", " → ") + display.ShortName(join.Table.Relation(), r.From)
	}
	return outline
}

// Caveats is a few words on why the route may not be the one that is meant, or empty.
func (r Route) Caveats() string {
	return either(r.hasSharedParent(), "multiplies rows", "")
}

func (r Route) hasSharedParent() bool {
	return slices.ContainsFunc(r.Joins, func(j Join) bool { return j.SharedParent })
}
