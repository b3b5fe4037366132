package tree

import (
	"cmp"
	"slices"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/metacache"
)

// shortBranch is the most links that show without being asked for.
const shortBranch = 10

func (b *builder) object(node Node, object *catalog.Object) {
	row := Row{Node: node, Object: object}
	if foldOf(object, false) == Leaf {
		b.add(row)
		return
	}
	b.parent(row, false, func() {
		links, err := b.source.State.Snapshot.Links(node.Ref)
		if err = cmp.Or(err, b.columns(node, links), b.relationships(node, links), b.children(node)); err != nil {
			b.note(node, failure(err))
		}
	})
}

func (b *builder) columns(object Node, links catalog.Links) error {
	details, err := b.source.State.Snapshot.Details(object.Ref)
	switch {
	case err != nil:
		return err
	case details == nil:
		b.absent(object)
		return nil
	case details.Error != "":
		b.note(object, Note{Failed, display.Inline(details.Error)})
	case len(details.Columns) == 0:
		b.note(object, Note{Empty, "no columns"})
	}
	columns := display.Columns(details, links)
	widths := widthsOf(columns)
	for i := range columns {
		node := Node{Source: object.Source, Level: AtColumn, Ref: object.Ref, Column: details.Columns[i].Name}
		b.add(Row{Node: node, Field: &Field{Column: &columns[i], Widths: widths}})
	}
	return nil
}

// relationships reads the cache alone, whatever is unfolded.
func (b *builder) relationships(object Node, links catalog.Links) error {
	snapshot := b.source.State.Snapshot
	incoming, err := snapshot.Incoming(object.Ref)
	if err != nil {
		return err
	}
	own := snapshot.Database(object.Ref.Database).Slice
	var references, referencedBy, uses, usedBy []Link
	for _, key := range links.ForeignKeys {
		references = append(references, Link{Target: key.Target, Columns: key.Columns})
	}
	for _, reference := range incoming.ReferencedBy {
		referencedBy = append(referencedBy, Link{Target: reference.From.Relation(), Kind: reference.From.Kind, Columns: reference.Key.Columns})
	}
	for _, used := range links.Uses {
		uses = append(uses, Link{Target: used})
	}
	for _, user := range incoming.UsedBy {
		usedBy = append(usedBy, Link{Target: user.Relation(), Kind: user.Kind})
	}

	// A branch that the kind is expected to have shows even when it is empty.
	isTable := object.Ref.Kind == catalog.Table
	isView := object.Ref.Kind == catalog.View || object.Ref.Kind == catalog.MaterializedView
	b.branch(object.branch(References), references, own, isTable)
	b.branch(object.branch(ReferencedBy), referencedBy, incoming.Slice, isTable)
	b.branch(object.branch(Uses), uses, own, isView)
	b.branch(object.branch(UsedBy), usedBy, incoming.Slice, isView)
	return nil
}

func (b *builder) branch(node Node, links []Link, slice metacache.Slice, always bool) {
	if len(links) == 0 && !always {
		return
	}
	count := Count{Known: len(links), Partial: slice.Status != metacache.SliceComplete}
	b.parent(Row{Node: node, Count: count}, 0 < len(links) && len(links) <= shortBranch, func() {
		b.links(node, links)
		if count.Partial {
			b.note(node, Note{Partial, display.Slice(slice, b.Now)})
		} else if len(links) == 0 {
			b.note(node, Note{Empty, "none"})
		}
	})
}

func (b *builder) links(branch Node, links []Link) {
	node := branch
	node.Level = AtLink
	for i := range links {
		if link := &links[i]; link.Kind == "" {
			// A target that cannot be read is as unavailable as one that is not there.
			if target, _ := b.source.State.Snapshot.Relation(link.Target); target != nil {
				link.Kind = target.Ref.Kind
			}
		}
		node.Nth = i
		b.add(Row{Node: node, Link: &links[i]})
	}
}

// children nests the partitions and shadow tables of the object's own schema.
// Those of other schemas have their place there, and are links here.
func (b *builder) children(object Node) error {
	children, err := b.source.State.Snapshot.Children(object.Ref)
	if len(children) == 0 {
		return err
	}
	var elsewhere []Link
	for _, child := range children {
		if !metacache.IsNested(child) {
			elsewhere = append(elsewhere, Link{Target: child.Ref.Relation(), Kind: child.Ref.Kind})
		}
	}
	node := object.branch(childrenOf(object.Ref.Kind))
	b.parent(Row{Node: node, Count: Count{Known: len(children)}}, false, func() {
		err = b.objects(node, listOf(slices.DeleteFunc(children, func(o *catalog.Object) bool { return !metacache.IsNested(o) })))
		b.links(node, elsewhere)
	})
	return err
}
