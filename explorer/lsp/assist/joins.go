package assist

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/relations"
	"schematree/explorer/sqlscope"
)

// joinsBefore yields the keys of the tables that precede a FROM item, the nearest table first.
func (c *completion) joinsBefore(joined *sqlscope.FromItem) iter.Seq2[*sqlscope.FromItem, relations.Join] {
	return func(yield func(*sqlscope.FromItem, relations.Join) bool) {
		items := c.typing.Scope.FromItems
		for _, item := range slices.Backward(items[:max(0, slices.Index(items, joined))]) {
			object := c.relation(item.Table)
			if object == nil || len(item.Renames) > 0 {
				continue
			}
			joins, _ := c.Joins(context.Background(), object.Ref)
			for _, join := range joins {
				if c.isFull() || !yield(item, join) {
					return
				}
			}
		}
	}
}

// addJoins offers the related tables after JOIN, with their condition unless there already is one.
func (c *completion) addJoins() {
	joined := c.typing.FromItem
	if !joined.Joined {
		return
	}
	for item, join := range c.joinsBefore(joined) {
		if c.related[join.Table] {
			continue
		}
		c.offer(join.Table.Name, func() Candidate {
			sql, name := c.shortestName(join.Table), c.Policy.Quote(join.Table.Name)
			if joined.AwaitsCondition {
				if item.Aliased || c.isTaken(join.Table.Name) {
					name = c.freshAlias(join.Table.Name)
					sql += " " + name
				}
				sql += " ON " + join.On(c.Policy, name, c.qualifierOf(item))
			}
			c.related[join.Table] = !joined.AwaitsCondition
			return Candidate{Kind: Join, SQL: sql, Detail: keyNoun(join)}
		})
	}
}

// addConditions offers, right after ON, the keys between the joined table and those before it.
func (c *completion) addConditions() {
	joined := c.typing.Condition
	if joined == nil || len(joined.Renames) > 0 {
		return
	}
	object := c.relation(joined.Table)
	if object == nil {
		return
	}
	for item, join := range c.joinsBefore(joined) {
		if join.Table == object.Ref {
			sql := join.On(c.Policy, c.qualifierOf(joined), c.qualifierOf(item))
			c.offer(sql, func() Candidate { return Candidate{Kind: Join, SQL: sql, Detail: keyNoun(join)} })
		}
	}
}

func keyNoun(join relations.Join) string {
	if join.Inferred {
		return display.Inferred(join.Reason)
	}
	return display.Line(strings.TrimSpace("foreign key " + join.Key.Name))
}

// shortestName qualifies a table unless its own name already means it.
func (c *completion) shortestName(ref catalog.Ref) string {
	id := catalog.Ident{Text: ref.Name, Quoted: true}
	isBare := ref.Database == c.Database && isOnPath(c.Policy, c.Snapshot.Database(ref.Database), ref.Schema)
	for cte := range c.typing.Scope.CTEs() {
		isBare = isBare && !c.same(id, cte.Name.Ident())
	}
	if isBare {
		if found, _ := c.Resolve(catalog.Name{Object: id}); len(found) > 0 && found[0].Ref == ref {
			return c.quote(ref.Name)
		}
	}
	return c.Policy.Qualify(ref.Relation())
}

func (c *completion) isTaken(name string) bool {
	for item := range c.typing.Scope.Visible() {
		if c.Policy.Matches(item.Name, name) {
			return true
		}
	}
	return false
}

// freshAlias makes one of a table's initials: oi for order_items, or oi2 if that is taken.
func (c *completion) freshAlias(table string) string {
	initials := ""
	for word := range strings.FieldsFuncSeq(catalog.Lower(table), func(r rune) bool { return r < 'a' || r > 'z' }) {
		initials += word[:1]
	}
	if initials == "" {
		initials = "t"
	}
	// Longer ones may spell a keyword that is not reserved, yet cannot be an alias.
	initials = c.Policy.Spelling(catalog.Ident{Text: initials[:min(2, len(initials))]})
	alias := initials
	for n := 2; c.isTaken(alias) || c.Policy.Reserved.Has(alias); n++ {
		alias = initials + strconv.Itoa(n)
	}
	return alias
}
