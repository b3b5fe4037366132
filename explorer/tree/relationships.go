package tree

import (
	"cmp"
	"strings"
	"time"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
)

// LinkGroup is the links of one branch.
type LinkGroup struct {
	Branch Branch
	Links  []lookup.Link
	// Caveat says why there may be further links. It is empty if there are none.
	Caveat string
}

// IsIncoming reports whether the branch's links end at its object.
func (b Branch) IsIncoming() bool {
	return b == ReferencedBy || b == UsedBy
}

// LinkGroups returns the four groups of links of a listed table or view. It decodes no details.
func (c Connection) LinkGroups(ref catalog.Ref, now time.Time) ([]LinkGroup, error) {
	links, err := c.Catalog().Relationships(ref)
	if err != nil {
		return nil, err
	}
	outgoing := display.LinksState(links.Outgoing, now)
	incoming := cmp.Or(display.LinksState(links.Incoming, now), strings.Join(display.Withheld(links.Hidden), "; "))
	return []LinkGroup{
		{References, links.References, outgoing}, {ReferencedBy, links.ReferencedBy, incoming},
		{Uses, links.Uses, outgoing}, {UsedBy, links.UsedBy, incoming},
	}, nil
}
