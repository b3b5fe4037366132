package usage

import (
	"cmp"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

type useKey struct {
	ref  catalog.Ref
	kind catalog.PartKind
	// name and summary tell parts apart, since not all have a name.
	name, summary string
}

func (w *walk) gradeAll(user catalog.Ref, p part, t *target, mentions []mention) {
	for _, m := range mentions {
		w.grade(user, p, t, m)
	}
}

// grade asks the engine's rules what becomes of a use, and records it.
func (w *walk) grade(user catalog.Ref, p part, t *target, m mention) {
	dropped := cmp.Or(t.source, t)
	d := dialects.Dependency{
		Column: dropped.column, By: user.Kind, IsOwn: user == dropped.refs[0], Role: cmp.Or(m.role, p.role), Text: m.text,
		IsAssigned: m.isAssigned, MayBeString: m.mayBeString, Release: w.Snapshot.Database(user.Database).Release,
	}
	if d.Columns = slices.Clone(p.columns); d.Column != "" && !m.isBeside {
		d.Columns = append(d.Columns, d.Column)
	}
	slices.Sort(d.Columns)
	d.Columns = slices.Compact(d.Columns)

	effect := dialects.Mentions
	switch {
	case m.isBeside && (m.isDoubtful || t.source != nil || w.Rules.Effect == nil):
		return
	case m.isDoubtful, w.Rules.Effect == nil:
	case t.isBroken:
		effect = dialects.Breaks
	default:
		d.On = w.details(dropped.refs[0])
		effect = w.Rules.Effect(d)
	}
	if m.passesColumn {
		w.follow(&target{refs: []catalog.Ref{user}, column: t.column, via: w.viaName(user, ""), source: dropped})
	}
	if effect != dialects.Unaffected {
		w.record(user, p, t, m, effect)
	}
}

// record keeps the most pressing effect on each part, and follows a part that others may need.
func (w *walk) record(user catalog.Ref, p part, t *target, m mention, effect dialects.Effect) {
	use := Use{Place: catalog.Place{Ref: user, Part: p.name, PartKind: p.kind}, Effect: effect, Via: t.via, Line: p.summary}
	if m.text != "" && p.kind != catalog.PartIndex {
		use.at(m.text, m.offset)
	}
	key := useKey{ref: user, kind: p.kind, name: p.name}
	if p.name == "" && p.kind != "" || p.kind == catalog.PartGrant {
		key.summary = p.summary
	}
	// What goes with the subject itself is no obstacle to dropping it, whatever else it uses.
	if w.subject.Column == "" && slices.Contains(w.subject.Objects, user) && effect != dialects.Dropped {
		return
	}
	// Nor is the default of a column that goes too, such as the one that calls the column's own sequence.
	if p.kind == catalog.PartDefault && t.via != "" && (w.followed[targetKey{user, p.name}] || w.followed[targetKey{user, ""}]) {
		return
	}
	if at, isKnown := w.places[key]; !isKnown {
		w.places[key], w.Uses = len(w.Uses), append(w.Uses, use)
	} else if outranks(use, w.Uses[at]) {
		w.Uses[at] = use
	}
	if effect != dialects.Mentions && !m.isBeside {
		w.followUse(use, p)
	}
}

// outranks reports whether a second finding about one part says more than the first.
func outranks(second, first Use) bool {
	// A part that is dropped anyway neither blocks nor breaks.
	order := []dialects.Effect{dialects.Dropped, dialects.Blocks, dialects.Breaks, dialects.Mentions}
	if first.Effect == dialects.Blocks && first.Via == "" && second.Via != "" {
		return false
	}
	return slices.Index(order, second.Effect) < slices.Index(order, first.Effect)
}

func (w *walk) followUse(use Use, p part) {
	next := &target{refs: []catalog.Ref{use.Ref}, isBroken: use.Effect == dialects.Breaks}
	switch {
	case p.role == dialects.AsMember, p.role == dialects.AsOnlyColumn, p.role == dialects.AsInherited, use.Kind == catalog.Publication:
		return
	case p.kind == catalog.PartColumn || p.kind == catalog.PartGenerated:
		next.column = p.name
	case p.kind != "":
		return
	case next.isBroken && !use.Kind.IsRelation() && use.Kind != catalog.Macro:
		// A routine fails only on the paths that reach the line, and so may not fail its callers.
		return
	}
	next.via = w.viaName(use.Ref, next.column)
	w.follow(next)
}

func (w *walk) viaName(ref catalog.Ref, column string) string {
	if column == "" {
		return display.QualifiedName(w.Policy, ref)
	}
	return display.QualifiedName(w.Policy, ref) + "." + display.Line(column)
}
