package metacache

import "schematree/dialects/catalog"

// ReferenceCounts says how many of the database's foreign keys refer to each table.
// It decodes every page of links, once for all questions. The map must not be modified.
func (d *Database) ReferenceCounts() (map[catalog.Relation]int, error) {
	payload, _, err := d.links.Payload()
	if counts, isKnown := d.caches.referenceCounts.Get(payload.Hash); isKnown || err != nil {
		return counts, err
	}
	counts := map[catalog.Relation]int{}
	err = d.links.Scan(func(links *catalog.Links) error {
		for i := range links.ForeignKeys {
			counts[links.ForeignKeys[i].Target]++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d.caches.referenceCounts.Add(payload.Hash, counts)
	return counts, nil
}
