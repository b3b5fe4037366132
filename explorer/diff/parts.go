package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/metacache"
)

// partRules says how the parts of one kind are compared.
type partRules[T any] struct {
	kind PartKind
	name func(*side, *T) string
	// content, if set, identifies the parts that have no name.
	content func(*side, *T) string
	values  func(*side, *T) []value
	summary func(*side, *T) string
	// ordered parts differ when they change places.
	ordered bool
}

func columns() partRules[catalog.Column] {
	return partRules[catalog.Column]{
		kind: Column, values: columnValues, ordered: true,
		name: func(_ *side, c *catalog.Column) string { return c.Name },
		summary: func(_ *side, c *catalog.Column) string {
			return summarize(display.Part{Text: display.Line(c.Type), Notes: display.ColumnNotes(c), Comment: display.Inline(c.Comment)})
		},
	}
}

func labels() partRules[string] {
	return partRules[string]{
		kind: Label, values: noValues[string], ordered: true,
		name: func(_ *side, label *string) string { return *label },
	}
}

func constraints() partRules[catalog.Constraint] {
	return partRules[catalog.Constraint]{
		kind: Constraint, values: constraintValues,
		name: func(_ *side, c *catalog.Constraint) string { return c.Name },
		content: func(s *side, c *catalog.Constraint) string {
			return string(c.Kind) + " (" + s.policy.QuoteList(c.Columns) + ") " + s.canonical(c.Definition)
		},
		summary: func(_ *side, c *catalog.Constraint) string { return summarize(display.Constraint(*c)) },
	}
}

func indexes() partRules[catalog.Index] {
	return partRules[catalog.Index]{
		kind: Index, values: indexValues, ordered: true,
		name:    func(_ *side, index *catalog.Index) string { return index.Name },
		content: func(_ *side, index *catalog.Index) string { return display.Index(*index).Text },
		summary: func(_ *side, index *catalog.Index) string { return summarize(display.Index(*index)) },
	}
}

func triggers() partRules[catalog.Trigger] {
	return partRules[catalog.Trigger]{
		kind: Trigger, values: triggerValues, ordered: true,
		name:    func(_ *side, t *catalog.Trigger) string { return t.Name },
		summary: func(_ *side, t *catalog.Trigger) string { return summarize(display.Trigger(*t)) },
	}
}

func policies() partRules[catalog.RowPolicy] {
	return partRules[catalog.RowPolicy]{
		kind: Policy, values: policyValues,
		name:    func(_ *side, policy *catalog.RowPolicy) string { return policy.Name },
		summary: func(_ *side, policy *catalog.RowPolicy) string { return summarize(display.Policy(*policy)) },
	}
}

func rules() partRules[catalog.Rule] {
	return partRules[catalog.Rule]{
		kind: Rule, values: ruleValues,
		name:    func(_ *side, rule *catalog.Rule) string { return rule.Name },
		summary: func(_ *side, rule *catalog.Rule) string { return summarize(display.Rule(*rule)) },
	}
}

// grants have no names. Two are the same one if they differ in their privileges alone.
func grants() partRules[catalog.Grant] {
	return partRules[catalog.Grant]{
		kind: Grant, values: grantValues,
		name: func(*side, *catalog.Grant) string { return "" },
		content: func(_ *side, g *catalog.Grant) string {
			return fmt.Sprintf("%q %q %q %t %t", g.To, g.Column, g.By, g.Grantable, g.Revoked)
		},
		summary: func(_ *side, g *catalog.Grant) string {
			part := display.Grant(*g)
			part.Text = "to " + part.Name + ": " + part.Text
			return summarize(part)
		},
	}
}

func options() partRules[catalog.Option] {
	return partRules[catalog.Option]{
		kind: Option, values: optionValues,
		name:    func(_ *side, option *catalog.Option) string { return string(option.Name) },
		summary: func(_ *side, option *catalog.Option) string { return display.Inline(option.Value) },
	}
}

func foreignKeys(holder catalog.Ref) partRules[catalog.ForeignKey] {
	return partRules[catalog.ForeignKey]{
		kind: ForeignKey, values: keyValues,
		name: func(_ *side, key *catalog.ForeignKey) string { return key.Name },
		content: func(s *side, key *catalog.ForeignKey) string {
			return "(" + s.policy.QuoteList(key.Columns) + ") " + s.relation(key.Target)
		},
		summary: func(s *side, key *catalog.ForeignKey) string {
			return summarize(display.ForeignKey(catalog.Ref{Database: s.Name, Schema: holder.Schema}, *key))
		},
	}
}

func uses() partRules[catalog.Relation] {
	return partRules[catalog.Relation]{
		kind: Use, values: noValues[catalog.Relation],
		name: func(s *side, used *catalog.Relation) string { return s.relation(*used) },
	}
}

func summarize(part display.Part) string {
	text := strings.TrimPrefix(strings.Join(append([]string{part.Text}, part.Notes...), ", "), ", ")
	if part.Comment != "" {
		text += " -- " + part.Comment
	}
	return text
}

// compare lists the parts that were dropped, then those added or changed.
func (f partRules[T]) compare(p *pairing, before, after []T) []Part {
	origins := f.match(p, before, after)
	kept := make([]bool, len(before))
	moved := f.moved(origins)
	var dropped, present []Part
	for i, origin := range origins {
		if origin < 0 {
			present = append(present, f.whole(metacache.Added, p.after, &after[i]))
			continue
		}
		kept[origin] = true
		fields := fieldsOf(p, f.values, &before[origin], &after[i])
		if moved[origin] {
			fields = append(fields, Field{"position", strconv.Itoa(origin + 1), strconv.Itoa(i + 1)})
		}
		if len(fields) > 0 {
			present = append(present, f.part(metacache.Changed, p.after, &after[i], fields))
		}
	}
	for i := range before {
		if !kept[i] {
			dropped = append(dropped, f.whole(metacache.Dropped, p.before, &before[i]))
		}
	}
	return append(dropped, present...)
}

// match gives, for each part of after, the place of the same part in before, or -1.
func (f partRules[T]) match(p *pairing, before, after []T) []int {
	type identity struct{ name, content string }
	identify := func(s *side, part *T) identity {
		if name := f.name(s, part); name != "" || f.content == nil {
			return identity{name: name}
		}
		return identity{content: f.content(s, part)}
	}
	waiting := make(map[identity][]int, len(before))
	for i := range before {
		id := identify(p.before, &before[i])
		waiting[id] = append(waiting[id], i)
	}
	origins := make([]int, len(after))
	for i := range after {
		origins[i] = -1
		if id := identify(p.after, &after[i]); len(waiting[id]) > 0 {
			origins[i], waiting[id] = waiting[id][0], waiting[id][1:]
		}
	}
	return origins
}

// moved picks the few parts whose moves explain the new order. Those that only
// shift to make room have not moved.
func (f partRules[T]) moved(origins []int) map[int]bool {
	current := slices.DeleteFunc(slices.Clone(origins), func(origin int) bool { return origin < 0 })
	if !f.ordered || slices.IsSorted(current) {
		return nil
	}
	lines := func(places []int) (lines []string) {
		for _, place := range places {
			lines = append(lines, strconv.Itoa(place))
		}
		return lines
	}
	old := slices.Sorted(slices.Values(current))
	moved := map[int]bool{}
	for _, edit := range lcs.DiffLines(lines(old), lines(current)) {
		for i := edit.ReplStart; i < edit.ReplEnd; i++ {
			moved[current[i]] = current[i] != old[i]
		}
	}
	return moved
}

func (f partRules[T]) whole(change metacache.ChangeType, s *side, part *T) Part {
	var fields []Field
	for _, v := range f.values(s, part) {
		switch {
		case v.isEmpty():
		case change == metacache.Added:
			fields = append(fields, Field{Name: v.name, After: v.text})
		default:
			fields = append(fields, Field{Name: v.name, Before: v.text})
		}
	}
	return f.part(change, s, part, fields)
}

func (f partRules[T]) part(change metacache.ChangeType, s *side, part *T, fields []Field) Part {
	result := Part{Change: change, What: f.kind, Name: f.name(s, part), Fields: fields}
	if f.summary != nil && (change != metacache.Changed || result.Name == "") {
		result.summary = f.summary(s, part)
	}
	return result
}
