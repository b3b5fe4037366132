package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/metacache"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// openJoin asks for the other table, and shows the shortest route to it as SQL.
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
				route, err := catalog.Route(ctx, from, to.Ref)
				if err != nil {
					return pager{}, err
				}
				text := func(width int) []paint.Line {
					lines := paint.Reflow(detail.SQL(catalog.Policy, route.SQL), width)
					for _, gap := range route.Gaps.Unread() {
						lines = append(append(lines, nil), paint.Warning.Wrap(gap.String(), width)...)
					}
					return lines
				}
				return pager{subtitle: paint.Muted.Text(display.Count(len(route.Joins), "join")), text: text, sql: route.SQL}, nil
			})
		},
	})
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
