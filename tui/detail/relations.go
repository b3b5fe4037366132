package detail

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// relations reads none of the object's own details, so it works before the columns have loaded.
func (w *writer) relations() error {
	groups, err := w.conn.LinkGroups(w.Node.Ref, w.now)
	if err != nil {
		return err
	}
	var from, to []lookup.Link
	var caveat string
	for _, linkGroup := range groups {
		if linkGroup.Branch.IsIncoming() {
			from, caveat = slices.Concat(from, linkGroup.Links, linkGroup.Likely), linkGroup.Caveat
		} else {
			to = slices.Concat(to, linkGroup.Links, linkGroup.Likely)
		}
		if linkGroup.Mistakes != nil {
			w.paragraph(paint.Bad, linkGroup.Mistakes.Error())
		}
		w.awaitsKeys = w.awaitsKeys || linkGroup.LikelyPending
	}
	w.paragraph(paint.Warning, caveat)
	if len(from)+len(to) > 0 {
		w.blankLine()
		w.add(neighbourhood(paint.Heading.Text(w.Node.Ref.Name), w.neighbours(from), w.neighbours(to), w.width)...)
	}
	for _, linkGroup := range groups {
		w.linkGroup(string(linkGroup.Branch), linkGroup.Branch, linkGroup.Links)
		w.linkGroup("Likely "+strings.ToLower(string(linkGroup.Branch)), linkGroup.Branch, linkGroup.Likely)
	}
	if w.awaitsKeys {
		w.paragraph(paint.Muted, display.LikelyPending)
	}
	if err := w.inheritedBy(); err != nil {
		return err
	}
	if len(w.Lines) == 0 {
		w.paragraph(paint.Muted, "no relationships")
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
	if link.Reason != "" {
		return paint.Muted.Text(display.ShortName(link.Target, w.Node.Ref) + "?")
	}
	style := paint.Plain
	if link.Kind == "" {
		style = paint.Warning
	} else if link.Key == nil {
		style = paint.Type
	}
	return style.Text(display.ShortName(link.Target, w.Node.Ref))
}

// Arrow shows which way the links of a branch point.
func Arrow(branch tree.Branch) paint.Line {
	if branch.IsIncoming() {
		return paint.Link.Text("←")
	}
	return paint.Link.Text("→")
}

func (w *writer) linkGroup(title string, branch tree.Branch, links []lookup.Link) {
	if len(links) == 0 {
		return
	}
	w.heading(title, len(links))
	rows := make([][]paint.Line, len(links))
	for i, link := range links {
		how := link.Kind.Noun()
		if key := link.Key; key != nil {
			how = display.List(key.Columns) + " → " + display.List(key.TargetColumns)
		}
		rows[i] = []paint.Line{paint.Words(Arrow(branch), w.nameOf(link)), paint.Muted.Text(strings.TrimSuffix(how, " → "))}
	}
	for i, line := range paint.Table(rows, w.width) {
		link, key := links[i], catalog.ForeignKey{}
		if link.Key != nil {
			key = *link.Key
		}
		notes := paint.Key.Text(strings.Join(display.KeyNotes(key), ", "))
		if absence := link.Absence(); absence != "" {
			notes = paint.Warning.Text(absence)
		}
		if !branch.IsIncoming() {
			w.markPart(key.Name)
		}
		first := len(w.Lines)
		w.annotated(line, notes, 2*hangingIndent)
		w.link(first, link)
		w.remark(2*hangingIndent, cmp.Or(key.Comment, link.Reason))
	}
}
