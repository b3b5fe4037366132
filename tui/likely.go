package tui

import tea "charm.land/bubbletea/v2"

// findLikelyKeys does in the background the guessing that a view did not wait for, and then shows it.
func (m *model) findLikelyKeys() tea.Cmd {
	var commands []tea.Cmd
	for _, s := range m.sessions {
		if s.isFindingKeys {
			continue
		}
		find := s.connection.LikelyKeys().Deferred()
		if find == nil {
			continue
		}
		s.isFindingKeys = true
		commands = append(commands, inBackground(func() callback {
			find()
			return func(m *model) tea.Cmd {
				s.isFindingKeys = false
				m.view.invalidate(staleRows)
				return nil
			}
		}))
	}
	return tea.Batch(commands...)
}
