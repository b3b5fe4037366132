package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"schematree/dialects"
	"schematree/explorer"
	"schematree/explorer/dump"
	"schematree/metacache"
)

func (a *app) dumpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dump TARGET",
		Short: "Print the catalog as JSON",
		Long: `Print the catalog as JSON. The same schema always gives the same bytes, with a
line for each column, key and index, so a dump can be committed and compared.`,
		Example: `  schematree dump demo > schema.json
  schematree dump --offline demo`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, _ []string) error {
			_, err := answer(cmd.Context(), conn, explorer.Request{AllDetails: true}, func(snapshot *metacache.Snapshot) error {
				return printDump(cmd.Context(), conn.Dialect().Traits(), snapshot)
			})
			return err
		}),
	}
}

// printDump has written nothing if it returns ErrDamaged.
func printDump(ctx context.Context, traits dialects.Traits, snapshot *metacache.Snapshot) error {
	if err := verify(snapshot); err != nil {
		return err
	}
	partial, err := dump.Write(ctx, os.Stdout, traits.Name, snapshot)
	if err != nil {
		return err
	}
	databases := slices.DeleteFunc(slices.Clone(snapshot.Databases), func(d *metacache.Database) bool { return !snapshot.Prefetches(d) })
	unread := append(unreadParts(databases), hiddenIn(snapshot)...)
	for _, object := range partial {
		if object.Details.Blocked {
			unread = append(unread, blockedText(traits.Policy, &object))
		}
		if object.Details.IsWithheld() {
			unread = append(unread, partlyWithheld(traits.Policy, object.Object.Ref))
		}
	}
	if len(unread) == 0 {
		return nil
	}
	return partialError(unread)
}
