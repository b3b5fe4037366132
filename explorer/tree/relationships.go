package tree

import (
	"schematree/dialects/catalog"
	"schematree/explorer/lookup"
	"schematree/metacache"
)

// Bundle is the links of one branch.
type Bundle struct {
	Branch Branch
	Links  []lookup.Link
	// LinksState, unless complete, may lack further links.
	LinksState metacache.LinksState
}

// IsIncoming reports whether the branch's links end at its object.
func (b Branch) IsIncoming() bool {
	return b == ReferencedBy || b == UsedBy
}

// Bundles returns the four bundles of a listed table or view. It decodes no details.
func (s Connection) Bundles(ref catalog.Ref) ([]Bundle, error) {
	links, err := s.Catalog().Relationships(ref)
	if err != nil {
		return nil, err
	}
	return []Bundle{
		{References, links.References, links.Outgoing}, {ReferencedBy, links.ReferencedBy, links.Incoming},
		{Uses, links.Uses, links.Outgoing}, {UsedBy, links.UsedBy, links.Incoming},
	}, nil
}
