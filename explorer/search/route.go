package search

import (
	"context"
	"slices"
)

// route is one way to match the entries of a database: a reading, or the comment.
type route struct {
	reading int16
	// own has the costs of the entries' own names or comments.
	own costs
	// owners has the costs of the names of the columns' objects. It is nil if the reading names none.
	owners costs
	// groups has what each group adds, which is unranked where it is ruled out.
	groups []rank
	// floor is the least of groups, and open says that the route rules out no object.
	floor rank
	open  bool
}

// routes returns those that may match anything. Of a reading's parts, the first
// stands for one of names, and the one at schemaPart for the schema.
func (r *run) routes(ctx context.Context, d *database, names, comments *dictionary, schemaPart int, base []rank) []route {
	if slices.Min(base) >= unranked {
		return nil
	}
	var routes []route
	for i, parts := range r.query.readings {
		next := route{reading: int16(i), groups: r.qualify(ctx, d, parts[min(schemaPart, len(parts)):], base)}
		if next.groups == nil {
			continue
		}
		if schemaPart > 1 && len(parts) > 1 {
			if next.owners = r.match(ctx, &d.objects.names, parts[1]); next.owners == nil {
				continue
			}
		}
		next.own = r.match(ctx, names, parts[0])
		routes = append(routes, next)
	}
	whole := r.query.whole
	routes = append(routes, route{reading: byComment, own: comments.match(ctx, whole.needed, whole.commentCost), groups: base})
	for i := range routes {
		next := &routes[i]
		next.floor, next.open = slices.Min(next.groups), next.owners == nil && slices.Max(next.groups) < unranked
	}
	return slices.DeleteFunc(routes, func(next route) bool { return next.own == nil || next.floor >= unranked })
}

// qualify adds to base how each group matches a schema and then a database. It is nil if none does.
func (r *run) qualify(ctx context.Context, d *database, qualifiers reading, base []rank) []rank {
	var inDatabase rank
	switch len(qualifiers) {
	case 0:
		return base
	case 1:
	case 2:
		inDatabase = qualifiers[1].nameCost(textOf(d.name)).rank()
	default:
		return nil
	}
	schemas := r.match(ctx, &d.objects.schemas, qualifiers[0])
	if schemas == nil || inDatabase >= unranked {
		return nil
	}
	ranks := make([]rank, len(base))
	for i, group := range d.objects.groups {
		ranks[i] = base[i] + inDatabase + schemas[group.qualifier].rank()
	}
	return ranks
}

// groupRanks ranks each group by what does not depend on the typed name.
func (r *run) groupRanks(d *database, class func(*group) rank) []rank {
	ranks := make([]rank, len(d.objects.groups))
	for i := range ranks {
		group := &d.objects.groups[i]
		ranks[i] = class(group) + group.tieBreak() + r.index.placeOf(d, d.objects.schemas.text(group.schema).spelled)
		if !r.passesSchema(d.objects.schemas.text(group.qualifier)) {
			ranks[i] = unranked
		}
	}
	return ranks
}

func (r *route) ownRank(name, comment textID) rank {
	if r.reading == byComment {
		return r.own[comment].rank()
	}
	return r.own[name].rank()
}
