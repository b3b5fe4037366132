package tui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"schematree/explorer"
	"schematree/explorer/diff"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/metacache/disk"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// history lists a connection's stored versions, newest first.
type history struct {
	session  *session
	versions []disk.Version
	at       list
	pending  bool
}

func (m *model) openHistory() tea.Cmd {
	if m.session() == nil {
		return nil
	}
	h, connection := &history{session: m.session(), pending: true}, m.session().connection
	m.push(h)
	return inBackground(func() callback {
		versions := connection.History()
		slices.Reverse(versions)
		return func(*model) tea.Cmd {
			h.versions, h.pending = versions, false
			return nil
		}
	})
}

func (h *history) isPending() bool {
	return h.pending
}

func (h *history) move(m *model, by int) {
	h.at.cursor += by
	h.at.keepCursorInView(len(h.versions), m.overlayRoom().Y)
}

func (h *history) open(m *model) tea.Cmd {
	if len(h.versions) == 0 {
		return m.dismiss()
	}
	ctx, connection, versions := m.ctx, h.session.connection, h.versions[h.at.cursor:]
	return m.openPager(fmt.Sprintf("Version %d", versions[0].Number), func() (pager, error) {
		if len(versions) == 1 {
			return pager{}, errors.New("this is the oldest stored version, so there is none to compare it with")
		}
		return compare(ctx, connection, versions[1], versions[0])
	})
}

func compare(ctx context.Context, connection *explorer.Connection, older, newer disk.Version) (pager, error) {
	result, err := lookup.CompareVersions(ctx, connection, older, newer, nil)
	if err != nil {
		return pager{}, err
	}
	styles := map[diff.Sign]paint.Style{diff.Plus: paint.Good, diff.Minus: paint.Bad, diff.Tilde: paint.Key, diff.Question: paint.Warning, diff.Context: paint.Muted}
	var lines []paint.Line
	for _, line := range result.Lines() {
		lines = append(lines, styles[line.Sign].Text(line.String()))
	}
	if len(lines) == 0 {
		lines = append(lines, paint.Muted.Text("no differences"))
	}
	return pager{subtitle: paint.Muted.Text(result.Summary()), text: func(width int) []paint.Line { return paint.Reflow(lines, width) }}, nil
}

func (h *history) hints(m *model) []paint.Line {
	if len(h.versions) == 0 {
		return []paint.Line{m.keys.hint(cancelAction, "close")}
	}
	return []paint.Line{m.keys.hint(openAction, "show what changed"), m.keys.hint(cancelAction, "close")}
}

func (h *history) draw(_ *model, room image.Point) panel {
	const roomForDates = 64
	box := panel{inside: room, Box: paint.Box{Title: paint.Strong.Text("History of " + h.session.name())}}
	if len(h.versions) == 0 && !h.pending {
		box.addText(paint.Muted, "no version is stored yet")
		return box.shrink()
	}
	rows, now := make([][]paint.Line, len(h.versions)), time.Now()
	for i, version := range h.versions {
		var date paint.Line
		if room.X >= roomForDates {
			date = paint.Muted.Text(version.SeenAt.In(now.Location()).Format(detail.TimeLayout))
		}
		what := paint.Plain.Text(display.Changes(version.Changes))
		if what == nil {
			what = paint.Muted.Text(string(version.Reason))
		}
		rows[i] = []paint.Line{paint.Accent.Text(fmt.Sprint("@", version.Number)), date, paint.Muted.Text(display.Ago(version.SeenAt, now)), what}
	}
	lines := paint.Table(rows, room.X-2*margin)
	box.menu(h.at, len(lines), func(place int) paint.Line { return lines[place] })
	return box.shrink()
}
