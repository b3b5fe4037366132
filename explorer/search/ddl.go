package search

import (
	"context"
	"strings"

	"schematree/dialects/catalog"
)

// WithDDL returns an index that can also answer in:ddl, from the statements that write gives.
func (x *Index) WithDDL(write func(catalog.Description) string) *Index {
	next := *x
	next.writeDDL = write
	return &next
}

// findInDDL offers each line that holds the text. It decodes all details, a page at a time.
// Tables come last, as their lines of columns would bury the views and routines.
func (r *searchRun) findInDDL(ctx context.Context, place uint32) error {
	d := &r.index.databases[place]
	groups := r.groupRanks(d, func(g *group) rank {
		switch {
		case !r.query.passesObject(g.kind):
			return unranked
		case g.kind.IsView() || g.kind.IsRoutine():
			return 0
		default:
			return classUnit
		}
	})
	owner := uint32(0)
	return r.index.snapshot.Database(d.name.spelled).Scan(func(object catalog.Description, isDescribed bool) error {
		if err := d.objects.advanceTo(&owner, object.Object.Ref); err != nil {
			return err
		}
		h := hit{rank: groups[d.objects.list[owner].group], database: place, object: owner}
		if !isDescribed || h.rank >= unranked {
			return ctx.Err()
		}
		if object.Details.Blocked || object.Details.IsPartial() || object.Details.IsWithheld() {
			r.partial = append(r.partial, object.Details)
		}
		ddl, start := textOf(r.index.writeDDL(object)), 0
		for line := range strings.Lines(ddl.folded) {
			if at := strings.Index(line, r.query.whole.folded); at >= 0 {
				r.offerInner(h, func() *inner { return &inner{before: ddl.spelled[:start+at], after: ddl.spelled[start+at:]} })
			}
			start += len(line)
		}
		return ctx.Err()
	})
}

// withLine returns the match of an object as that of the line in which before ends.
func (m Match) withLine(before, after string, length int) Match {
	m.Before, m.After, m.LineNumber = before, after, strings.Count(before, "\n")+1
	head := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	tail, _, _ := strings.Cut(after, "\n")
	m.Line = head + strings.TrimRight(tail, " \t\r")
	matched := make(matchedBytes, len(m.Line))
	matched.set(len(head), length)
	m.Excerpt = excerpt(m.Line, matched, lineContext)
	return m
}
