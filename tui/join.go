package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"schematree/explorer/display"
	"schematree/explorer/relations"
	"schematree/metacache"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// openJoin asks for the other table, and shows the shortest route to it as SQL.
func (m *model) openJoin() tea.Cmd {
	from, isObject := m.subject()
	if !isObject || !from.Kind.IsRelation() {
		m.flash = paint.Muted.Text("a join path starts at a table: move to one first")
		return nil
	}
	s := m.session()
	return m.pushSearch(&searchBox{
		title: "Join " + from.Name + " to", query: newField("a table"), sources: []int{m.stage.row.Source},
		filter: relationFilter(s.state.Snapshot),
		choose: func(m *model, to hit) tea.Cmd {
			ctx, snapshot, policy := m.ctx, s.state.Snapshot, s.traits.Policy
			return m.read("Join "+from.Name+" to "+to.Name, func() (reader, error) {
				route, err := relations.Path(ctx, snapshot, from, to.Ref)
				if err != nil {
					return reader{}, err
				}
				sql := route.SQL(policy)
				text := func(width int) []paint.Line { return paint.Reflow(detail.SQL(policy, sql), width) }
				return reader{aside: paint.Muted.Text(display.Count(len(route.Joins), "join")), text: text, sql: sql}, nil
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
