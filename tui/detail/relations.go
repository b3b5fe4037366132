package detail

import (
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
			from, caveat = append(from, linkGroup.Links...), linkGroup.Caveat
		} else {
			to = append(to, linkGroup.Links...)
		}
	}
	w.paragraph(paint.Warning, caveat)
	if len(from)+len(to) > 0 {
		w.blankLine()
		w.add(neighbourhood(paint.Heading.Text(w.Node.Ref.Name), w.neighbours(from), w.neighbours(to), w.width)...)
	}
	for _, linkGroup := range groups {
		w.linkGroup(linkGroup)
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

func (w *writer) linkGroup(linkGroup tree.LinkGroup) {
	if len(linkGroup.Links) == 0 {
		return
	}
	w.heading(string(linkGroup.Branch), len(linkGroup.Links))
	rows := make([][]paint.Line, len(linkGroup.Links))
	for i, link := range linkGroup.Links {
		how := link.Kind.Noun()
		if key := link.Key; key != nil {
			how = display.List(key.Columns) + " → " + display.List(key.TargetColumns)
		}
		rows[i] = []paint.Line{paint.Words(Arrow(linkGroup.Branch), w.nameOf(link)), paint.Muted.Text(strings.TrimSuffix(how, " → "))}
	}
	for i, line := range paint.Table(rows, w.width) {
		link, key := linkGroup.Links[i], catalog.ForeignKey{}
		if link.Key != nil {
			key = *link.Key
		}
		notes := paint.Key.Text(strings.Join(display.KeyNotes(key), ", "))
		if absence := link.Absence(); absence != "" {
			notes = paint.Warning.Text(absence)
		}
		first := len(w.Lines)
		w.annotated(line, notes, 2*hangingIndent)
		w.link(first, link)
		w.remark(2*hangingIndent, key.Comment)
	}
}
