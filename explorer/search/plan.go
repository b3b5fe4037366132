package search

import (
	"context"
	"slices"
)

// matchPlan is one way to match the entries of a database: an interpretation, or the comment.
type matchPlan struct {
	interpretation int16
	// own has the costs of the entries' own names or comments.
	own costs
	// owners has the costs of the names of the columns' objects. It is nil if the interpretation names none.
	owners costs
	// groups has what each group adds, which is unranked where it is ruled out.
	groups []rank
	// minRank is the least of groups, and passesAll says that the plan rules out no object.
	minRank   rank
	passesAll bool
}

// plans returns those that may match anything. Of an interpretation's parts, the first
// stands for one of names, and the one at schemaPart for the schema.
func (r *searchRun) plans(ctx context.Context, d *database, names, comments *dictionary, schemaPart int, base []rank) []matchPlan {
	if slices.Min(base) >= unranked {
		return nil
	}
	var plans []matchPlan
	for i, parts := range r.query.interpretations {
		plan := matchPlan{interpretation: int16(i), groups: r.qualify(ctx, d, parts[min(schemaPart, len(parts)):], base)}
		if plan.groups == nil {
			continue
		}
		if schemaPart > 1 && len(parts) > 1 {
			plan.owners = r.match(ctx, &d.objects.names, parts[1])
			if plan.owners == nil {
				continue
			}
		}
		plan.own = r.match(ctx, names, parts[0])
		plans = append(plans, plan)
	}
	whole := r.query.whole
	plans = append(plans, matchPlan{interpretation: byComment, own: comments.match(ctx, whole.needed, whole.commentCost), groups: base})
	for i := range plans {
		plan := &plans[i]
		plan.minRank, plan.passesAll = slices.Min(plan.groups), plan.owners == nil && slices.Max(plan.groups) < unranked
	}
	return slices.DeleteFunc(plans, func(plan matchPlan) bool { return plan.own == nil || plan.minRank >= unranked })
}

// qualify adds to base how each group matches a schema and then a database. It is nil if none does.
func (r *searchRun) qualify(ctx context.Context, d *database, qualifiers interpretation, base []rank) []rank {
	var inDatabase rank
	switch len(qualifiers) {
	case 0:
		return base
	case 1:
	case 2:
		inDatabase = qualifiers[1].nameCost(d.name).rank()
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
func (r *searchRun) groupRanks(d *database, class func(*group) rank) []rank {
	ranks := make([]rank, len(d.objects.groups))
	for i := range ranks {
		group := &d.objects.groups[i]
		ranks[i] = class(group) + group.handicap() + r.index.placeOf(d, d.objects.schemas.text(group.schema).spelled)
		if !r.passesSchema(d.objects.schemas.text(group.qualifier)) {
			ranks[i] = unranked
		}
	}
	return ranks
}

func (p *matchPlan) ownRank(name, comment textID) rank {
	if p.interpretation == byComment {
		return p.own[comment].rank()
	}
	return p.own[name].rank()
}
