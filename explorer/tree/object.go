package tree

import (
	"cmp"
	"slices"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/metacache"
)

// shortBranch is the most links that show without being asked for.
const shortBranch = 10

func (b *builder) object(node Node, object *catalog.Object) {
	row := Row{Node: node, Object: object}
	if initialFold(object) == Leaf {
		b.add(row)
		return
	}
	b.parent(row, false, func() {
		if err := b.contents(node); err != nil {
			b.note(node, failure(err))
		}
	})
}

func (b *builder) contents(object Node) error {
	if object.Ref.Kind == catalog.Extension {
		return b.members(object)
	}
	// A part that cannot be read does not hide the others.
	errColumns := b.columns(object)
	errLinks := b.relationships(object)
	errChildren := b.children(object)
	return cmp.Or(errColumns, errLinks, errChildren)
}

func (b *builder) columns(object Node) error {
	described, err := b.conn.State.Snapshot.Describe(object.Ref)
	switch {
	case err != nil:
		return err
	case described == nil:
		b.notLoaded(object)
		return nil
	case described.Details.Error != "":
		b.note(object, Note{Failed, display.Inline(described.Details.Error)})
	case len(described.Details.Columns) == 0:
		b.note(object, Note{Empty, "no columns"})
	}
	columns := display.BriefColumns(&described.Details, described.Links)
	nested := display.Unnest(columns, &described.Details)
	widths := widthsOf(columns)
	b.rows.runs = slices.Grow(b.rows.runs, len(columns))
	for i := range columns {
		node := Node{ConnIndex: object.ConnIndex, Level: AtColumn, Ref: object.Ref, Column: described.Details.Columns[i].Name}
		row := Row{Node: node, Field: &Field{Column: &columns[i], Widths: widths}}
		if nested[i] != nil {
			b.parent(row, false, func() { b.fields(node, nested[i]) })
		} else {
			b.add(row)
		}
	}
	return nil
}

// fields shows all that a column's type nests, each below the field that holds it.
func (b *builder) fields(node Node, fields []catalog.Field) {
	worded := make([]display.Column, len(fields))
	for i, field := range fields {
		worded[i] = display.Column{Name: display.Line(field.Name()), Type: display.Line(field.Type)}
	}
	widths, depth := widthsOf(worded), b.depth
	for i, field := range fields {
		node.Path, b.depth = field.PathFrom(node.Column), depth+len(field.Path)-1
		b.add(Row{Node: node, Field: &Field{Column: &worded[i], Widths: widths}})
	}
	b.depth = depth
}

func (b *builder) relationships(object Node) error {
	groups, err := b.conn.LinkGroups(object.Ref, b.Now)
	for _, group := range groups {
		if len(group.Links)+len(group.Likely) > 0 || group.Branch.isExpectedOf(object.Ref.Kind) {
			b.branch(object.branch(group.Branch), group)
		}
	}
	return err
}

// isExpectedOf reports whether the branch shows even when it is empty.
func (b Branch) isExpectedOf(kind catalog.Kind) bool {
	if b == References || b == ReferencedBy {
		return kind == catalog.Table
	}
	return kind.IsView()
}

func (b *builder) branch(node Node, group LinkGroup) {
	count := Count{Known: len(group.Links), Likely: len(group.Likely), Partial: group.Caveat != ""}
	links := slices.Concat(group.Links, group.Likely)
	b.parent(Row{Node: node, Count: count}, 0 < len(links) && len(links) <= shortBranch, func() {
		b.links(node, links)
		switch {
		case count.Partial:
			b.note(node, Note{Partial, group.Caveat})
		case group.LikelyPending:
			b.note(node, Note{Loading, display.LikelyPending})
		case len(links) == 0:
			b.note(node, Note{Empty, "none"})
		}
	})
}

func (b *builder) links(branch Node, links []lookup.Link) {
	node := branch
	node.Level = AtLink
	b.rows.runs = slices.Grow(b.rows.runs, len(links))
	for node.Nth = range links {
		b.add(Row{Node: node, Link: &links[node.Nth]})
	}
}

// children nests the partitions and shadow tables of the object's own schema.
// Those of other schemas have their place there, and are links here.
func (b *builder) children(object Node) error {
	children, err := b.conn.State.Snapshot.Children(object.Ref)
	if len(children) == 0 {
		return err
	}
	var elsewhere []lookup.Link
	for _, child := range children {
		if !metacache.IsNested(child) {
			elsewhere = append(elsewhere, lookup.Link{Target: child.Ref.Relation(), Kind: child.Ref.Kind})
		}
	}
	node := object.branch(childrenOf(object.Ref.Kind))
	b.parent(Row{Node: node, Count: Count{Known: len(children)}}, false, func() {
		err = b.objects(node, listOf(slices.DeleteFunc(children, func(o *catalog.Object) bool { return !metacache.IsNested(o) })))
		b.links(node, elsewhere)
	})
	return err
}
