package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects"
	"schematree/tui/detail"
	"schematree/tui/paint"
)

// preview holds the rows of the object in the detail pane, until the cursor leaves it.
type preview struct {
	// stop is set while the read is under way.
	stop          context.CancelFunc
	header, lines []paint.Line
	err           error
}

func (p *preview) isRunning() bool {
	return p.stop != nil
}

func (p *preview) drop() {
	if p.stop != nil {
		p.stop()
	}
	*p = preview{}
}

func (m *model) startPreview() tea.Cmd {
	ref, isObject := m.selectedObject()
	if !isObject || !ref.Kind.IsRelation() {
		m.flash = paint.Muted.Text("only tables and views have rows")
		return nil
	}
	m.chooseTab(detail.Data)
	if m.view.page.Description == nil {
		return nil
	}
	connection, columns := m.session().connection, m.view.page.Description.Details.Columns
	ctx, stop := context.WithCancel(m.ctx)
	m.detail.preview.drop()
	m.detail.preview.stop = stop
	return inBackground(func() callback {
		rows, err := connection.Preview(ctx, ref, columns)
		header, lines := detail.Grid(columns, rows)
		return func(m *model) tea.Cmd {
			if ctx.Err() == nil {
				stop()
				m.detail.preview = preview{header: header, lines: lines, err: err}
			}
			return nil
		}
	})
}

func (p *preview) content(m *model) (pinned, lines []paint.Line) {
	width := m.view.sizes.detail.X - 2*margin
	switch {
	case p.isRunning():
		return nil, []paint.Line{paint.Muted.Text("reading…"), nil, m.keys.hint(cancelAction, "cancel")}
	case p.err != nil:
		return nil, paint.Bad.Wrap(p.err.Error(), width)
	case p.lines != nil:
		return p.header, p.lines
	default:
		lines = paint.Muted.Wrap("Rows are read only when you ask, and never stored.", width)
		return nil, append(lines, nil, m.keys.hint(previewAction, fmt.Sprintf("read the first %d", dialects.PreviewRows)))
	}
}
