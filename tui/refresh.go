package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/tui/paint"
)

// refreshRequest is a refresh that the user asked for.
type refreshRequest struct {
	revision uint64
	// scope is nil for the whole connection.
	scope *catalog.Scope
	// quiet is what to say if nothing has changed.
	quiet string
}

func (m *model) reread() tea.Cmd {
	scope := m.stage.row.Scope()
	return m.refresh("read again: no changes", &scope, func(c *explorer.Connection) { c.Reread(scope) })
}

func (m *model) check() tea.Cmd {
	return m.refresh("no changes", nil, (*explorer.Connection).Check)
}

func (m *model) rebuild() tea.Cmd {
	return m.refresh("rebuilt: no changes", nil, (*explorer.Connection).Rebuild)
}

func (m *model) refresh(quiet string, scope *catalog.Scope, start func(*explorer.Connection)) tea.Cmd {
	switch s := m.session(); {
	case s == nil:
	case s.state.Offline:
		m.flash = paint.Warning.Text("offline: start without --offline to read the database")
	default:
		s.asked = &refreshRequest{revision: s.connection.State().Revision, quiet: quiet, scope: scope}
		s.declinedPassword = false
		start(s.connection)
	}
	return nil
}

// answerRefresh tells the user how their refresh ended, where nothing else would.
func (m *model) answerRefresh(s *session) {
	asked, state := s.asked, s.state
	switch {
	case asked == nil || state.Revision <= asked.revision || s.isReading():
		return
	case state.Happened(explorer.SchemaChanged, asked.revision):
	case state.Happened(explorer.Refreshed, asked.revision):
		m.flash = paint.Good.Text("✓ " + asked.quiet)
	case asked.scope != nil && state.Failure(*asked.scope) != nil:
		m.flash = paint.Bad.Text("✗ " + display.Inline(state.Failure(*asked.scope).Error()))
	case state.Err == nil:
		return
	}
	s.asked = nil
}

// cancel undoes the nearest thing: an overlay, a read, the focus, or a notice.
func (m *model) cancel() tea.Cmd {
	switch {
	case m.overlay() != nil:
		return m.dismiss()
	case m.detail.preview.isRunning():
		m.detail.preview.drop()
		m.flash = paint.Muted.Text("preview cancelled")
	case slices.ContainsFunc(m.sessions, (*session).isReading):
		for _, s := range m.sessions {
			s.stopped, s.asked = s.isReading(), nil
			s.connection.Cancel()
		}
		m.flash = paint.Muted.Text("cancelled")
	case m.focus == theDetail || m.zoomed:
		m.focus, m.zoomed = theTree, false
	default:
		for _, s := range m.sessions {
			s.news, s.dismissedUnsaved = news{}, s.state.Unsaved != nil
		}
	}
	return nil
}
