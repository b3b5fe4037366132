package cli

import (
	"slices"
	"strings"

	"schematree/explorer/lookup"

	"github.com/spf13/cobra"
)

// mostCompletions is more than a shell can usefully list.
const mostCompletions = 500

// complete offers what a command's usage line names as its next argument. It reads only the config and the cache.
func (a *app) complete(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var wanted string
	if names := argumentNames(cmd); len(args) < len(names) || isVariadic(cmd) {
		wanted = strings.Trim(names[min(len(args), len(names)-1)], "[].")
	}
	a.offline, a.logPath = true, ""
	if a.prepare() != nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	switch wanted {
	case "TARGET", "A", "B":
		targets := a.config.ProfileNames()
		if cmd.HasParent() && !slices.Contains(targets, demoName) {
			targets = append(targets, demoName)
		}
		return slices.DeleteFunc(targets, func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
	case "NAME", "FROM", "TO":
		return a.cachedNames(args[0], typed), cobra.ShellCompDirectiveNoFileComp
	default:
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) cachedNames(target, typed string) []string {
	conn, err := a.open(target)
	if err != nil {
		return nil
	}
	return lookup.CatalogOf(conn, conn.State().Snapshot).NamesBeginning(typed, mostCompletions)
}
