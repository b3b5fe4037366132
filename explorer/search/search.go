package search

import (
	"context"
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
			if r.total++; r.best.wants(least, place, uint32(i)) {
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
		for j := range routes {
			if own := routes[j].ownRank(column.name, column.comment); own < unranked {
				leads = append(leads, lead{&routes[j], own})
			}
		}
		if len(leads) > 0 {
			r.findOccurrences(place, uint32(i), leads)
		}
	}
}

func (r *run) findOccurrences(place, column uint32, leads []lead) {
	d := &r.index.databases[place]
	c := d.columns
	floor, open := unranked, false
	for _, lead := range leads {
		floor, open = min(floor, lead.rank+lead.floor), open || lead.open
	}
	for i, end := c.starts[column], c.starts[column+1]; i < end; i++ {
		if open && !r.best.wants(floor, place, c.owners[i]) {
			// The rest all match, and come later still.
			r.total += int(end - i)
			return
		}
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
			if r.total++; r.best.wants(least, place, c.owners[i]) {
				r.best.offer(hit{rank: least, database: place, object: c.owners[i], column: column, position: c.positions[i], reading: by})
			}
		}
	}
}
