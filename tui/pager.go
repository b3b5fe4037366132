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
	// choices, if there are several, are contents that a move by one line switches between.
	choices []pager
	chosen  int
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
			pg.show(loaded)
			pg.choices, pg.pending = loaded.choices, false
			return nil
		}
	})
}

func (pg *pager) show(content pager) {
	pg.subtitle, pg.text, pg.sql, pg.at = content.subtitle, content.text, content.sql, textView{}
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
	if len(pg.choices) > 1 && (by == 1 || by == -1) {
		pg.chosen = clamp(pg.chosen+by, 0, len(pg.choices)-1)
		pg.show(pg.choices[pg.chosen])
		return
	}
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
	scroll := downAction
	if len(pg.choices) > 1 {
		hints, scroll = append(hints, m.keys.hint(downAction, "next")), "page_down"
	}
	if room := m.overlayRoom(); len(pg.lines(room)) > room.Y {
		hints = append(hints, m.keys.hint(scroll, "scroll"))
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
