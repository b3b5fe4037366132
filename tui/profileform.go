package tui

import (
	"image"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/paint"
)

// profileForm adds a profile to the config, and opens it.
type profileForm struct {
	picker       *picker
	name, target field
	onTarget     bool
	pending      bool
	err          error
}

func newProfileForm(p *picker) *profileForm {
	form := &profileForm{picker: p, name: newField("prod"), target: newField("a URL, or the path of a file")}
	form.target.mask = hideSecrets
	return form
}

// secrets finds what may be a password, also in a target that is half typed.
// Until an @ shows otherwise, digits after the colon are taken for a port.
const secrets = `://[^:/@]*:(.*)@|://[^:/@\[]*:(\d*[^\d/?,].*)|(?i:password|pwd)\s*=\s*('(?:\\.|[^'])*'?|\S*)`

func hideSecrets(target string) string {
	for _, match := range slices.Backward(regexp.MustCompile(secrets).FindAllStringSubmatchIndex(target, -1)) {
		for group := range slices.Chunk(match[2:], 2) {
			if from, to := group[0], group[1]; from >= 0 {
				target = target[:from] + hideAll(target[from:to]) + target[to:]
			}
		}
	}
	return target
}

func (f *profileForm) isPending() bool {
	return f.pending
}

func (f *profileForm) edit(_ *model, msg tea.Msg) tea.Cmd {
	f.err = nil
	if f.onTarget {
		f.target.edit(msg)
	} else {
		f.name.edit(msg)
	}
	return nil
}

func (f *profileForm) tab() {
	f.onTarget = !f.onTarget
}

func (f *profileForm) move(_ *model, by int) {
	f.onTarget = by > 0
}

func (f *profileForm) open(m *model) tea.Cmd {
	space, name, target := m.workspace, strings.TrimSpace(f.name.text()), strings.TrimSpace(f.target.text())
	if name == "" || target == "" {
		f.onTarget = name != ""
		return nil
	}
	f.pending = true
	return inBackground(func() callback {
		choice, err := space.AddProfile(name, target)
		return func(m *model) tea.Cmd {
			f.pending, f.err = false, err
			if err != nil {
				return nil
			}
			m.remove(f)
			return m.queueStep(func(m *model) tea.Cmd { return f.picker.connect(m, choice) })
		}
	})
}

func (f *profileForm) hints(m *model) []paint.Line {
	return []paint.Line{m.keys.hint(openAction, "save and open"), m.keys.hint(paneAction, "next field"), m.keys.hint(cancelAction, "back")}
}

func (f *profileForm) draw(_ *model, room image.Point) panel {
	box := panel{inside: image.Pt(min(room.X, widestForm), room.Y), Box: paint.Box{
		Title: paint.Strong.Text("Add a profile"), Footer: paint.Muted.Text("no password is stored"),
	}}
	f.name.addTo(&box, paint.Accent.Text("Name  "), !f.onTarget)
	f.target.addTo(&box, paint.Accent.Text("Target"), f.onTarget)
	if f.err != nil {
		box.addText(paint.Bad, f.err.Error())
	}
	return box.shrink()
}
