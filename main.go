// Schematree is a terminal explorer for database schemas.
package main

import (
	"context"
	"errors"
	"os"

	"schematree/config"
	"schematree/dialects"
	"schematree/dialects/duckdb"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer"
	"schematree/explorer/cli"
	"schematree/explorer/lsp"
	"schematree/explorer/workspace"
)

// version is set with -ldflags "-X main.version=...".
var version string

func main() {
	os.Exit(cli.Program{
		Version: version,
		Dialects: []dialects.Dialect{
			postgres.Dialect{},
			sqlite.Dialect{},
			duckdb.Dialect{},
		},
		Demo:    sqlite.Demo,
		Explore: explore,
		Serve:   serve,
	}.Main())
}

func explore(context.Context, *workspace.Workspace, []*explorer.Connection, *config.Config) error {
	return errors.New("this build has no explorer")
}

func serve(ctx context.Context, ws *workspace.Workspace, target, version string) error {
	return lsp.Serve(ctx, lsp.Options{In: os.Stdin, Out: os.Stdout, Workspace: ws, Target: target, Version: version})
}
