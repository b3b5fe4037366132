package tree

import (
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Bundle is the links of one branch.
type Bundle struct {
	Branch Branch
	Links  []Link
	// Slice, unless complete, may lack further links.
	Slice metacache.Slice
}

// IsIncoming reports whether the branch's links end at its object.
func (b Branch) IsIncoming() bool {
	return b == ReferencedBy || b == UsedBy
}

// Relationships returns the four bundles of a listed table or view. It reads the
// cache alone, and decodes no details.
func Relationships(snapshot *metacache.Snapshot, ref catalog.Ref) ([]Bundle, error) {
	outgoing, err := snapshot.Links(ref)
	if err != nil {
		return nil, err
	}
	incoming, err := snapshot.Incoming(ref)
	if err != nil {
		return nil, err
	}
	references, err := KeyLinks(snapshot, outgoing.ForeignKeys)
	if err != nil {
		return nil, err
	}
	var referencedBy, uses, usedBy []Link
	for i, reference := range incoming.ReferencedBy {
		referencedBy = append(referencedBy, Link{Target: reference.From.Relation(), Kind: reference.From.Kind, Key: &incoming.ReferencedBy[i].Key})
	}
	for _, used := range outgoing.Uses {
		uses = append(uses, Link{Target: used})
	}
	for _, user := range incoming.UsedBy {
		usedBy = append(usedBy, Link{Target: user.Relation(), Kind: user.Kind})
	}
	own := snapshot.Database(ref.Database).Slice
	return []Bundle{
		{References, references, own}, {ReferencedBy, referencedBy, incoming.Slice},
		{Uses, uses, own}, {UsedBy, usedBy, incoming.Slice},
	}, findKinds(snapshot, uses)
}

// KeyLinks returns a link for each of a table's foreign keys.
func KeyLinks(snapshot *metacache.Snapshot, keys []catalog.ForeignKey) ([]Link, error) {
	links := make([]Link, len(keys))
	for i := range keys {
		links[i] = Link{Target: keys[i].Target, Key: &keys[i]}
	}
	return links, findKinds(snapshot, links)
}

func findKinds(snapshot *metacache.Snapshot, links []Link) error {
	for i := range links {
		target, err := snapshot.Relation(links[i].Target)
		if err != nil {
			return err
		}
		if target != nil {
			links[i].Kind = target.Ref.Kind
		} else if db := snapshot.Database(links[i].Target.Database); db != nil {
			links[i].Unopened = !db.Listed
		}
	}
	return nil
}
