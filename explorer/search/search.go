package search

import (
	"context"
	"slices"
)

// Results are the best matches of a query, the best first.
type Results struct {
	Matches []Match `json:"matches"`
	// Total counts the matches beyond the limit too.
	Total int `json:"total"`
}

// Search returns the first limit matches, or all if limit is zero. It fails if
// ctx ends, or with a message for the user if the query is wrong.
//
// A query is a name or part of one, qualified or not, and any filters: kind:view,
// kind:column, type:jsonb, schema:sales. An empty query matches nothing.
func (x *Index) Search(ctx context.Context, typed string, limit int) (Results, error) {
	q, err := x.parse(typed)
	if err != nil {
		return Results{}, err
	}
	run := &run{index: x, query: q, passesSchema: q.schemaFilter(x), best: newBest(limit), judged: map[judgement]costs{}}
	if q.whole.spelled != "" || !q.isEmpty() {
		for place := range x.databases {
			run.findObjects(ctx, uint32(place))
			run.findColumns(ctx, uint32(place))
			clear(run.judged)
		}
	}
	if err := ctx.Err(); err != nil {
		return Results{}, err
	}
	hits := run.best.sorted()
	results := Results{Matches: make([]Match, len(hits)), Total: run.total}
	for i, hit := range hits {
		results.Matches[i] = x.spell(hit, q)
	}
	return results, nil
}

// run is the state of one search.
type run struct {
	index        *Index
	query        *query
	passesSchema func(text) bool
	best         best
	total        int
	// judged saves matching one pattern twice, for objects and for their columns.
	judged map[judgement]costs
}

type judgement struct {
	names   *dictionary
	pattern *pattern
}

func (r *run) match(ctx context.Context, names *dictionary, p *pattern) costs {
	found, known := r.judged[judgement{names, p}]
	if !known {
		found = names.match(ctx, p.needed, p.nameCost)
		r.judged[judgement{names, p}] = found
	}
	return found
}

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

func (r *run) findObjects(ctx context.Context, place uint32) {
	d := &r.index.databases[place]
	routes := r.routes(ctx, d, &d.objects.names, &d.objects.comments, 1, r.groupRanks(d, func(g *group) rank {
		if !r.query.passesObject(g.kind) {
			return unranked
		}
		return g.class()
	}))
	if len(routes) == 0 {
		return
	}
	for i, object := range d.objects.list {
		least, by := unranked, int16(0)
		for j := range routes {
			if sum := routes[j].ownRank(object.name, object.comment) + routes[j].groups[object.group]; sum < least {
				least, by = sum, routes[j].reading
			}
		}
		if least < unranked {
			if r.total++; r.best.wants(least) {
				r.best.offer(hit{rank: least, database: place, object: uint32(i), column: noColumn, reading: by})
			}
		}
	}
}

// lead is a route by which one distinct column matches, whichever object has it.
type lead struct {
	*route
	rank rank
}

func (r *run) findColumns(ctx context.Context, place uint32) {
	d := &r.index.databases[place]
	c := d.columns
	routes := r.routes(ctx, d, &c.names, &c.comments, 2, r.groupRanks(d, func(g *group) rank {
		if !r.query.passesColumnsOf(g.kind) {
			return unranked
		}
		return columnClass
	}))
	if len(routes) == 0 {
		return
	}
	passes := make([]bool, len(c.types.masks))
	for id := range passes {
		passes[id] = r.query.passesType(c.types.text(textID(id)))
	}
	var leads []lead
	for i, column := range c.list {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return
		}
		if !passes[column.dataType] {
			continue
		}
		leads = leads[:0]
		floor, open := unranked, false
		for j := range routes {
			if own := routes[j].ownRank(column.name, column.comment); own < unranked {
				leads = append(leads, lead{&routes[j], own})
				floor, open = min(floor, own+routes[j].floor), open || routes[j].open
			}
		}
		switch {
		case open && !r.best.wants(floor):
			r.total += int(c.starts[i+1] - c.starts[i])
		case len(leads) > 0:
			r.findOccurrences(place, uint32(i), leads)
		}
	}
}

func (r *run) findOccurrences(place, column uint32, leads []lead) {
	d := &r.index.databases[place]
	c := d.columns
	for i := c.starts[column]; i < c.starts[column+1]; i++ {
		owner := &d.objects.list[c.owners[i]]
		least, by := unranked, int16(0)
		for _, lead := range leads {
			sum := lead.rank + lead.groups[owner.group]
			if lead.owners != nil {
				sum += lead.owners[owner.name].rank()
			}
			if sum < least {
				least, by = sum, lead.reading
			}
		}
		if least < unranked {
			if r.total++; r.best.wants(least) {
				r.best.offer(hit{rank: least, database: place, object: c.owners[i], column: column, position: c.positions[i], reading: by})
			}
		}
	}
}
