// Package detail writes the pages of the detail pane.
package detail

import (
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
	"schematree/explorer/tree"
	"schematree/metacache"
	"schematree/tui/paint"
)

// Tab is one of the pages of an object.
type Tab string

// The tabs.
const (
	Columns   Tab = "Columns"
	Indexes   Tab = "Indexes"
	Relations Tab = "Relations"
	DDL       Tab = "DDL"
	// Data is left blank, for the caller to fill with a Grid.
	Data Tab = "Data"
	// About stands in for Columns where the object has no rows.
	About Tab = "About"
)

// Subject is all that a page depends on.
type Subject struct {
	Connection *explorer.Connection
	State      *explorer.State
	Stopped    bool
	// Node is no deeper than an object.
	Node  tree.Node
	Tab   Tab
	Width int
}

// Page is what the pane shows of one node. It never changes.
type Page struct {
	Node         tree.Node
	Title, Aside paint.Line
	// Tab is the one of Tabs that Lines belong to. Only objects have tabs.
	Tabs  []Tab
	Tab   Tab
	Lines []paint.Line
	// Links holds where some of the lines lead, by their places.
	Links map[int]tree.Node
	// Description is set for an object whose details are loaded.
	Description *catalog.Description
	// Doubt says why the description may be less than the whole truth.
	Doubt string
	// Wants says that the node is not loaded, and could be.
	Wants bool

	subject Subject
	// columnLines holds the place in Lines of each column.
	columnLines map[string]int
}

// Turn returns the page of a subject, which is p if that is still it. p may be
// nil. Turn may decode pages of the cache, and never touches a database.
func (p *Page) Turn(subject Subject, now time.Time) *Page {
	if p != nil && p.subject == subject {
		return p
	}
	w := &writer{
		Page:     &Page{Node: subject.Node, subject: subject, Links: map[int]tree.Node{}, columnLines: map[string]int{}},
		source:   tree.Connection{Traits: subject.Connection.Dialect().Traits(), State: subject.State, Stopped: subject.Stopped},
		snapshot: subject.State.Snapshot, width: subject.Width, now: now,
	}
	w.catalog = lookup.Catalog{Snapshot: w.snapshot, Policy: w.source.Traits.Policy, Now: now}
	if subject.Node.Level != tree.AtObject {
		w.overview()
	} else if err := w.object(); err != nil {
		w.paragraph(paint.Bad, err.Error())
	}
	return w.Page
}

// LineOf finds the line that a column is on.
func (p *Page) LineOf(column string) (int, bool) {
	line, isShown := p.columnLines[column]
	return line, isShown
}

// writer adds lines to a page.
type writer struct {
	*Page
	source   tree.Connection
	snapshot *metacache.Snapshot
	catalog  lookup.Catalog
	// gaps are those of the object's definition.
	gaps  lookup.Gaps
	width int
	now   time.Time
}

func (w *writer) add(lines ...paint.Line) {
	w.Lines = append(w.Lines, lines...)
}

// gap leaves one blank line after whatever came before.
func (w *writer) gap() {
	if len(w.Lines) > 0 && w.Lines[len(w.Lines)-1] != nil {
		w.add(nil)
	}
}

func (w *writer) paragraph(ink paint.Ink, text string) {
	if text != "" {
		w.gap()
		w.add(ink.Wrap(text, w.width)...)
	}
}

// remark adds text that belongs to the line above.
func (w *writer) remark(indent int, text string) {
	if text != "" {
		w.add(paint.Indent(indent, paint.Muted.Wrap(text, w.width-indent))...)
	}
}

// annotated puts notes after a line if they fit there, and else below it.
func (w *writer) annotated(line, notes paint.Line, indent int) {
	switch whole := paint.Between(paint.Space(2), line, notes); {
	case whole.Width() <= w.width || len(notes) == 0:
		w.add(whole)
	case notes.Width() <= w.width-indent:
		w.add(line, paint.Join(paint.Space(indent), notes))
	default:
		w.add(line)
		w.remark(indent, notes.String())
	}
}

func (w *writer) heading(title string, count int) {
	w.gap()
	label := paint.Words(paint.Strong.Text(title), paint.Muted.Text(Number(count)))
	w.add(paint.Words(label, paint.Rule.Repeat("─", w.width-label.Width()-1)))
}

// link makes the lines from a place on lead where a link does, if anywhere.
func (w *writer) link(from int, link lookup.Link) {
	if destination, leadsOn := tree.Destination(w.Node.Source, link); leadsOn {
		for line := from; line < len(w.Lines); line++ {
			w.Links[line] = destination
		}
	}
}

// absent says why the node's contents are not there.
func (w *writer) absent() {
	note := w.source.Absence(w.Node.Scope())
	w.Wants = note.Status == tree.Loading
	w.paragraph(NoteInk(note.Status), note.Text)
}

// facts adds a table of labels and values. Long values wrap beneath themselves.
func (w *writer) facts(facts []display.Fact) {
	labels := 0
	for _, fact := range facts {
		labels = max(labels, paint.Width(fact.Label)+2)
	}
	if len(facts) > 0 {
		w.gap()
	}
	labels = min(labels, w.width/2)
	for _, fact := range facts {
		label := paint.Muted.Text(fact.Label)
		for _, line := range paint.Plain.Wrap(fact.Value, w.width-labels) {
			if len(line) > 0 {
				label = label.Cut(labels - 1).Fit(labels)
			}
			w.add(paint.Join(label, line))
			label = nil
		}
	}
}

func tabsOf(kind catalog.Kind, chosen Tab) (tabs []Tab, shown Tab) {
	switch {
	case kind == catalog.View:
		tabs = []Tab{Columns, Relations, DDL, Data}
	case kind.IsRelation():
		tabs = []Tab{Columns, Indexes, Relations, DDL, Data}
	default:
		tabs = []Tab{About, DDL}
	}
	if slices.Contains(tabs, chosen) {
		return tabs, chosen
	}
	return tabs, tabs[0]
}

// Number is a count with its thousands marked.
func Number(n int) string {
	return humanize.Comma(int64(n))
}

// NoteInk is the ink of a note.
func NoteInk(status tree.Status) paint.Ink {
	return [...]paint.Ink{tree.Empty: paint.Muted, tree.Loading: paint.Muted, tree.Partial: paint.Warning, tree.Failed: paint.Bad}[status]
}

// Badges marks the keys that a column is part of, each in its ink.
func Badges(keys display.Keys) paint.Line {
	return paint.Words(
		paint.Key.Text(display.Keys{Primary: keys.Primary}.String()),
		paint.Link.Text(display.Keys{Foreign: keys.Foreign}.String()),
		paint.Muted.Text(display.Keys{Unique: keys.Unique}.String()),
	)
}
