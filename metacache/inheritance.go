package metacache

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// InheritedBy returns, in order, the tables that inherit from parent, among those whose details are held.
func (s *Snapshot) InheritedBy(parent catalog.Ref) ([]catalog.Ref, error) {
	d, name := s.Database(parent.Database), parent.Relation()
	if d == nil || !parent.Kind.IsRelation() || parent.Kind.IsView() {
		return nil, nil
	}
	if !d.DetailsTagged {
		return d.scanInheritedBy(name)
	}
	found, err := d.details.Mentioning(relationTag(name), func(details *catalog.Details) bool { return slices.Contains(details.Inherits, name) })
	var refs []catalog.Ref
	for _, details := range found {
		refs = append(refs, details.Ref)
	}
	return refs, err
}

// inheritance is who inherits from whom in one table of details.
type inheritance struct {
	details  *pages.Table[catalog.Details]
	byParent map[catalog.Relation][]catalog.Ref
}

// scanInheritedBy is for the pages of the first release, which it decodes once for all questions.
func (d *Database) scanInheritedBy(parent catalog.Relation) ([]catalog.Ref, error) {
	known := d.caches.scanned.Load()
	if known == nil || known.details != d.details {
		known = &inheritance{d.details, map[catalog.Relation][]catalog.Ref{}}
		err := d.details.Scan(func(details *catalog.Details) error {
			for _, from := range details.Inherits {
				known.byParent[from] = append(known.byParent[from], details.Ref)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		d.caches.scanned.Store(known)
	}
	return slices.Clone(known.byParent[parent]), nil
}
