package detail

import (
	"cmp"
	"slices"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// relationship is one key or use, seen from the page's object.
type relationship struct {
	other catalog.Relation
	// kind is empty if the other end is not in the loaded catalog.
	kind catalog.Kind
	// key is zero for a view's use.
	key display.Part
}

// relations reads no details, so it works before the columns have loaded.
func (w *writer) relations() error {
	ref := w.Node.Ref
	links, err := w.snapshot.Links(ref)
	if err != nil {
		return err
	}
	incoming, err := w.snapshot.Incoming(ref)
	if err != nil {
		return err
	}
	var references, referencedBy, uses, usedBy []relationship
	for _, key := range links.ForeignKeys {
		references = append(references, relationship{other: key.Target, key: display.ForeignKey(ref, key)})
	}
	for _, used := range links.Uses {
		uses = append(uses, relationship{other: used})
	}
	for _, r := range incoming.ReferencedBy {
		referencedBy = append(referencedBy, relationship{r.From.Relation(), r.From.Kind, display.Reference(ref, r)})
	}
	for _, user := range incoming.UsedBy {
		usedBy = append(usedBy, relationship{other: user.Relation(), kind: user.Kind})
	}
	if err := cmp.Or(w.resolve(references), w.resolve(uses)); err != nil {
		return err
	}

	doubt := display.Slice(incoming.Slice, w.now)
	w.paragraph(paint.Warning, doubt)
	from, to := w.neighbours(slices.Concat(referencedBy, usedBy)), w.neighbours(slices.Concat(references, uses))
	if len(from)+len(to) > 0 {
		w.gap()
		w.add(neighbourhood(paint.Heading.Text(ref.Name), from, to, w.width)...)
	} else if doubt == "" {
		w.paragraph(paint.Muted, "no relationships")
	}
	w.relationships(tree.References, references)
	w.relationships(tree.ReferencedBy, referencedBy)
	w.relationships(tree.Uses, uses)
	w.relationships(tree.UsedBy, usedBy)
	return nil
}

func (w *writer) resolve(outgoing []relationship) error {
	for i := range outgoing {
		target, err := w.snapshot.Relation(outgoing[i].other)
		if err != nil {
			return err
		}
		if target != nil {
			outgoing[i].kind = target.Ref.Kind
		}
	}
	return nil
}

// neighbours names each other end once, and only as many as a drawing can hold.
func (w *writer) neighbours(relationships []relationship) []paint.Line {
	const most = 9
	var names []paint.Line
	seen := map[catalog.Relation]bool{}
	for _, r := range relationships {
		if !seen[r.other] {
			seen[r.other] = true
			names = append(names, r.ink().Text(display.ShortName(r.other, w.Node.Ref)))
		}
	}
	if len(names) > most {
		return append(names[:most-1], paint.Muted.Text(Number(len(names)-most+1)+" more"))
	}
	return names
}

func (r relationship) ink() paint.Ink {
	switch {
	case r.kind == "":
		return paint.Warning
	case r.key.Text == "":
		return paint.Type
	default:
		return paint.Plain
	}
}

func (w *writer) relationships(title tree.Branch, relationships []relationship) {
	if len(relationships) > 0 {
		w.heading(string(title), len(relationships))
	}
	for _, r := range relationships {
		line := r.ink().Text(cmp.Or(r.key.Text, display.ShortName(r.other, w.Node.Ref)))
		remarks := r.key.Remarks()
		if r.kind == "" {
			remarks = "unavailable"
		} else {
			w.link(r.other.As(r.kind))
		}
		if r.key.Text == "" {
			remarks = cmp.Or(remarks, r.kind.Noun())
		}
		if whole := paint.Between(paint.Space(2), line, paint.Muted.Text(remarks)); whole.Width() <= w.width {
			line, remarks = whole, ""
		}
		w.add(line)
		w.remark(hang, paint.Muted, remarks)
		w.remark(hang, paint.Muted, r.key.Comment)
	}
}
