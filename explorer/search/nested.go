package search

import (
	"context"
	"slices"

	"schematree/dialects/catalog"
)

// nested is a field or a label that a column's type spells out.
type nested struct {
	kind     catalog.PartKind
	path     []text
	dataType text
}

// indexNested returns what each of the types that spell any out holds.
func indexNested(types *dictionary) map[textID][]nested {
	byType := map[textID][]nested{}
	for id := range textID(len(types.masks)) {
		dataType := types.text(id).spelled
		_, fields := catalog.Unnest(dataType)
		for _, field := range fields {
			n := nested{kind: catalog.PartField, dataType: textOf(field.Type)}
			for _, name := range field.Path {
				n.path = append(n.path, textOf(name))
			}
			byType[id] = append(byType[id], n)
		}
		for _, label := range catalog.InlineLabels(dataType) {
			byType[id] = append(byType[id], nested{kind: catalog.PartLabel, path: []text{textOf(label)}})
		}
	}
	return byType
}

func (r *searchRun) findNested(ctx context.Context, place uint32) {
	d := &r.index.databases[place]
	if len(d.columns.nested) == 0 {
		return
	}
	groups := r.groupRanks(d, func(*group) rank { return 0 })
	for i, column := range d.columns.list {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return
		}
		for _, n := range d.columns.nested[column.dataType] {
			if !r.query.passesPart(n.kind) || !r.query.passesType(n.dataType) ||
				!slices.ContainsFunc(r.query.interpretations, func(names interpretation) bool { return r.nestedRank(n, names[0]) < unranked }) {
				continue
			}
			within := append([]text{d.columns.names.text(column.name)}, n.path...)
			for _, owner := range d.columns.owners[d.columns.starts[i]:d.columns.starts[i+1]] {
				path := d.path(owner)
				above := slices.Concat(path[:], within[:len(within)-1])
				least, by := unranked, 0
				for j, names := range r.query.interpretations {
					if sum := r.nestedRank(n, names[0]) + names[1:].rank(above); sum < least {
						least, by = sum, j
					}
				}
				r.offerInner(hit{rank: least + groups[d.objects.list[owner].group], database: place, object: owner, interpretation: int16(by)}, func() *inner {
					return &inner{kind: n.kind, path: spellings(within), dataType: n.dataType.spelled}
				})
			}
		}
	}
}

// nestedRank matches a field as a column is matched, and a label as a part is, after that of a named enum.
func (r *searchRun) nestedRank(n nested, p *pattern) rank {
	switch name := n.path[len(n.path)-1]; {
	case n.kind == catalog.PartField:
		return p.nameCost(name).rank() + partClass
	case r.query.hasKinds():
		return partRank(n.kind, p.nameCost(name)) + penaltyUnit
	default:
		return partRank(n.kind, p.unbrokenCost(name)) + penaltyUnit
	}
}

func spellings(path []text) []string {
	spelled := make([]string, len(path))
	for i, name := range path {
		spelled[i] = name.spelled
	}
	return spelled
}
