package usage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// target is the subject, or something that would go or fail with it.
type target struct {
	// refs has more than one only for overloads.
	refs   []catalog.Ref
	column string
	// via is its name for Use.Via.
	via string
	// isBroken says that it stays, and fails. So does whatever needs it.
	isBroken bool
	// source is set on a column that a view takes through a star: the table's column, by which uses are graded.
	source *target
}

type targetKey struct {
	ref    catalog.Ref
	column string
}

type useKey struct {
	ref  catalog.Ref
	kind catalog.PartKind
	// name and summary tell parts apart, since not all have a name.
	name, summary string
}

// walk goes outwards from the subject. Each round reads once the pages that may name any of its targets.
type walk struct {
	Finder
	Result
	ctx     context.Context
	subject Subject
	// places holds the index of each use in Uses.
	places   map[useKey]int
	followed map[targetKey]bool
	next     []*target
	// err is the first failure, after which nothing counts.
	err error
}

func (w *walk) fail(err error) {
	w.err = cmp.Or(w.err, err)
}

func (w *walk) follow(t *target) {
	if key := (targetKey{t.refs[0], t.column}); !w.followed[key] {
		w.followed[key], w.next = true, append(w.next, t)
	}
}

// details returns empty ones for an object that has none cached.
func (w *walk) details(ref catalog.Ref) *catalog.Details {
	details, err := w.Snapshot.Details(ref)
	w.fail(err)
	if details == nil {
		w.Undescribed = append(w.Undescribed, ref)
		return &catalog.Details{Ref: ref}
	}
	return details
}

func (w *walk) object(ref catalog.Ref) *catalog.Object {
	object, err := w.Snapshot.Object(ref)
	w.fail(err)
	if object == nil {
		return &catalog.Object{Ref: ref}
	}
	return object
}

// search is a name whose occurrences may lead to uses of a target.
type search struct {
	target *target
	name   string
}

func (w *walk) examineAll(targets []*target) {
	var searches []search
	for _, t := range targets {
		w.fail(w.ctx.Err())
		if w.err != nil {
			return
		}
		w.examineOwn(t)
		w.examineKin(t)
		searches = append(searches, search{t, w.spellingOf(t)})
	}
	// A column is also reached through what yields its table's rows, as in `(f()).column`.
	var carriers []search
	w.scan(searches, func(details *catalog.Details, t *target) {
		w.examine(details, t)
		if t.column != "" && w.yieldsRowsOf(details, t.refs[0]) {
			carriers = append(carriers, search{t, details.Ref.Name})
		}
	})
	w.scan(carriers, w.examine)
	for _, t := range targets {
		w.examineLinks(t)
	}
}

// spellingOf is the text by which SQL names a target's object.
func (w *walk) spellingOf(t *target) string {
	ref := t.refs[0]
	if ref.Kind == catalog.Type {
		return cmp.Or(spelledOut(w.details(ref)), ref.Name)
	}
	return ref.Name
}

func (w *walk) scan(searches []search, visit func(*catalog.Details, *target)) {
	if len(searches) == 0 {
		return
	}
	// Each target is looked for by its own name too, where that is not how it is always named.
	for _, s := range searches {
		if ref := s.target.refs[0]; ref.Kind == catalog.Type && s.name != ref.Name {
			searches = append(searches, search{s.target, ref.Name})
		}
	}
	names := make([]string, len(searches))
	for i, s := range searches {
		names[i] = s.name
	}
	for _, db := range w.Databases(w.subject.Objects[0].Database) {
		w.fail(db.ScanNaming(names, func(details *catalog.Details, named []int) {
			for _, i := range named {
				if t := searches[i].target; w.err == nil && !slices.Contains(t.refs, details.Ref) {
					visit(details, t)
				}
			}
			w.fail(w.ctx.Err())
		}))
	}
}

func (w *walk) yieldsRowsOf(d *catalog.Details, table catalog.Ref) bool {
	name := w.Policy.Quote(table.Name)
	isRow := func(typ string) bool {
		before, found := strings.CutSuffix(strings.TrimRight(typ, "[]"), name)
		return found && (before == "" && !w.Rules.BuiltIn.Has(name) || strings.HasSuffix(before, ".") || before == "SETOF ")
	}
	return isRow(d.Returns) || slices.ContainsFunc(d.Columns, func(c catalog.Column) bool { return isRow(c.Type) })
}

// examineOwn looks at the parts of the target's own object.
func (w *walk) examineOwn(t *target) {
	ref := t.refs[0]
	object, details := w.object(ref), w.details(ref)
	links, err := w.Snapshot.Links(ref)
	w.fail(err)
	parts := partsOf(object, details, nil)
	for _, key := range links.ForeignKeys {
		parts = append(parts, keyPart(ref, key, dialects.InForeignKey, key.Columns))
	}
	for _, p := range parts {
		switch {
		case p.kind == "" || p.kind.IsColumn() && p.name == t.column:
		case t.column != "":
			w.examinePart(details, p, t)
			if p.kind == catalog.PartTrigger && len(p.texts) > 0 && (!p.isInherited || t.via == "") {
				w.examineTriggerFunction(details, p, t)
			}
		case !t.isBroken && p.summary != "" && p.kind != catalog.PartGrant && (!p.isInherited || t.via == ""):
			w.record(ref, p, t, mention{}, dialects.Dropped)
		}
	}
	if t.via != "" {
		return
	}
	isTableColumn := t.column != "" && ref.Kind == catalog.Table
	if isTableColumn && len(details.Columns) == 1 {
		w.grade(ref, part{role: dialects.AsOnlyColumn, summary: "has no other column"}, t, mention{})
	}
	for _, option := range details.Options {
		switch role := w.Rules.Options[option.Name]; {
		case role == dialects.AsOwner:
			w.examineOwner(option.Value, t)
		case role == dialects.AsType && isTableColumn:
			w.grade(ref, part{role: dialects.AsInherited, summary: "has the columns of type " + option.Value}, t, mention{})
		}
	}
}

// examineOwner finds the identity column that a sequence numbers, which names it nowhere.
func (w *walk) examineOwner(column string, t *target) {
	p := part{role: dialects.AsOwner}
	r := w.reading(t.refs[0], p, p.read(w.Policy, t.refs[0], column), t)
	for _, reference := range r.References {
		if owner, _ := r.resolver.Find(reference.Scope, reference.Parts); owner.Origin != nil && owner.Origin.Identity != "" {
			w.grade(owner.Table.Ref, part{kind: catalog.PartDefault, name: owner.Name, role: dialects.AsIdentity, summary: "is an identity that it numbers"}, t, mention{})
		}
	}
}

// examineTriggerFunction reads the function that a trigger runs, where NEW and OLD are rows of the trigger's table.
func (w *walk) examineTriggerFunction(table *catalog.Details, trigger part, t *target) {
	definition := trigger.read(w.Policy, table.Ref, trigger.texts[0])
	functions, err := w.reading(table.Ref, trigger, definition, t).binder.Objects(definition.Executes)
	w.fail(err)
	for _, function := range functions {
		if ref := function.Ref; ref.Kind.IsRoutine() && ref.Signature == "" {
			body := part{role: dialects.InBody}
			text := w.details(ref).Definition
			r := w.reading(ref, body, body.read(w.Policy, ref, text), t)
			r.resolver.Own, r.transitions = w.object(table.Ref), definition.Transitions
			w.gradeAll(ref, body, t, r.mentions(text))
		}
	}
}

// examineKin looks at the target's partitions, heirs, parents and extension.
func (w *walk) examineKin(t *target) {
	ref := t.refs[0]
	object := w.object(ref)
	if t.isBroken || t.source != nil {
		return
	}
	if object.Extension != "" && t.via == "" && t.column == "" {
		extension := catalog.Ref{Database: ref.Database, Kind: catalog.Extension, Name: object.Extension}
		w.grade(extension, part{role: dialects.AsMember, summary: "has it as a member"}, t, mention{})
	}
	children, err := w.Snapshot.Children(ref)
	w.fail(err)
	for _, child := range children {
		w.examineChild(child.Ref, dialects.AsParent, "is part of it", t)
	}
	heirs, err := w.Snapshot.InheritedBy(ref)
	w.fail(err)
	for _, heir := range heirs {
		w.examineChild(heir, dialects.AsAncestor, "inherits from it", t)
	}
	if t.column != "" && t.via == "" {
		for _, parent := range w.parentsWith(object, t.column) {
			w.grade(parent, part{kind: catalog.PartColumn, name: t.column, role: dialects.AsInherited, summary: "is where it is inherited from"}, t, mention{})
		}
	}
}

func (w *walk) examineChild(child catalog.Ref, role dialects.Role, summary string, t *target) {
	if t.column == "" {
		w.grade(child, part{role: role, summary: summary}, t, mention{})
		return
	}
	column := w.details(child).Column(t.column)
	if column == nil || t.refs[0].Kind == catalog.VirtualTable {
		return
	}
	// A column that the child declares too, or has from another parent, is renamed with this one but outlives it.
	stays := role == dialects.AsAncestor && (!column.Inherited || len(w.parentsWith(w.object(child), t.column)) > 1)
	w.grade(child, part{kind: catalog.PartColumn, name: column.Name, role: role, summary: "inherits it"}, t, mention{isDoubtful: stays})
}

// parentsWith returns the tables from which one has a column.
func (w *walk) parentsWith(object *catalog.Object, column string) (refs []catalog.Ref) {
	parents := w.details(object.Ref).Inherits
	if object.Parent != nil {
		parents = []catalog.Relation{*object.Parent}
	}
	for _, name := range parents {
		parent, err := w.Snapshot.Relation(name)
		w.fail(err)
		if parent != nil && parent.Ref.Kind != catalog.VirtualTable && w.details(parent.Ref).Column(column) != nil {
			refs = append(refs, parent.Ref)
		}
	}
	return refs
}

// examineLinks looks at the keys that end at the target, and at the views on it whose text has not shown how.
func (w *walk) examineLinks(t *target) {
	ref := t.refs[0]
	incoming, err := w.Snapshot.Incoming(ref)
	w.fail(err)
	for _, reference := range incoming.ReferencedBy {
		if reference.From != ref || t.column != "" {
			p := keyPart(reference.From, reference.Key, dialects.AsKeyTarget, reference.Key.TargetColumns)
			if t.column != "" {
				p.columns = slices.Concat(p.columns, includedWith(w.details(ref), p.columns))
			}
			w.grade(reference.From, p, t, mention{isBeside: t.column != "" && !w.hasColumn(p.columns, t.column)})
		}
	}
	for _, view := range incoming.UsedBy {
		p := part{role: dialects.InQuery}
		if t.column == "" || w.details(view).Definition == "" {
			w.grade(view, p, t, mention{isDoubtful: t.column != ""})
		}
	}
}

// includedWith returns the further columns of the index that a foreign key needs, if only one index can be that.
func includedWith(table *catalog.Details, key []string) []string {
	serving := slices.DeleteFunc(slices.Clone(table.Indexes), func(index catalog.Index) bool {
		return !index.Unique || index.Predicate != "" || len(index.Parts) != len(key) ||
			slices.ContainsFunc(index.Parts, func(p catalog.IndexPart) bool { return !slices.Contains(key, p.Column) })
	})
	if len(serving) != 1 {
		return nil
	}
	return serving[0].Include
}

func (w *walk) hasColumn(columns []string, column string) bool {
	return slices.ContainsFunc(columns, func(name string) bool { return w.Policy.Matches(catalog.Exactly(name), column) })
}

// examine looks for uses of a target in another object.
func (w *walk) examine(details *catalog.Details, t *target) {
	object := w.object(details.Ref)
	if object.Extension != "" && object.Extension == w.object(t.refs[0]).Extension {
		return
	}
	for _, p := range partsOf(object, details, w.Rules.Options) {
		// A view's columns follow from its query.
		if !details.Ref.Kind.IsView() || p.kind != catalog.PartColumn {
			w.examinePart(details, p, t)
		}
	}
}

func (w *walk) examinePart(owner *catalog.Details, p part, t *target) {
	isOwn := owner.Ref == t.refs[0]
	// An inherited key or check goes with its original. A column that is inherited is found through that.
	if p.isInherited && (t.via != "" || !isOwn) {
		return
	}
	var mentions []mention
	for _, text := range p.texts {
		if w.mayMention(text, t, p) {
			r := w.reading(owner.Ref, p, p.read(w.Policy, owner.Ref, text), t)
			mentions = append(mentions, r.mentions(text)...)
			p.columns = slices.Concat(p.columns, r.ownColumns())
		}
	}
	isListed := isOwn && len(mentions) == 0 && w.hasColumn(p.columns, t.column)
	isKey := p.role == dialects.InKey || p.role == dialects.InIndex || p.role == dialects.InForeignKey
	if isListed || isOwn && isKey {
		mentions = append(mentions, mention{isBeside: !w.hasColumn(p.columns, t.column)})
	}
	w.gradeAll(owner.Ref, p, t, mentions)
}

// mayMention spares the analysis of most of a table's texts.
func (w *walk) mayMention(text string, t *target, p part) bool {
	switch {
	case t.column != "" && p.role == dialects.AsType:
		return false
	case p.role == dialects.AsType, p.role == dialects.InDefault:
		name := cmp.Or(t.column, t.refs[0].Name)
		return strings.ContainsAny(name, `'"`+"`") || strings.Contains(strings.ToLower(text), strings.ToLower(name)) || strings.Contains(text, "(")
	default:
		return true
	}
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
