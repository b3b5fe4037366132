package lookup

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/explorer/relations"
	"schematree/metacache"
)

// Route is the way from one table to another along foreign keys.
type Route struct {
	relations.Route
	SQL string `json:"sql"`
	// Gaps may hide a key that makes a shorter route.
	Gaps Gaps `json:"-"`
}

// Route finds the shortest route between two listed tables.
func (c Catalog) Route(ctx context.Context, from, to catalog.Ref) (Route, error) {
	databases := slices.Compact([]*metacache.Database{c.Snapshot.Database(from.Database), c.Snapshot.Database(to.Database)})
	withheld := withheldKeys(databases)
	route, err := relations.Path(ctx, c.Snapshot, from, to)
	switch {
	case err != nil && len(withheld) > 0:
		return Route{}, fmt.Errorf("%w\n%s", err, strings.Join(withheld.Lines(), "\n"))
	case err != nil:
		return Route{}, err
	}
	return Route{route, route.SQL(c.Policy), append(c.unreadIn(databases, withLinks), withheld...)}, nil
}

// withheldKeys says why the role may not see every foreign key.
func withheldKeys(databases []*metacache.Database) Gaps {
	return withheldIn(databases, catalog.AspectRelations, catalog.AspectConstraints)
}

// FindRoute is Catalog.Route for typed names.
func FindRoute(ctx context.Context, conn *explorer.Connection, from, to string) (route Route, basis Basis, err error) {
	basis, err = askAbout(ctx, conn, []string{from, to}, func(c Catalog, basis *Basis, found [][]*catalog.Object) error {
		ends, err := c.relationsAmong(found)
		if err != nil {
			return err
		}
		route, err = c.Route(ctx, ends[0], ends[1])
		basis.Gaps = route.Gaps
		return err
	})
	return route, basis, err
}

// DiagramRequest says what to draw.
type DiagramRequest struct {
	// Centre holds the typed name of one table or view, or nothing for all tables.
	Centre []string
	// Depth is how many relationships to follow from the centre.
	Depth  int
	Format relations.Format
}

// Diagram is a graph and its drawing, which is safe for a terminal.
type Diagram struct {
	Graph *relations.Graph
	Text  []byte
}

// Draw makes a diagram. The tables around a centre count as asked for, so their columns are read if need be.
func Draw(ctx context.Context, conn *explorer.Connection, request DiagramRequest) (diagram Diagram, basis Basis, err error) {
	basis, err = askAbout(ctx, conn, request.Centre, func(c Catalog, basis *Basis, found [][]*catalog.Object) error {
		centre, err := c.relationsAmong(found)
		if err != nil {
			return err
		}
		databases := basis.databases
		if len(centre) == 0 {
			databases = c.Snapshot.Prefetched()
			diagram.Graph, err = relations.Whole(ctx, c.Snapshot)
		} else {
			diagram.Graph, err = relations.Neighbourhood(ctx, c.Snapshot, centre[0], request.Depth)
		}
		if err != nil {
			return err
		}
		undescribed := c.undescribedIn(diagram.Graph)
		if len(centre) > 0 {
			basis.undescribed = undescribed
		}
		basis.Gaps = append(c.diagramGaps(diagram.Graph, databases, len(undescribed)), withheldKeys(databases)...)

		var text bytes.Buffer
		err = diagram.Graph.WriteDiagram(ctx, &text, c.Snapshot, request.Format)
		diagram.Text = text.Bytes()
		return err
	})
	return diagram, basis, err
}

func (c Catalog) undescribedIn(graph *relations.Graph) (refs []catalog.Ref) {
	for _, node := range graph.Nodes {
		if db := c.Snapshot.Database(node.Ref.Database); db != nil && !db.HasAllDetails() && db.LacksDetails(node.Ref) {
			refs = append(refs, node.Ref)
		}
	}
	return refs
}

func (c Catalog) diagramGaps(graph *relations.Graph, databases []*metacache.Database, undescribed int) Gaps {
	gaps := c.unreadIn(databases, withLinks)
	switch why := display.LinksState(graph.LinksState, c.Now); {
	case len(gaps) > 0:
	case why != "":
		gaps = append(gaps, Gap{Cause: LinksUnread, Why: why})
	case undescribed > 0:
		gaps = append(gaps, Gap{Cause: OnDemand, Why: onlyNamesOf(undescribed)})
	}
	return gaps
}

// relationsAmong returns the table or view that each name means.
func (c Catalog) relationsAmong(found [][]*catalog.Object) ([]catalog.Ref, error) {
	refs := make([]catalog.Ref, len(found))
	for i, objects := range found {
		refs[i] = objects[0].Ref
		if !refs[i].Kind.IsRelation() {
			return nil, fmt.Errorf("%s is a %s, which has no relationships; name a table or a view", display.QualifiedName(c.Policy, refs[i]), refs[i].Kind.Noun())
		}
	}
	return refs, nil
}
