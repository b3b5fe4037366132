package tui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects"
	"schematree/tui/paint"
)

// widestForm is enough for a label and a URL.
const widestForm = 64

// passwordPrompt asks for the password of a refused login. It is kept in memory only.
type passwordPrompt struct {
	session  *session
	password field
}

func needsPassword(err error) bool {
	return dialects.ClassOf(err) == dialects.BadPassword
}

// isAskedFor reports whether an overlay is the prompt for the session's password.
func (s *session) isAskedFor(o overlay) bool {
	prompt, isPrompt := o.(*passwordPrompt)
	return isPrompt && prompt.session == s
}

func (m *model) askForPassword(s *session) {
	if slices.ContainsFunc(m.overlays, s.isAskedFor) || s.declinedPassword || !needsPassword(s.state.Err) {
		return
	}
	prompt := &passwordPrompt{session: s, password: newField("")}
	prompt.password.mask = hideAll
	// The prompt goes below any open overlay. On top, it would take the rest of a
	// search that is being typed, and Enter would send that as the password.
	m.overlays = slices.Insert(m.overlays, 0, overlay(prompt))
}

func (p *passwordPrompt) edit(_ *model, msg tea.Msg) tea.Cmd {
	p.password.edit(msg)
	return nil
}

func (*passwordPrompt) move(*model, int) {}

func (p *passwordPrompt) open(m *model) tea.Cmd {
	if password := p.password.text(); password != "" {
		m.remove(p)
		p.session.connection.SetPassword(password)
		p.session.connection.Check()
	}
	return nil
}

func (p *passwordPrompt) dismissed(m *model) tea.Cmd {
	p.session.declinedPassword = true
	m.failure = m.fatalError()
	if m.failure != nil {
		return tea.Quit
	}
	return nil
}

func (p *passwordPrompt) hints(m *model) []paint.Line {
	return []paint.Line{m.keys.hint(openAction, "log in"), m.keys.hint(cancelAction, "not now")}
}

func (p *passwordPrompt) draw(_ *model, room image.Point) panel {
	box := panel{inside: image.Pt(min(room.X, widestForm), room.Y), Box: paint.Box{
		Title: paint.Strong.Text("Password for " + p.session.name()), Footer: paint.Muted.Text("never stored"),
	}}
	box.Body = []paint.Line{paint.Join(paint.Space(margin), paint.Muted.Text(p.session.where))}
	p.password.addTo(&box, paint.Accent.Text("›"), true)
	return box.shrink()
}
