package tui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/tui/detail"
	"schematree/tui/paint"
)

// detailPane is where the user is in the scene's page.
type detailPane struct {
	// tab is the one last chosen. A page that lacks it shows its first.
	tab     detail.Tab
	at      sheet
	preview preview
}

// tabGap is the cells between two tabs.
const tabGap = 2

func (d *detailPane) arrive(before, next scene) {
	isNew := before.page == nil || before.page.Node != next.page.Node
	if isNew {
		d.at = sheet{}
		d.preview.drop()
	} else if before.page.Tab != next.page.Tab {
		d.at = sheet{}
	}
	if line, isShown := next.page.LineOf(next.row.Column); isShown && (isNew || before.row.Node != next.row.Node || before.page.Tab != next.page.Tab) {
		d.at.cursor = line
		d.at.settle(len(next.page.Lines), bodyHeight(next.page, next.sizes.detail))
	}
}

// content is the page's lines, of which the first few may be pinned above the rest.
func (d *detailPane) content(m *model) (pinned, lines []paint.Line) {
	if page := m.stage.page; page.Tab != detail.Data || page.Description == nil {
		return nil, page.Lines
	}
	return d.preview.content(m)
}

// tabLines is the height of the tabs, which have a gap below them if there is room.
func tabLines(page *detail.Page, inside image.Point) int {
	const roomy = 10
	switch {
	case len(page.Tabs) == 0:
		return 0
	case inside.Y < roomy:
		return 1
	default:
		return 2
	}
}

func bodyHeight(page *detail.Page, inside image.Point) int {
	return max(inside.Y-tabLines(page, inside), 1)
}

// extent is how many lines scroll, and how many of them show at once.
func (d *detailPane) extent(m *model) (length, height int) {
	pinned, lines := d.content(m)
	return len(lines), max(bodyHeight(m.stage.page, m.stage.sizes.detail)-len(pinned), 1)
}

// move has a cursor where there is something to open, and scrolls elsewhere.
func (d *detailPane) move(m *model, by int) {
	if len(m.stage.page.Links) == 0 {
		d.scroll(m, by)
		return
	}
	d.at.cursor += by
	d.at.settle(d.extent(m))
}

func (d *detailPane) scroll(m *model, by int) {
	length, height := d.extent(m)
	d.at.scroll(by, length, height)
}

func (d *detailPane) step(m *model, by int) {
	pinned, lines := d.content(m)
	d.at.pan(by, slices.Concat(pinned, lines), m.stage.sizes.detail.X)
}

func (d *detailPane) open(m *model) tea.Cmd {
	if m.stage.page.Tab == detail.Data {
		return m.startPreview()
	}
	if destination, leadsOn := m.stage.page.Links[d.at.cursor]; leadsOn {
		m.jump(destination)
	}
	return nil
}

func turnTab(by int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if tabs := m.stage.page.Tabs; len(tabs) > 0 {
			m.chooseTab(tabs[(slices.Index(tabs, m.stage.page.Tab)+by+len(tabs))%len(tabs)])
		}
		return nil
	}
}

func showTab(tab detail.Tab) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.chooseTab(tab)
		return nil
	}
}

// chooseTab also brings the pane to the front, if only one fits.
func (m *model) chooseTab(tab detail.Tab) {
	if m.detail.tab = tab; !m.layout().isSplit() {
		m.focus = theDetail
	}
	m.stage.outdate(theWindow)
}

// tabAt finds the tab under a cell of the tab line.
func tabAt(tabs []detail.Tab, x, width int) (detail.Tab, bool) {
	end := margin
	for _, tab := range tabs {
		if end += len(tab) + gapFor(tabs, width); x < end {
			return tab, true
		}
	}
	return "", false
}

func gapFor(tabs []detail.Tab, width int) int {
	needed := 2*margin - tabGap
	for _, tab := range tabs {
		needed += len(tab) + tabGap
	}
	if needed > width {
		return 1
	}
	return tabGap
}

func drawTabs(page *detail.Page, width int) paint.Line {
	labels := make([]paint.Line, len(page.Tabs))
	for i, tab := range page.Tabs {
		if labels[i] = paint.Muted.Text(string(tab)); tab == page.Tab {
			labels[i] = labels[i].In(paint.Active)
		}
	}
	return paint.Join(paint.Space(margin), paint.Between(paint.Space(gapFor(page.Tabs, width)), labels...))
}

func (d *detailPane) draw(m *model, size image.Point) []paint.Line {
	page, inside := m.stage.page, size.Sub(border)
	box := paint.Box{Title: page.Title, Aside: page.Aside, Focused: m.hasFocus(theDetail)}
	box.Body = []paint.Line{drawTabs(page, inside.X), nil}[:tabLines(page, inside)]

	ground := paint.Clear
	if _, isShown := page.LineOf(m.stage.row.Column); isShown && !box.Focused {
		ground = paint.Trace
	} else if box.Focused && len(page.Links) > 0 {
		ground = paint.Cursor
	}
	pinned, lines := d.content(m)
	length, height := d.extent(m)
	at := d.at
	at.isGrid = len(pinned) > 0
	at.scroll(0, length, height)
	box.Body = slices.Concat(box.Body, sheet{left: at.left}.draw(pinned, inside.X, len(pinned), paint.Clear), at.draw(lines, inside.X, height, ground))
	box.Scroll = paint.Scroll{Top: at.top, Shown: height, Total: length}
	return box.Draw(size)
}
