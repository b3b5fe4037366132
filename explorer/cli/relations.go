package cli

import (
	"bytes"

	"github.com/spf13/cobra"

	"schematree/explorer"
	"schematree/explorer/lookup"
	"schematree/explorer/relations"
)

func (a *app) pathCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "path TARGET FROM TO",
		Short:   "Print the shortest foreign-key route between two tables, as SQL",
		Example: "  schematree path demo customers products",
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, names []string) error {
			route, p, err := answer(cmd.Context(), conn, func() (lookup.Route, lookup.Basis, error) {
				return lookup.FindRoute(cmd.Context(), conn, names[0], names[1])
			})
			switch {
			case err != nil:
				return err
			case a.json:
				return p.printAfter(p.json(route))
			}
			p.code(route.SQL)
			return p.print()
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
			request := lookup.DiagramRequest{Centre: names, Depth: int(depth), Format: relations.Format(format.chosen)}
			diagram, p, err := answer(cmd.Context(), conn, func() (lookup.Diagram, lookup.Basis, error) {
				return lookup.Draw(cmd.Context(), conn, request)
			})
			switch {
			case err != nil:
				return err
			case a.json:
				return p.printAfter(p.json(diagramRecord{orEmpty(diagram.Graph.Nodes), orEmpty(diagram.Graph.Edges), string(diagram.Text)}))
			}
			p.Buffer = *bytes.NewBuffer(diagram.Text)
			return p.print()
		}),
	}
	cmd.Flags().Var(&depth, "depth", "how many relationships to follow from NAME")
	cmd.Flags().Var(&format, "format", "the diagram's language")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(format.options, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

type diagramRecord struct {
	Nodes   []relations.Node `json:"nodes"`
	Edges   []relations.Edge `json:"edges"`
	Diagram string           `json:"diagram"`
}
