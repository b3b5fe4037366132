package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"schematree/explorer"
	"schematree/explorer/ddl"
	"schematree/explorer/lookup"
)

func (a *app) ddlCommand() *cobra.Command {
	var omit omitFlags
	var schemas []string
	cmd := &cobra.Command{
		Use:   "ddl TARGET",
		Short: "Print the whole schema as one SQL script",
		Long: `Print the statements that create the whole schema, in an order that replays
in an empty database through the engine's own client.`,
		Example: `  schematree ddl demo > schema.sql
  schematree ddl --offline demo --no-owner --no-privileges`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, _ []string) error {
			if a.json {
				return errors.New("a script has no JSON form; `schematree dump` prints the schema as JSON")
			}
			script, p, err := answer(cmd.Context(), conn, func() (*ddl.Script, lookup.Basis, error) {
				return lookup.DDL(cmd.Context(), conn, schemas, omit.aspects())
			})
			if err != nil {
				return err
			}
			p.mustBeComplete = true
			return p.printAfter(p.streamCode(script.Pieces))
		}),
	}
	cmd.Flags().StringArrayVar(&schemas, "schema", nil, "only the schema `S`; may be given several times")
	return omit.addTo(cmd)
}
