package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/explorer/search"
	"schematree/metacache"
)

var filterNames = strings.NewReplacer("kind:", "", "type:", "", "schema:", "")

func (a *app) searchCommand() *cobra.Command {
	limit := count(50)
	cmd := &cobra.Command{
		Use:   "search TARGET QUERY...",
		Short: "Find objects, columns and comments",
		Long: `Find objects, columns and comments, with exact and prefix matches first.

QUERY is part of a name, schema.table or table.column, and any of the filters
kind:view, kind:column, type:jsonb and schema:sales.`,
		Example: `  schematree search demo customer_id
  schematree search demo kind:view`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, words []string) error {
			ctx := cmd.Context()
			request := lookUpAmong(conn, func(*metacache.Database) bool { return true })
			return respond(ctx, conn, request, func(p *page, snapshot *metacache.Snapshot) error {
				index, err := search.Build(ctx, snapshot, nil)
				if err != nil {
					return err
				}
				query := strings.Join(words, " ")
				results, err := index.Search(ctx, query, int(limit))
				// The error quotes what follows "kind:", whose own colon is no secret's.
				if err != nil && dialects.MayHoldSecret(filterNames.Replace(query)) {
					return usageError(cmd, "cannot read the query %s", quote(query))
				} else if err != nil {
					return err
				}
				p.drawsOn, p.unread = snapshot.Databases, unreadObjects(snapshot.Prefetched())
				p.notices = append(withheldObjects(snapshot, snapshot.Databases, true), withheldIn(snapshot.Databases, catalog.AspectComments)...)
				return a.printMatches(p, conn.Dialect().Traits().Policy, results, index.Unindexed())
			})
		}),
	}
	cmd.Flags().Var(&limit, "limit", "the most matches to print, or 0 for all")
	return cmd
}

func (a *app) printMatches(p *page, policy catalog.Policy, results search.Results, unindexed search.Unindexed) error {
	if a.json {
		results.Matches = orEmpty(results.Matches)
		if err := p.json(results); err != nil {
			return err
		}
	} else {
		rows := make([][]string, len(results.Matches))
		for i, match := range results.Matches {
			rows[i] = []string{p.highlighted(match.LabelUnder(policy)), p.styled(faint, match.Noun()), display.Line(match.Type), p.highlighted(match.Excerpt)}
		}
		p.table("", rows)
	}
	if rest := results.Total - len(results.Matches); rest > 0 {
		p.notices = append(p.notices, display.Count(rest, "further result")+" not shown; --limit 0 prints all")
	}
	if results.Total > 0 {
		return nil
	}
	p.notices = append(p.notices, "nothing matches")
	if others := unindexed.String(); others != "" && len(p.unread) == 0 {
		p.notices = append(p.notices, others+"; --all-databases searches them too")
	}
	return ErrNegative
}

func (p *page) highlighted(text search.Highlighted) string {
	var line strings.Builder
	for _, span := range text {
		if span.Matched {
			span.Text = p.styled(bold, span.Text)
		}
		line.WriteString(span.Text)
	}
	return line.String()
}
