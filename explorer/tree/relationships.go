package tree

import (
	"schematree/dialects/catalog"
	"schematree/explorer/lookup"
	"schematree/metacache"
)

// LinkGroup is the links of one branch.
type LinkGroup struct {
	Branch Branch
	Links  []lookup.Link
	// LinksState, unless complete, may lack further links.
	LinksState metacache.LinksState
}

// IsIncoming reports whether the branch's links end at its object.
func (b Branch) IsIncoming() bool {
	return b == ReferencedBy || b == UsedBy
}

// LinkGroups returns the four groups of links of a listed table or view. It decodes no details.
func (c Connection) LinkGroups(ref catalog.Ref) ([]LinkGroup, error) {
	links, err := c.Catalog().Relationships(ref)
	if err != nil {
		return nil, err
	}
	return []LinkGroup{
		{References, links.References, links.Outgoing}, {ReferencedBy, links.ReferencedBy, links.Incoming},
		{Uses, links.Uses, links.Outgoing}, {UsedBy, links.UsedBy, links.Incoming},
	}, nil
}
