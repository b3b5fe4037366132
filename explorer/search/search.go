package search

import (
	"context"

	"schematree/dialects/catalog"
)

// Results are the best matches of a query, the best first.
type Results struct {
	Matches []Match `json:"matches"`
	// Total counts the matches beyond the limit too.
	Total int `json:"total"`
	// Corrected is the name that these are the matches of, if that is not the one typed.
	Corrected string `json:"corrected,omitempty"`
	// InDDL says that DDL was searched, and Partial then holds the objects whose DDL is not whole.
	InDDL   bool              `json:"-"`
	Partial []catalog.Details `json:"-"`
}

// AreConvincing reports whether more than scattered letters matched.
func (r Results) AreConvincing() bool {
	return r.Total > 0 && !r.Matches[0].Scattered
}

// Search returns the first limit matches, or all if limit is zero. It fails if
// ctx ends, or with a message for the user if the query is wrong.
//
// A query is a name or part of one, qualified or not, and any filters: kind:view,
// kind:index, type:jsonb, schema:sales. With in:ddl it is a text to find in the
// objects' DDL. An empty query matches nothing.
func (x *Index) Search(ctx context.Context, typed string, limit int) (Results, error) {
	q, err := x.parse(typed)
	if err != nil {
		return Results{}, err
	}
	results, err := x.run(ctx, q, limit)
	if err != nil || q.inDDL || results.AreConvincing() {
		return results, err
	}
	// Scattered letters are found in any large catalog, so they give way to a whole name with a typo.
	worst := word
	if results.Total > 0 {
		worst = exact
	}
	for _, name := range x.corrections(ctx, q.name, worst) {
		q.read(name)
		if meant, err := x.run(ctx, q, limit); err != nil || meant.AreConvincing() {
			meant.Corrected = name
			return meant, err
		}
	}
	return results, ctx.Err()
}

func (x *Index) run(ctx context.Context, q *query, limit int) (Results, error) {
	run := &searchRun{index: x, query: q, passesSchema: q.schemaFilter(x), best: newTopHits(limit), memo: map[memoKey]costs{}}
	if q.whole.spelled != "" || !q.isEmpty() && !q.inDDL {
		for place := range x.databases {
			if err := run.find(ctx, uint32(place)); err != nil {
				return Results{}, err
			}
		}
	}
	hits := run.best.sorted()
	results := Results{Matches: make([]Match, len(hits)), Total: run.total, InDDL: q.inDDL, Partial: run.partial}
	for i, hit := range hits {
		results.Matches[i] = x.toMatch(hit, q)
	}
	return results, nil
}

// searchRun is the state of one search.
type searchRun struct {
	index        *Index
	query        *query
	passesSchema func(text) bool
	best         topHits
	total        int
	partial      []catalog.Details
	// memo saves matching one pattern twice, for objects and for their columns.
	memo map[memoKey]costs
}

type memoKey struct {
	names   *dictionary
	pattern *pattern
}

func (r *searchRun) find(ctx context.Context, place uint32) error {
	if r.query.inDDL {
		return r.findInDDL(ctx, place)
	}
	d := &r.index.databases[place]
	r.findObjects(ctx, place)
	r.findColumns(ctx, place)
	r.findNested(ctx, place)
	r.findParts(ctx, place, &d.columns.parts)
	r.findParts(ctx, place, &d.keys.parts)
	clear(r.memo)
	return ctx.Err()
}

// offerInner counts a hit that has a rank, and describes it only if it may be among the best.
func (r *searchRun) offerInner(h hit, describe func() *inner) {
	if h.rank >= unranked {
		return
	}
	r.total++
	if r.best.wants(h.rank, h.database, h.object) {
		h.column, h.position, h.inner = noColumn, r.total, describe()
		r.best.offer(h)
	}
}

func (r *searchRun) match(ctx context.Context, names *dictionary, p *pattern) costs {
	found, known := r.memo[memoKey{names, p}]
	if !known {
		found = names.match(ctx, p.needed, p.nameCost)
		r.memo[memoKey{names, p}] = found
	}
	return found
}

func (r *searchRun) findObjects(ctx context.Context, place uint32) {
	d := &r.index.databases[place]
	plans := r.plans(ctx, d, &d.objects.names, &d.objects.comments, 1, r.groupRanks(d, func(g *group) rank {
		if !r.query.passesObject(g.kind) {
			return unranked
		}
		return g.class()
	}))
	if len(plans) == 0 {
		return
	}
	for i, object := range d.objects.list {
		least, by := unranked, int16(0)
		for j := range plans {
			own := plans[j].ownRank(object.name, object.comment)
			if own >= unranked {
				continue
			}
			if sum := own + obscurity(r.query.whole, own, d.keys.popularity[i]) + plans[j].groups[object.group]; sum < least {
				least, by = sum, plans[j].interpretation
			}
		}
		if least < unranked {
			r.total++
			if r.best.wants(least, place, uint32(i)) {
				r.best.offer(hit{rank: least, database: place, object: uint32(i), column: noColumn, interpretation: by})
			}
		}
	}
}

// candidate is a plan by which one distinct column matches, whichever object has it.
type candidate struct {
	*matchPlan
	rank rank
}

func (r *searchRun) findColumns(ctx context.Context, place uint32) {
	d := &r.index.databases[place]
	c := d.columns
	plans := r.plans(ctx, d, &c.names, &c.comments, 2, r.groupRanks(d, func(g *group) rank {
		if !r.query.passesColumnsOf(g.kind) {
			return unranked
		}
		return columnClass
	}))
	if len(plans) == 0 {
		return
	}
	passes := make([]bool, len(c.types.masks))
	for id := range passes {
		passes[id] = r.query.passesType(c.types.text(textID(id)))
	}
	var candidates []candidate
	for i, column := range c.list {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return
		}
		if !passes[column.dataType] {
			continue
		}
		candidates = candidates[:0]
		for j := range plans {
			if own := plans[j].ownRank(column.name, column.comment); own < unranked {
				candidates = append(candidates, candidate{&plans[j], own})
			}
		}
		if len(candidates) > 0 {
			r.findOccurrences(place, uint32(i), candidates)
		}
	}
}

func (r *searchRun) findOccurrences(place, column uint32, candidates []candidate) {
	d := &r.index.databases[place]
	c := d.columns
	minRank, passesAll := unranked, false
	for _, cand := range candidates {
		minRank, passesAll = min(minRank, cand.rank+cand.minRank), passesAll || cand.passesAll
	}
	for i, end := c.starts[column], c.starts[column+1]; i < end; i++ {
		if passesAll && !r.best.wants(minRank, place, c.owners[i]) {
			// The rest all match, and come later still.
			r.total += int(end - i)
			return
		}
		owner := &d.objects.list[c.owners[i]]
		least, by := unranked, int16(0)
		for _, cand := range candidates {
			sum := cand.rank + cand.groups[owner.group]
			if cand.owners != nil {
				sum += cand.owners[owner.name].rank()
			}
			if sum < least {
				least, by = sum, cand.interpretation
			}
		}
		if least < unranked {
			r.total++
			if r.best.wants(least, place, c.owners[i]) {
				r.best.offer(hit{rank: least, database: place, object: c.owners[i], column: column, position: int(c.positions[i]), interpretation: by})
			}
		}
	}
}
