// Package relations follows the relationships of a snapshot: join paths,
// neighbourhoods and diagrams.
package relations

import (
	"context"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// link is one relationship, by the names that the cache has for its ends.
type link struct {
	from catalog.Ref
	to   catalog.Relation
	// key is nil where a view uses to.
	key *catalog.ForeignKey
}

// site is one table or view with everything that touches it.
type site struct {
	// object is nil if the relation is not in the loaded catalog.
	object             *catalog.Object
	children           []*catalog.Object
	outgoing, incoming []link
}

// web answers for one walk what touches each table. The first few are looked up
// one by one. Since each look-up passes over the heads of all pages, a walk that
// goes further reads the listings and relationships once instead.
type web struct {
	snapshot *metacache.Snapshot
	sites    map[catalog.Relation]*site
	whole    bool
}

const mostLookUps = 48

func newWeb(snapshot *metacache.Snapshot) *web {
	return &web{snapshot: snapshot, sites: map[catalog.Relation]*site{}}
}

func (w *web) site(ctx context.Context, name catalog.Relation) (*site, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var err error
	switch {
	case w.whole || w.sites[name] != nil:
	case len(w.sites) < mostLookUps:
		err = w.lookUp(name)
	default:
		err = w.readWhole(ctx)
	}
	return w.at(name), err
}

func (w *web) at(name catalog.Relation) *site {
	s := w.sites[name]
	if s == nil {
		s = &site{}
		w.sites[name] = s
	}
	return s
}

func (w *web) lookUp(name catalog.Relation) (err error) {
	s := w.at(name)
	if s.object, err = w.snapshot.Relation(name); s.object == nil {
		return err
	}
	if s.children, err = w.snapshot.Children(s.object.Ref); err != nil {
		return err
	}
	links, err := w.snapshot.Links(s.object.Ref)
	if err != nil {
		return err
	}
	s.outgoing = linksOf(&links)
	incoming, err := w.snapshot.Incoming(s.object.Ref)
	for i, reference := range incoming.ReferencedBy {
		s.incoming = append(s.incoming, link{reference.From, name, &incoming.ReferencedBy[i].Key})
	}
	for _, view := range incoming.UsedBy {
		s.incoming = append(s.incoming, link{from: view, to: name})
	}
	return err
}

func (w *web) readWhole(ctx context.Context) error {
	w.sites, w.whole = map[catalog.Relation]*site{}, true
	for _, d := range w.snapshot.Databases {
		err := d.ScanObjects(func(object *catalog.Object) error {
			if object.Ref.Kind.IsRelation() {
				w.at(object.Ref.Relation()).object = object
			}
			if object.Parent != nil {
				parent := w.at(*object.Parent)
				parent.children = append(parent.children, object)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		err = d.ScanLinks(func(links *catalog.Links) error {
			outgoing := linksOf(links)
			w.at(links.Ref.Relation()).outgoing = outgoing
			for _, l := range outgoing {
				target := w.at(l.to)
				target.incoming = append(target.incoming, l)
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func linksOf(links *catalog.Links) []link {
	all := make([]link, 0, len(links.ForeignKeys)+len(links.Uses))
	for i := range links.ForeignKeys {
		all = append(all, link{links.Ref, links.ForeignKeys[i].Target, &links.ForeignKeys[i]})
	}
	for _, used := range links.Uses {
		all = append(all, link{from: links.Ref, to: used})
	}
	return all
}

// lineage returns a relation's site, then those of the tables that it is a
// partition of, whose keys hold for it too. It is empty if the relation is not loaded.
func (w *web) lineage(ctx context.Context, name catalog.Relation) ([]*site, error) {
	// No engine nests this deep, so the limit only ends a loop in a wrong catalog.
	const deepest = 100
	var sites []*site
	for next := &name; next != nil && len(sites) < deepest; {
		s, err := w.site(ctx, *next)
		if err != nil {
			return nil, err
		}
		if s.object == nil || len(sites) > 0 && s.object.Ref.Kind != catalog.Table {
			break
		}
		sites, next = append(sites, s), s.object.Parent
	}
	return sites, nil
}

// partitions leaves out the shadow tables of a virtual table, which do not share its columns.
func (s *site) partitions() []*catalog.Object {
	if s.object.Ref.Kind != catalog.Table {
		return nil
	}
	return s.children
}
