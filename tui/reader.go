package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/paint"
)

// reader is an overlay of text to scroll through.
type reader struct {
	title, aside paint.Line
	// text lays the content out for a width. It is nil until the content has arrived.
	text func(width int) []paint.Line
	// sql, if set, is what the copy key copies.
	sql string
	at  sheet
}

// read opens a reader at once, and fills it when load has returned.
func (m *model) read(title string, load func() (reader, error)) tea.Cmd {
	r := &reader{title: paint.Strong.Text(title)}
	m.push(r)
	return inBackground(func() reply {
		loaded, err := load()
		if err != nil {
			loaded.text = func(width int) []paint.Line { return paint.Warning.Wrap(err.Error(), width) }
		}
		return func(*model) tea.Cmd {
			r.aside, r.text, r.sql = loaded.aside, loaded.text, loaded.sql
			return nil
		}
	})
}

func (r *reader) isPending() bool {
	return r.text == nil
}

func (r *reader) lines(room image.Point) []paint.Line {
	if r.isPending() {
		return []paint.Line{paint.Muted.Text("working…")}
	}
	return r.text(room.X - 2*margin)
}

func (r *reader) move(m *model, by int) {
	room := m.overlayRoom()
	r.at.scroll(by, len(r.lines(room)), room.Y)
}

func (r *reader) step(m *model, by int) {
	room := m.overlayRoom()
	r.at.pan(by, r.lines(room), room.X)
}

func (r *reader) open(m *model) tea.Cmd {
	return m.dismiss()
}

func (r *reader) hints(m *model) []paint.Line {
	var hints []paint.Line
	if room := m.overlayRoom(); len(r.lines(room)) > room.Y {
		hints = append(hints, m.keys.hint(downAction, "scroll"))
	}
	if r.sql != "" {
		hints = append(hints, m.keys.hint(copyAction, "copy"))
	}
	return append(hints, m.keys.hint(cancelAction, "close"))
}

func (r *reader) draw(_ *model, room image.Point) panel {
	lines, at := r.lines(room), r.at
	at.scroll(0, len(lines), room.Y)
	p := panel{inside: room, Box: paint.Box{
		Title: r.title, Aside: r.aside, Body: at.draw(lines, room.X, room.Y, paint.Clear),
		Scroll: paint.Scroll{Top: at.top, Shown: room.Y, Total: len(lines)},
	}}
	return p.shrink()
}
