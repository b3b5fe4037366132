package search

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// parts holds named parts of a database's objects, such as indexes, in the order of their owners.
type parts struct {
	list  []part
	kinds []catalog.PartKind
	// rests has the names, less those of their owners where they begin with them.
	rests dictionary
}

type part struct {
	owner uint32
	rest  textID
	// kind is a place in parts.kinds.
	kind       uint8
	afterOwner bool
	// hasIndex marks a constraint that stands for the index of its name too.
	hasIndex bool
}

type partsBuilder struct {
	parts
	interner *interner
}

func newPartsBuilder() *partsBuilder {
	return &partsBuilder{interner: newInterner()}
}

func (b *partsBuilder) add(owner uint32, name metacache.PartName) {
	if !slices.Contains(b.kinds, name.Kind) {
		b.kinds = append(b.kinds, name.Kind)
	}
	next := part{owner: owner, rest: b.interner.id(name.Rest), kind: uint8(slices.Index(b.kinds, name.Kind)), afterOwner: name.AfterOwner}
	for i := len(b.list) - 1; name.Kind == catalog.PartIndex && i >= 0 && b.list[i].owner == owner; i-- {
		if earlier := &b.list[i]; earlier.rest == next.rest && earlier.afterOwner == next.afterOwner {
			earlier.hasIndex = true
			return
		}
	}
	b.list = append(b.list, next)
}

func (b *partsBuilder) built() parts {
	return parts{list: slices.Clone(b.list), kinds: b.kinds, rests: b.interner.dictionary()}
}

// keys is what the foreign keys of a database give a search.
type keys struct {
	parts
	// popularity grows by one for each object as the keys that refer to it double.
	popularity []uint8
}

func indexKeys(ctx context.Context, d *metacache.Database, o *objects) (*keys, error) {
	names, owner := newPartsBuilder(), uint32(0)
	counts, err := d.CountReferences(func(links *catalog.Links) error {
		if err := o.advanceTo(&owner, links.Ref); err != nil {
			return err
		}
		for i := range links.ForeignKeys {
			if name := links.ForeignKeys[i].Name; name != "" {
				names.add(owner, metacache.NewPartName(links.Ref, catalog.PartForeignKey, name))
			}
		}
		return ctx.Err()
	})
	k := &keys{parts: names.built(), popularity: make([]uint8, len(o.list))}
	for i := range o.list {
		if ref := o.ref(d.Name, uint32(i)); ref.Kind.IsRelation() {
			k.popularity[i] = uint8(min(bits.Len(uint(counts[ref.Relation()]/2)), maxPopularity))
		}
	}
	return k, err
}

func (r *searchRun) findParts(ctx context.Context, place uint32, all *parts) {
	if len(r.query.types) > 0 || r.query.hasKinds() && len(r.query.parts) == 0 {
		return
	}
	d := &r.index.databases[place]
	groups := r.groupRanks(d, func(*group) rank { return 0 })
	matchers := make([]partMatcher, len(r.query.interpretations))
	for i, names := range r.query.interpretations {
		matchers[i] = r.newPartMatcher(ctx, d, all, names[0])
	}
	if !slices.ContainsFunc(matchers, func(m partMatcher) bool { return m.isAsked || m.inRests != nil || m.joints != nil }) {
		return
	}
	for i, p := range all.list {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return
		}
		kind := all.kinds[p.kind]
		if !r.query.passesPart(kind) {
			if kind = catalog.PartIndex; !p.hasIndex || !r.query.passesPart(kind) {
				continue
			}
		}
		least, by := unranked, 0
		for j, names := range r.query.interpretations {
			if own := matchers[j].cost(p); own != noMatch {
				// Engines qualify the name of an index by its schema alone.
				path := d.path(p.owner)
				if sum := partRank(kind, own) + min(names[1:].rank(path[:]), names[1:].rank(path[:2])); sum < least {
					least, by = sum, j
				}
			}
		}
		if least < unranked {
			r.offerInner(hit{rank: least + groups[d.objects.list[p.owner].group], database: place, object: p.owner, interpretation: int16(by)}, func() *inner {
				return &inner{kind: kind, path: []string{all.name(d, p)}}
			})
		}
	}
}

func (all *parts) name(d *database, p part) string {
	if p.afterOwner {
		return d.objects.name(p.owner).spelled + all.rests.text(p.rest).spelled
	}
	return all.rests.text(p.rest).spelled
}

// partMatcher matches parts against one pattern. Unless the query asks for their kind, it wants
// unbroken text that goes beyond the owner's name, or each table would bring all its keys along.
type partMatcher struct {
	*parts
	database *database
	pattern  *pattern
	isAsked  bool
	inRests  costs
	// joints are the pattern's underscores, where the owner's name may end.
	joints []int
}

func (r *searchRun) newPartMatcher(ctx context.Context, d *database, all *parts, p *pattern) partMatcher {
	m := partMatcher{parts: all, database: d, pattern: p, isAsked: r.query.hasKinds()}
	if !m.isAsked {
		m.inRests = all.rests.match(ctx, p.needed, p.unbrokenCost)
	}
	for i := 1; i < len(p.folded); i++ {
		if p.folded[i] == '_' {
			m.joints = append(m.joints, i)
		}
	}
	return m
}

func (m *partMatcher) cost(p part) cost {
	switch {
	case m.isAsked || p.afterOwner && m.spansJoint(p):
		return m.pattern.nameCost(textOf(m.name(m.database, p)))
	case m.inRests == nil || m.inRests[p.rest] == noMatch:
		return noMatch
	case p.afterOwner:
		return max(m.inRests[p.rest], costOf(word, len(m.rests.text(p.rest).folded)))
	default:
		return m.inRests[p.rest]
	}
}

func (m *partMatcher) spansJoint(p part) bool {
	typed := m.pattern.folded
	return slices.ContainsFunc(m.joints, func(at int) bool {
		return strings.HasPrefix(m.rests.text(p.rest).folded, typed[at:]) && strings.HasSuffix(m.database.objects.name(p.owner).folded, typed[:at])
	})
}
