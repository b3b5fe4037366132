package tui

import (
	"image"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"schematree/tui/paint"
)

// longestInput is far above any name, URL or password.
const longestInput = 4096

// field is one line of text being typed. Bubbles edits it, and paint draws it.
type field struct {
	input       textinput.Model
	placeholder string
	// mask, if set, hides what must not reach the screen, letter for letter.
	mask func(string) string
}

func newField(placeholder string) field {
	input := textinput.New()
	input.CharLimit = longestInput
	input.KeyMap.Paste.SetEnabled(false) // It would run a clipboard program; the terminal pastes by itself.
	input.SetVirtualCursor(false)
	input.Focus()
	return field{input: input, placeholder: placeholder}
}

func (f *field) text() string {
	return f.input.Value()
}

func (f *field) set(text string) {
	f.input.SetValue(text)
	f.input.CursorEnd()
}

// edit reports whether the text has changed.
func (f *field) edit(msg tea.Msg) bool {
	before := f.text()
	if paste, isPaste := msg.(tea.PasteMsg); isPaste {
		msg = tea.PasteMsg{Content: strings.TrimRight(paste.Content, "\r\n")}
	}
	f.input, _ = f.input.Update(msg)
	return f.text() != before
}

func hideAll(text string) string {
	return strings.Repeat("•", len([]rune(text)))
}

// addTo draws the field after its prompt, scrolled so that the caret shows.
func (f *field) addTo(p *panel, prompt paint.Line, hasCaret bool) {
	text := f.text()
	if f.mask != nil {
		text = f.mask(text)
	}
	line := paint.Plain.Text(text)
	if text == "" {
		line = paint.Muted.Text(f.placeholder)
	}
	prompt = paint.Join(paint.Space(margin), prompt, paint.Space(1))
	room := p.inside.X - prompt.Width() - margin
	caret := paint.Plain.Text(string([]rune(text)[:f.input.Position()])).Width()
	hidden := max(caret-room+1, 0)
	if hasCaret {
		p.caret = new(image.Pt(prompt.Width()+caret-hidden, len(p.Body)))
	}
	p.Body = append(p.Body, paint.Join(prompt, line.Slice(hidden, line.Width()).Cut(room)))
}
