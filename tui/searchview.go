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
	switch hits := b.result.hits; {
	case b.awaitsIndex:
		p.addText(paint.Muted, "indexing…")
	case b.result.err != nil:
		p.addText(paint.Warning, b.result.err.Error())
	case len(hits) > 0:
		p.Subtitle = paint.Muted.Text(detail.Number(b.at.cursor+1) + " of " + detail.Number(b.result.total))
		at := b.at
		at.keepCursorInView(len(hits), room.Y-searchHead)
		lines := b.drawHits(m, hits[at.top:min(at.top+room.Y-searchHead, len(hits))], room.X-2*margin)
		p.menu(at, len(hits), func(place int) paint.Line { return lines[place-at.top] })
	case b.result.query != "":
		p.addText(paint.Muted, "nothing matches")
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
	for _, connIndex := range b.connIndexes {
		if index := m.sessions[connIndex].searchIndex.index; index != nil {
			style := paint.Muted
			if index.Unindexed().Partial {
				style = paint.Warning
			}
			notes = append(notes, style.Text(index.Unindexed().String()))
		}
	}
	return paint.Between(dot(), notes...)
}

func (b *searchBox) drawHits(m *model, hits []hit, width int) []paint.Line {
	rows := make([][]paint.Line, len(hits))
	for i, h := range hits {
		var connection paint.Line
		if len(b.connIndexes) > 1 {
			connection = paint.Accent.Text(m.sessions[h.connIndex].name())
		}
		kind := paint.Muted.Text(h.Noun())
		if h.Column != "" && h.Type != "" {
			kind = paint.Type.Text(h.Type)
		}
		label := highlight(h.LabelUnder(m.sessions[h.connIndex].traits.Policy), paint.Plain)
		rows[i] = []paint.Line{connection, label.Cut(width * 3 / 4), kind, highlight(h.Excerpt, paint.Muted)}
	}
	return paint.Table(rows, width)
}

func highlight(text search.Highlighted, style paint.Style) paint.Line {
	var line paint.Line
	for _, span := range text {
		if span.Matched {
			line = append(line, paint.Match.Text(span.Text)...)
		} else {
			line = append(line, style.Text(span.Text)...)
		}
	}
	return line
}
