package tui

import (
	"image"

	"schematree/explorer/search"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// searchHead is the lines above the hits: the query and a rule.
const searchHead = 2

// widestSearch leaves the panes in sight around the box.
const widestSearch = 84

// leastSearchHeight keeps the box from jumping with each letter as the last few hits go.
const leastSearchHeight = 12

func (b *searchBox) draw(m *model, room image.Point) panel {
	room.X = min(room.X, widestSearch)
	p := panel{inside: room, Box: paint.Box{Title: paint.Strong.Text(b.title), Footer: b.unindexed(m)}}
	b.query.addTo(&p, paint.Accent.Text("›"), true)
	p.Body = append(p.Body, paint.Rule.Repeat("─", room.X))
	switch hits := b.found.hits; {
	case b.awaitsIndex:
		p.say(paint.Muted, "indexing…")
	case b.found.err != nil:
		p.say(paint.Warning, b.found.err.Error())
	case len(hits) > 0:
		p.Aside = paint.Muted.Text(detail.Number(b.at.cursor+1) + " of " + detail.Number(b.found.total))
		at := b.at
		at.settle(len(hits), room.Y-searchHead)
		lines := b.drawHits(m, hits[at.top:min(at.top+room.Y-searchHead, len(hits))], room.X-2*margin)
		p.menu(at, len(hits), func(place int) paint.Line { return lines[place-at.top] })
	case b.found.query != "":
		p.say(paint.Muted, "nothing matches")
	case b.filter == "":
		p.Body = append(p.Body, paint.Indent(margin, searchExamples(room.X-2*margin))...)
	}
	p.inside.Y = clamp(len(p.Body), min(leastSearchHeight, room.Y), room.Y)
	return p
}

func searchExamples(width int) []paint.Line {
	example := func(query, finds string) []paint.Line {
		return []paint.Line{paint.Accent.Text(query), paint.Muted.Text(finds)}
	}
	return paint.Table([][]paint.Line{
		example("custid", "letters of any name or comment"),
		example("orders.id", "a table's column, or a schema's table"),
		example("kind:view", "objects of one kind"),
		example("type:json", "columns of one type"),
	}, width)
}

func (b *searchBox) unindexed(m *model) paint.Line {
	var notes []paint.Line
	for _, source := range b.sources {
		if index := m.sessions[source].finder.index; index != nil {
			ink := paint.Muted
			if index.Unindexed().Partial {
				ink = paint.Warning
			}
			notes = append(notes, ink.Text(index.Unindexed().String()))
		}
	}
	return paint.Between(dot(), notes...)
}

func (b *searchBox) drawHits(m *model, hits []hit, width int) []paint.Line {
	rows := make([][]paint.Line, len(hits))
	for i, h := range hits {
		var connection paint.Line
		if len(b.sources) > 1 {
			connection = paint.Accent.Text(m.sessions[h.source].name())
		}
		kind := paint.Muted.Text(h.Noun())
		if h.Column != "" && h.Type != "" {
			kind = paint.Type.Text(h.Type)
		}
		label := highlight(h.LabelUnder(m.sessions[h.source].traits.Policy), paint.Plain)
		rows[i] = []paint.Line{connection, label.Cut(width * 3 / 4), kind, highlight(h.Excerpt, paint.Muted)}
	}
	return paint.Table(rows, width)
}

func highlight(text search.Highlighted, ink paint.Ink) paint.Line {
	var line paint.Line
	for _, span := range text {
		if span.Matched {
			line = append(line, paint.Match.Text(span.Text)...)
		} else {
			line = append(line, ink.Text(span.Text)...)
		}
	}
	return line
}
