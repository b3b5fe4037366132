package lsp

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"schematree/explorer/cli"
	"schematree/explorer/workspace"
)

// Command is the language server as a cli.FrontEnd.
func Command(host cli.Host) *cobra.Command {
	cmd := host.WithWatch(&cobra.Command{
		Use:   "lsp [TARGET]",
		Short: "Serve the cached schema to an editor",
		Long:  "Run the SQL language server on standard input and output. An editor starts it.",
		Example: `  schematree lsp demo
  schematree lsp --offline postgres://reader@localhost/shop`,
		RunE: host.Run(func(cmd *cobra.Command, space *workspace.Workspace, targets []string) error {
			options := Options{In: os.Stdin, Out: os.Stdout, Workspace: space, Version: host.Version()}
			if len(targets) > 0 {
				options.Target = targets[0]
			}
			err := Serve(cmd.Context(), options)
			if errors.Is(err, ErrNoShutdown) {
				return cli.ErrNegative
			}
			return err
		}),
	})
	cmd.Flags().Bool("stdio", false, "use standard input and output, as it always does")
	return cmd
}
