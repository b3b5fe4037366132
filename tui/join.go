package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/explorer/relations"
	"schematree/metacache"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// openJoin asks for the other table, and shows the best routes to it as SQL.
func (m *model) openJoin() tea.Cmd {
	from, isObject := m.selectedObject()
	if !isObject || !from.Kind.IsRelation() {
		m.flash = paint.Muted.Text("a join path starts at a table: move to one first")
		return nil
	}
	s := m.session()
	return m.pushSearch(&searchBox{
		title: "Join " + from.Name + " to", query: newField("a table"), connIndexes: []int{m.view.row.ConnIndex},
		filter: relationFilter(s.state.Snapshot),
		choose: func(m *model, to hit) tea.Cmd {
			ctx, catalog := m.ctx, lookup.CatalogOf(s.connection, s.state.Snapshot)
			return m.openPager("Join "+from.Name+" to "+to.Name, func() (pager, error) {
				routes, gaps, err := catalog.Routes(ctx, relations.Request{From: from, To: to.Ref, All: true})
				if err != nil {
					return pager{}, err
				}
				pages := make([]pager, len(routes))
				for i := range routes {
					pages[i] = routePage(catalog.Policy, routes, i, gaps)
				}
				first := pages[0]
				first.choices = pages
				return first, nil
			})
		},
	})
}

// routePage shows one route's SQL, below the list of all if there are several.
func routePage(policy catalog.Policy, routes []lookup.Route, chosen int, gaps lookup.Gaps) pager {
	route := routes[chosen]
	text := func(width int) (lines []paint.Line) {
		if len(routes) > 1 {
			for i, other := range routes {
				line := paint.Muted.Text("  " + other.Outline)
				if i == chosen {
					line = paint.Words(paint.Accent.Text("▸"), paint.Strong.Text(other.Outline))
				}
				lines = append(lines, paint.Spread(line, paint.Warning.Text(other.Caveats()), width))
			}
			lines = append(lines, nil)
		}
		lines = append(lines, paint.Reflow(detail.SQL(policy, route.SQL), width)...)
		for _, gap := range gaps {
			lines = append(append(lines, nil), paint.Warning.Wrap(gap.String(), width)...)
		}
		return lines
	}
	return pager{subtitle: paint.Muted.Text(display.Count(len(route.Joins), "join")), text: text, sql: route.SQL}
}

// relationFilter is the start of a query that finds only tables and views.
func relationFilter(snapshot *metacache.Snapshot) string {
	var names []string
	for _, db := range snapshot.Databases {
		for i := range db.Schemas {
			for _, group := range db.Schemas[i].Groups {
				if name := string(group.Kind); group.Kind.IsRelation() && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return "kind:" + strings.Join(names, ",") + " "
}
