package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

func (m *model) copyName() tea.Cmd {
	if top := m.overlay(); top != nil {
		if pg, isPager := top.(*pager); isPager && pg.sql != "" {
			return m.copy(pg.sql, "the SQL")
		}
		return nil
	}
	if m.focus == inDetail && m.widget() != nil {
		return m.widget().copyName(m)
	}
	return m.copyQuoted(m.quotedName())
}

func (m *model) copyQuoted(name string) tea.Cmd {
	if name == "" {
		m.flash = paint.Muted.Text("no name to copy here")
		return nil
	}
	return m.copy(name, name)
}

// quotedName is the SQL for what the cursor is on, or empty.
func (m *model) quotedName() string {
	if m.session() == nil {
		return ""
	}
	switch row, node, policy := m.view.row, m.view.page.Node, m.session().traits.Policy; {
	case row.Path != "" && m.focus == inTree:
		names := catalog.SplitPath(row.Path)
		for i, name := range names {
			names[i] = policy.Quote(name)
		}
		return strings.Join(names, ".")
	case m.selectedColumn() != "":
		return policy.Quote(m.selectedColumn())
	case row.Link != nil:
		return policy.Qualify(row.Link.Target)
	case node.Level == tree.AtObject:
		return policy.QualifyRef(node.Ref)
	case node.Level == tree.AtSchema && m.session().treeConnection().HasSchemas():
		return policy.QuoteSchema(node.Ref.Schema)
	case node.Level == tree.AtDatabase:
		return policy.Quote(node.Ref.Database)
	default:
		return ""
	}
}

func (m *model) copyDDL() tea.Cmd {
	if m.widget() == &m.walk && m.walk.current() != nil {
		return m.walk.copySelect(m)
	}
	page := m.view.page
	if page.Description == nil {
		m.flash = paint.Muted.Text("no DDL to copy here")
		return nil
	}
	ddl := m.session().connection.Dialect().DDL(*page.Description)
	command := m.copy(ddl, "the DDL of "+display.Name(page.Node.Ref)+", "+display.Count(strings.Count(strings.TrimSpace(ddl), "\n")+1, "line"))
	m.flash = paint.Between(dot(), m.flash, paint.Warning.Text(page.Caveat))
	return command
}

// copy sets the clipboard through the terminal, so it works over SSH.
func (m *model) copy(text, what string) tea.Cmd {
	m.flash = paint.Words(paint.Good.Text("✓ copied"), paint.Plain.Text(what))
	return tea.SetClipboard(text)
}
