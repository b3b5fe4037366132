package cli

import (
	"github.com/spf13/cobra"

	"schematree/dialects/catalog"
)

// omitFlags are pg_dump's flags for leaving things out.
type omitFlags struct {
	owners, privileges bool
}

func (f *omitFlags) addTo(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&f.owners, "no-owner", false, "leave out who owns each object")
	cmd.Flags().BoolVar(&f.privileges, "no-privileges", false, "leave out grants and default privileges")
	return cmd
}

func (f *omitFlags) aspects() (omit catalog.Omissions) {
	if f.owners {
		omit = append(omit, catalog.AspectOwners)
	}
	if f.privileges {
		omit = append(omit, catalog.AspectGrants)
	}
	return omit
}
