// Schematree is a terminal explorer for database schemas.
package main

import (
	"context"
	"errors"
	"os"

	"schematree/config"
	"schematree/dialects"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer"
	"schematree/explorer/cli"
	"schematree/explorer/lsp"
	"schematree/explorer/workspace"
	"schematree/tui"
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
			mysql.Dialect{},
		},
		Demo:    sqlite.Demo,
		Explore: explore,
		Actions: tui.ActionNames(),
		Serve:   serve,
	}.Main())
}

func explore(ctx context.Context, ws *workspace.Workspace, conns []*explorer.Connection, cfg *config.Config) error {
	return tui.Run(ctx, tui.Options{Workspace: ws, Connections: conns, Config: cfg})
}

func serve(ctx context.Context, ws *workspace.Workspace, target, version string) error {
	err := lsp.Serve(ctx, lsp.Options{In: os.Stdin, Out: os.Stdout, Workspace: ws, Target: target, Version: version})
	if errors.Is(err, lsp.ErrNoShutdown) {
		return cli.ErrNegative
	}
	return err
}
