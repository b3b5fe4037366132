package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/paint"
)

// pager is an overlay of text to scroll through.
type pager struct {
	title, subtitle paint.Line
	// text lays the content out for a width.
	text func(width int) []paint.Line
	// sql, if set, is what the copy key copies.
	sql string
	at  textView
	// pending says that the content has not arrived, so text is not set.
	pending bool
}

// openPager opens a pager at once, and fills it when load has returned.
func (m *model) openPager(title string, load func() (pager, error)) tea.Cmd {
	pg := &pager{title: paint.Strong.Text(title), pending: true}
	m.push(pg)
	return inBackground(func() callback {
		loaded, err := load()
		if err != nil {
			loaded.text = func(width int) []paint.Line { return paint.Warning.Wrap(err.Error(), width) }
		}
		return func(*model) tea.Cmd {
			pg.subtitle, pg.text, pg.sql = loaded.subtitle, loaded.text, loaded.sql
			pg.pending = false
			return nil
		}
	})
}

func (pg *pager) isPending() bool {
	return pg.pending
}

func (pg *pager) lines(room image.Point) []paint.Line {
	if pg.isPending() {
		return []paint.Line{paint.Muted.Text("working…")}
	}
	return pg.text(room.X - 2*margin)
}

func (pg *pager) move(m *model, by int) {
	room := m.overlayRoom()
	pg.at.scroll(by, len(pg.lines(room)), room.Y)
}

func (pg *pager) step(m *model, by int) {
	room := m.overlayRoom()
	pg.at.pan(by, pg.lines(room), room.X)
}

func (pg *pager) open(m *model) tea.Cmd {
	return m.dismiss()
}

func (pg *pager) hints(m *model) []paint.Line {
	var hints []paint.Line
	if room := m.overlayRoom(); len(pg.lines(room)) > room.Y {
		hints = append(hints, m.keys.hint(downAction, "scroll"))
	}
	if pg.sql != "" {
		hints = append(hints, m.keys.hint(copyAction, "copy"))
	}
	return append(hints, m.keys.hint(cancelAction, "close"))
}

func (pg *pager) draw(_ *model, room image.Point) panel {
	lines, at := pg.lines(room), pg.at
	at.scroll(0, len(lines), room.Y)
	p := panel{inside: room, Box: paint.Box{
		Title: pg.title, Subtitle: pg.subtitle, Body: at.draw(lines, room.X, room.Y, paint.NoBackground),
		Scroll: paint.Scroll{Top: at.top, Shown: room.Y, Total: len(lines)},
	}}
	return p.shrink()
}
