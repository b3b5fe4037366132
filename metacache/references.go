package metacache

import "schematree/dialects/catalog"

// ReferenceCounts says how many of the database's foreign keys refer to each table.
// It decodes every page of links, once for all questions. The map must not be modified.
func (d *Database) ReferenceCounts() (map[catalog.Relation]int, error) {
	payload, _, err := d.links.Payload()
	if counts, isKnown := d.caches.referenceCounts.Get(payload.Hash); isKnown || err != nil {
		return counts, err
	}
	counts, err := d.CountReferences(func(*catalog.Links) error { return nil })
	if err != nil {
		return nil, err
	}
	d.caches.referenceCounts.Add(payload.Hash, counts)
	return counts, nil
}

// CountReferences is ReferenceCounts for one who needs the links too, which it visits in order. It keeps nothing.
func (d *Database) CountReferences(visit func(*catalog.Links) error) (map[catalog.Relation]int, error) {
	counts := map[catalog.Relation]int{}
	return counts, d.links.Scan(func(links *catalog.Links) error {
		for i := range links.ForeignKeys {
			counts[links.ForeignKeys[i].Target]++
		}
		return visit(links)
	})
}
