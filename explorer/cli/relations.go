package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/explorer/relations"
	"schematree/metacache"
)

func (a *app) pathCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "path TARGET FROM TO",
		Short:   "Print the shortest foreign-key route between two tables, as SQL",
		Example: "  schematree path demo customers products",
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, names []string) error {
			ctx, policy := cmd.Context(), conn.Dialect().Traits().Policy
			return respondAbout(ctx, conn, names, func(p *page, snapshot *metacache.Snapshot, found [][]*catalog.Object) error {
				refs, err := relationsAmong(policy, found)
				if err != nil {
					return err
				}
				route, err := relations.Path(ctx, snapshot, refs[0], refs[1])
				withheld := withheldKeys(p.drawsOn)
				if err != nil && len(withheld) > 0 {
					return withNext(err, "%s", strings.Join(withheld, "\n"))
				} else if err != nil {
					return err
				}
				// A key that is not known might make a shorter route.
				p.unread, p.notices = unreadParts(p.drawsOn), append(p.notices, withheld...)
				if a.json {
					return p.json(struct {
						relations.Route
						SQL string `json:"sql"`
					}{route, route.SQL(policy)})
				}
				p.source(route.SQL(policy))
				return nil
			})
		}),
	}
}

func (a *app) erdCommand() *cobra.Command {
	depth := count(1)
	format := choice{string(relations.Mermaid), []string{string(relations.Mermaid), string(relations.Graphviz), string(relations.DBML)}}
	cmd := &cobra.Command{
		Use:   "erd TARGET [NAME]",
		Short: "Print a diagram of all tables, or of one's neighbourhood",
		Example: `  schematree erd demo
  schematree erd demo orders --depth 2 --format dot`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, names []string) error {
			if len(names) == 0 && cmd.Flags().Changed("depth") {
				return usageError(cmd, "--depth needs the NAME of a table to count from")
			}
			ctx := cmd.Context()
			return respondAbout(ctx, conn, names, func(p *page, snapshot *metacache.Snapshot, found [][]*catalog.Object) error {
				centre, err := relationsAmong(conn.Dialect().Traits().Policy, found)
				if err != nil {
					return err
				}
				var graph *relations.Graph
				if len(centre) == 0 {
					p.unread, p.notices = unreadParts(snapshot.Prefetched()), withheldKeys(snapshot.Prefetched())
					graph, err = relations.Whole(ctx, snapshot)
				} else {
					p.unread, p.notices = unreadParts(p.drawsOn), append(p.notices, withheldKeys(p.drawsOn)...)
					graph, err = relations.Neighbourhood(ctx, snapshot, centre[0], int(depth))
				}
				if err != nil {
					return err
				}
				if why := display.Slice(graph.Slice, time.Now()); why != "" && len(p.unread) == 0 {
					p.unread = []string{why}
				}
				if !a.json {
					return graph.WriteDiagram(ctx, p, snapshot, relations.Format(format.chosen))
				}
				var diagram strings.Builder
				if err := graph.WriteDiagram(ctx, &diagram, snapshot, relations.Format(format.chosen)); err != nil {
					return err
				}
				return p.json(diagramRecord{orEmpty(graph.Nodes), orEmpty(graph.Edges), diagram.String()})
			})
		}),
	}
	cmd.Flags().Var(&depth, "depth", "how many relationships to follow from NAME")
	cmd.Flags().Var(&format, "format", "the diagram's language")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(format.options, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// withheldKeys says why the role may not see every foreign key.
func withheldKeys(databases []*metacache.Database) []string {
	return withheldIn(databases, catalog.AspectRelations, catalog.AspectConstraints)
}

type diagramRecord struct {
	Nodes   []relations.Node `json:"nodes"`
	Edges   []relations.Edge `json:"edges"`
	Diagram string           `json:"diagram"`
}

// relationsAmong returns the table or view that each name means.
func relationsAmong(policy catalog.Policy, found [][]*catalog.Object) ([]catalog.Ref, error) {
	refs := make([]catalog.Ref, len(found))
	for i, objects := range found {
		if refs[i] = objects[0].Ref; !refs[i].Kind.IsRelation() {
			return nil, fmt.Errorf("%s is a %s, which has no relationships; name a table or a view", display.QualifiedName(policy, refs[i]), refs[i].Kind.Noun())
		}
	}
	return refs, nil
}
