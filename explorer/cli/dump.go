package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"schematree/explorer"
	"schematree/explorer/lookup"
)

func (a *app) dumpCommand() *cobra.Command {
	var omit omitFlags
	return omit.addTo(&cobra.Command{
		Use:   "dump TARGET",
		Short: "Print the catalog as JSON",
		Long: `Print the catalog as JSON. An unchanged database gives the same bytes, with a
line for each column, key and index, so a dump can be committed and compared.`,
		Example: `  schematree dump demo > schema.json
  schematree dump --offline demo`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, _ []string) error {
			var basis lookup.Basis
			err := withProgress(cmd.Context(), conn, func(stopProgress func()) (err error) {
				basis, err = lookup.Dump(cmd.Context(), conn, afterProgress{os.Stdout, stopProgress}, omit.aspects())
				return err
			})
			p, err := pageFor(conn, basis, err)
			p.mustBeComplete = true
			return p.printAfter(err)
		}),
	})
}

// afterProgress takes the line of progress off the terminal before it writes.
type afterProgress struct {
	out          io.Writer
	stopProgress func()
}

func (w afterProgress) Write(data []byte) (int, error) {
	w.stopProgress()
	return w.out.Write(data)
}
