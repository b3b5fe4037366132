package search

import (
	"cmp"
	"math"
	"slices"

	"schematree/dialects/catalog"
)

// tier is the way in which a pattern matches. Those of a dotted query's parts
// add up, so the gaps keep two good matches ahead of one poor one.
type tier uint16

const (
	exact     tier = 0
	prefix    tier = 1
	word      tier = 2
	inside    tier = 5
	near      tier = 7
	commented tier = 10
	scattered tier = 13
)

// cost is how well one text matches: a tier, then a penalty. Lower is better, but for noMatch.
type cost uint16

const (
	noMatch     cost = 0
	penaltyBits      = 12
	maxPenalty       = 1<<penaltyBits - 1
)

func costOf(t tier, penalty int) cost {
	return cost(t)<<penaltyBits | cost(min(penalty+1, maxPenalty))
}

// rank orders results, the lowest first. It is a sum of multiples of the units
// below, the weightiest first, and of the schema's place on the search path.
type rank uint64

const (
	// unranked is that of no match. A sum that holds it is at least as great.
	unranked       rank = 1 << 56
	tierUnit       rank = 1 << 40
	classUnit      rank = tierUnit / 4
	popularityUnit rank = 1 << 32
	penaltyUnit    rank = 1 << 16
	partitionUnit  rank = 1 << 12
	nonTableUnit   rank = 1 << 8
)

// memberCost puts an extension's members after all that the user's own names and comments
// hold. Only scattered letters may follow one, or they would bury a name typed in full.
const memberCost = rank(commented+2) * tierUnit

// The classes of result. They reach into the next tiers, so that a table that begins with
// the text comes before the columns that equal it, and a sequence that begins with it does not.
const (
	relationClass = 0 * classUnit
	otherClass    = 3 * classUnit
	columnClass   = 5 * classUnit
	partClass     = 6 * classUnit
	labelClass    = 14 * classUnit
	// inexactPart puts a part after every close match of a table or a column.
	inexactPart = 6 * tierUnit
)

const maxPopularity = 15

func partRank(kind catalog.PartKind, c cost) rank {
	r := c.rank() + partClass
	if kind == catalog.PartLabel {
		r = c.rank() + labelClass
	}
	if c != costOf(exact, 0) {
		r += inexactPart
	}
	return r
}

// obscurity puts much-referenced tables first where p is part of their names. Between
// whole names the search path decides, and between scattered letters their gaps do.
func obscurity(p *pattern, own rank, popularity uint8) rank {
	if matched := tier(own / tierUnit); matched > inside || matched == exact && p.folded != "" {
		return 0
	}
	return rank(maxPopularity-popularity) * popularityUnit
}

func (c cost) rank() rank {
	if c == noMatch {
		return unranked
	}
	return rank(c>>penaltyBits)*tierUnit + rank(c&maxPenalty-1)*penaltyUnit
}

func (g *group) class() rank {
	if g.kind.IsRelation() && !g.partition {
		return relationClass
	}
	return otherClass
}

// handicap is what counts against a group whichever of its names matches.
func (g *group) handicap() (r rank) {
	if g.partition {
		r += partitionUnit
	}
	if g.kind != catalog.Table {
		r += nonTableUnit
	}
	if g.kind.IsRare() {
		r += nonTableUnit
	}
	if g.member {
		r += memberCost
	}
	return r
}

// hit is a result before it is turned into a Match.
type hit struct {
	rank             rank
	database, object uint32
	// column is a place in columns.list, or noColumn.
	column uint32
	// position orders the hits in one object.
	position int
	// inner is set if the hit is neither an object nor a column.
	inner *inner
	// interpretation is a place in query.interpretations, or byComment.
	interpretation int16
}

// inner is a part of an object, something nested in a column, or a point in DDL.
type inner struct {
	kind catalog.PartKind
	// path is the part's name, or that of the column and those within it.
	path          []string
	dataType      string
	before, after string
}

const (
	noColumn  = math.MaxUint32
	byComment = -1
)

func compareHits(a, b hit) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	return cmp.Or(cmp.Compare(a.database, b.database), cmp.Compare(a.object, b.object), cmp.Compare(a.position, b.position))
}

// topHits keeps the first few of the hits offered, without sorting the rest.
type topHits struct {
	limit int
	hits  []hit
	// last is a hit that limit hits are known to equal or beat.
	last hit
}

func newTopHits(limit int) topHits {
	if limit <= 0 {
		limit = math.MaxInt
	}
	return topHits{limit: limit, last: hit{rank: unranked}}
}

// wants is a quick test for whether a hit may be among the best. Databases are searched in order.
func (b *topHits) wants(r rank, database, object uint32) bool {
	return r < b.last.rank || r == b.last.rank && database == b.last.database && object <= b.last.object
}

func (b *topHits) offer(h hit) {
	b.hits = append(b.hits, h)
	if len(b.hits)/2 >= b.limit {
		b.last = b.sorted()[b.limit-1]
	}
}

func (b *topHits) sorted() []hit {
	slices.SortFunc(b.hits, compareHits)
	b.hits = b.hits[:min(len(b.hits), b.limit)]
	return b.hits
}
