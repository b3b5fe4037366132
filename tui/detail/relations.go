package detail

import (
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// relations reads no details, so it works before the columns have loaded.
func (w *writer) relations() error {
	bundles, err := w.source.Bundles(w.Node.Ref)
	if err != nil {
		return err
	}
	var from, to []lookup.Link
	var doubt string
	for _, bundle := range bundles {
		if bundle.Branch.IsIncoming() {
			from, doubt = append(from, bundle.Links...), display.LinksState(bundle.LinksState, w.now)
		} else {
			to = append(to, bundle.Links...)
		}
	}
	w.paragraph(paint.Warning, doubt)
	if len(from)+len(to) > 0 {
		w.gap()
		w.add(neighbourhood(paint.Heading.Text(w.Node.Ref.Name), w.neighbours(from), w.neighbours(to), w.width)...)
	} else if doubt == "" {
		w.paragraph(paint.Muted, "no relationships")
	}
	for _, bundle := range bundles {
		w.bundle(bundle)
	}
	return nil
}

// neighbours names each other end once, and only as many as a drawing can hold.
func (w *writer) neighbours(links []lookup.Link) []paint.Line {
	const most = 9
	var names []paint.Line
	seen := map[catalog.Relation]bool{}
	for _, link := range links {
		if !seen[link.Target] {
			seen[link.Target] = true
			names = append(names, w.nameOf(link))
		}
	}
	if len(names) > most {
		return append(names[:most-1], paint.Muted.Text(Number(len(names)-most+1)+" more"))
	}
	return names
}

func (w *writer) nameOf(link lookup.Link) paint.Line {
	ink := paint.Plain
	if link.Kind == "" {
		ink = paint.Warning
	} else if link.Key == nil {
		ink = paint.Type
	}
	return ink.Text(display.ShortName(link.Target, w.Node.Ref))
}

// Arrow shows which way the links of a branch point.
func Arrow(branch tree.Branch) paint.Line {
	if branch.IsIncoming() {
		return paint.Link.Text("←")
	}
	return paint.Link.Text("→")
}

func (w *writer) bundle(bundle tree.Bundle) {
	if len(bundle.Links) == 0 {
		return
	}
	w.heading(string(bundle.Branch), len(bundle.Links))
	rows := make([][]paint.Line, len(bundle.Links))
	for i, link := range bundle.Links {
		how := link.Kind.Noun()
		if key := link.Key; key != nil {
			how = display.List(key.Columns) + " → " + display.List(key.TargetColumns)
		}
		rows[i] = []paint.Line{paint.Words(Arrow(bundle.Branch), w.nameOf(link)), paint.Muted.Text(strings.TrimSuffix(how, " → "))}
	}
	for i, line := range paint.Table(rows, w.width) {
		link, key := bundle.Links[i], catalog.ForeignKey{}
		if link.Key != nil {
			key = *link.Key
		}
		notes := paint.Key.Text(strings.Join(display.KeyNotes(key), ", "))
		if absence := link.Absence(); absence != "" {
			notes = paint.Warning.Text(absence)
		}
		first := len(w.Lines)
		w.annotated(line, notes, 2*hang)
		w.link(first, link)
		w.remark(2*hang, key.Comment)
	}
}
