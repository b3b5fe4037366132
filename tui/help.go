package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/paint"
)

// help is the pager that lists the keys.
type help struct {
	pager
}

func (m *model) toggleHelp() tea.Cmd {
	if _, isOpen := m.overlay().(*help); isOpen {
		return m.dismiss()
	}
	m.push(&help{pager{title: paint.Strong.Text("Keys"), text: m.keys.helpLines}})
	return nil
}

// helpLines lists the topics, in two columns if there is room.
func (k keymap) helpLines(width int) []paint.Line {
	const columnWidth, leftTopics = 48, 2
	if width < 2*columnWidth {
		return listTopics(k.topics, width)
	}
	left, right := listTopics(k.topics[:leftTopics], columnWidth), listTopics(k.topics[leftTopics:], columnWidth)
	lines := make([]paint.Line, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i] = paint.Join(lines[i].Fit(width-columnWidth), line)
	}
	return lines
}

func listTopics(topics []topic, width int) []paint.Line {
	const keysWidth = 18
	var lines []paint.Line
	for _, topic := range topics {
		lines = append(lines, nil, paint.Strong.Text(topic.title))
		for _, action := range topic.actions {
			if len(action.keys) == 0 {
				continue
			}
			keys := paint.Accent.Text(strings.Join(action.keys, " "))
			room := max(min(keysWidth, width*2/5), keys.Width()+1)
			for _, line := range paint.Plain.Wrap(action.help, width-room) {
				lines, keys = append(lines, paint.Join(keys.Fit(room), line)), nil
			}
		}
	}
	return lines[1:]
}
