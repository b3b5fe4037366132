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

// site is one table or view with what touches it.
type site struct {
	// object is nil if the relation is not in the loaded catalog.
	object   *catalog.Object
	outgoing []link
	// children and incoming are known once the site has been explored.
	children []*catalog.Object
	incoming []link
	explored bool
}

// web answers for one walk what touches each table. Finding what points at a
// table passes over the heads of all pages, so a walk that explores more than a
// few tables reads the listings and relationships once instead.
type web struct {
	snapshot *metacache.Snapshot
	sites    map[catalog.Relation]*site
	explored int
	whole    bool
}

const mostExplored = 48

func newWeb(snapshot *metacache.Snapshot) *web {
	return &web{snapshot: snapshot, sites: map[catalog.Relation]*site{}}
}

func (w *web) at(name catalog.Relation) *site {
	s := w.sites[name]
	if s == nil {
		s = &site{}
		w.sites[name] = s
	}
	return s
}

// site looks up a relation and the links that start there.
func (w *web) site(ctx context.Context, name catalog.Relation) (s *site, err error) {
	if w.whole || w.sites[name] != nil || ctx.Err() != nil {
		return w.at(name), ctx.Err()
	}
	s = w.at(name)
	// Asking for a table decodes one page, however many schemas have the name.
	if s.object, err = w.snapshot.Object(name.As(catalog.Table)); s.object == nil && err == nil {
		s.object, err = w.snapshot.Relation(name)
	}
	if s.object == nil {
		return s, err
	}
	links, err := w.snapshot.Links(s.object.Ref)
	s.outgoing = linksOf(&links)
	return s, err
}

// explore is site, with what points at the relation.
func (w *web) explore(ctx context.Context, name catalog.Relation) (*site, error) {
	s, err := w.site(ctx, name)
	if err != nil || w.whole || s.explored || s.object == nil {
		return s, err
	}
	if w.explored++; w.explored > mostExplored {
		err := w.readWhole(ctx)
		return w.at(name), err
	}
	if s.children, err = w.snapshot.Children(s.object.Ref); err != nil {
		return nil, err
	}
	incoming, err := w.snapshot.Incoming(s.object.Ref)
	for i, reference := range incoming.ReferencedBy {
		s.incoming = append(s.incoming, link{reference.From, name, &incoming.ReferencedBy[i].Key})
	}
	for _, view := range incoming.UsedBy {
		s.incoming = append(s.incoming, link{from: view, to: name})
	}
	s.explored = true
	return s, err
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
		s, err := w.explore(ctx, *next)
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
