package tui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/tree"
	"schematree/explorer/workspace"
	"schematree/tui/paint"
)

// picker lists the profiles and the cached connections. Its last entry adds a profile.
type picker struct {
	choices []workspace.Choice
	at      list
	pending bool
	err     error
}

func (m *model) openPicker() tea.Cmd {
	p, space := &picker{pending: true}, m.workspace
	m.push(p)
	return inBackground(func() reply {
		choices := space.Choices()
		return func(*model) tea.Cmd {
			p.choices, p.pending = choices, false
			return nil
		}
	})
}

func (p *picker) isPending() bool {
	return p.pending
}

// dismissed leaves the explorer if there is nothing behind the picker.
func (p *picker) dismissed(m *model) tea.Cmd {
	if len(m.sessions) == 0 {
		return tea.Quit
	}
	return nil
}

func (p *picker) move(m *model, by int) {
	p.at.cursor, p.err = p.at.cursor+by, nil
	p.at.settle(len(p.choices)+1, m.overlayRoom().Y)
}

func (p *picker) open(m *model) tea.Cmd {
	if p.at.cursor == len(p.choices) {
		m.push(newProfileForm(p))
		return nil
	}
	return p.connect(m, p.choices[p.at.cursor])
}

// sourceOf finds the session that a choice is already open in, or returns -1.
func (m *model) sourceOf(choice workspace.Choice) int {
	return slices.IndexFunc(m.sessions, func(s *session) bool { return s.connection.Source().Identity().ID() == choice.ID })
}

func (p *picker) connect(m *model, choice workspace.Choice) tea.Cmd {
	if source := m.sourceOf(choice); source >= 0 {
		m.remove(p)
		m.jump(tree.NodeOf(source, catalog.Scope{}))
		return nil
	}
	p.pending = true
	space := m.workspace
	return inBackground(func() reply {
		connection, err := space.OpenChoice(choice)
		if err != nil {
			return func(*model) tea.Cmd {
				p.pending, p.err = false, err
				return nil
			}
		}
		s, saved := newSession(connection), decodePlace(connection.SavedView())
		s.picked = true
		return func(m *model) tea.Cmd {
			m.remove(p)
			return m.between(func(m *model) tea.Cmd { return m.welcome(s, saved) })
		}
	})
}

// welcome adds a picked connection, and folds the others to make room for it.
func (m *model) welcome(s *session, saved place) tea.Cmd {
	source := len(m.sessions)
	for other := range source {
		m.tree.folds = m.tree.folds.With(false, tree.NodeOf(other, catalog.Scope{}))
	}
	if m.adopt(s, saved); source > 0 {
		m.focus = theTree
		m.jump(tree.NodeOf(source, catalog.Scope{}))
	}
	m.stage.outdate(theRows)
	s.connection.Start()
	return s.watch(m.ctx)
}

func (p *picker) hints(m *model) []paint.Line {
	leave := "close"
	if len(m.sessions) == 0 {
		leave = "quit"
	}
	return []paint.Line{m.keys.hint(openAction, "open"), m.keys.hint(cancelAction, leave)}
}

func (p *picker) draw(m *model, room image.Point) panel {
	box := panel{inside: room, Box: paint.Box{Title: paint.Strong.Text("Connections")}}
	if p.err != nil {
		box.say(paint.Bad, p.err.Error())
		box.Body = box.Body[:min(len(box.Body), room.Y-1)]
	} else if len(p.choices) == 0 && !p.pending && len(m.sessions) == 0 && room.Y > 4 {
		box.say(paint.Muted, "Nothing here yet. To look around first, run: schematree demo")
	}
	rows, now := make([][]paint.Line, len(p.choices)), time.Now()
	for i, choice := range p.choices {
		rows[i] = drawChoice(choice, m.sourceOf(choice) >= 0, now)
	}
	lines := append(paint.Table(rows, room.X-2*margin), paint.Accent.Text("+  Add a profile"))
	box.menu(p.at, len(lines), func(place int) paint.Line { return lines[place] })
	return box.shrink()
}

func drawChoice(choice workspace.Choice, isOpen bool, now time.Time) []paint.Line {
	glyph, name, age := paint.Rule.Text("○"), paint.Plain.Text(choice.Name), paint.Muted.Text("not cached")
	if isOpen {
		glyph = paint.Good.Text("●")
	}
	if choice.IsProfile {
		name = name.In(paint.Strong)
	}
	if !choice.CheckedAt.IsZero() {
		age = paint.Plain.Text(display.Ago(choice.CheckedAt, now))
	}
	return []paint.Line{glyph, name, age, paint.Words(paint.Type.Text(choice.Engine), paint.Muted.Text(choice.Where))}
}
