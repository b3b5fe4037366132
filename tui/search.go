package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"schematree/explorer/search"
	"schematree/explorer/tree"
	"schematree/metacache"
	"schematree/tui/paint"
)

// mostHits is more than anyone scrolls through before typing another letter.
const mostHits = 200

// finder is a session's search index. It is built only while a search is open.
type finder struct {
	index    *search.Index
	err      error
	indexed  *metacache.Snapshot
	building bool
}

// searchBox finds an object or a column as the user types.
type searchBox struct {
	title string
	// sources are the sessions to search.
	sources []int
	// filter, if set, goes before what is typed.
	filter string
	choose func(*model, hit) tea.Cmd

	query field
	at    list
	found found
	// stop is set while a search is under way.
	stop context.CancelFunc
	// awaitsIndex says that some connection has no index yet.
	awaitsIndex bool
}

type found struct {
	query string
	hits  []hit
	total int
	err   error
}

type hit struct {
	search.Match
	source int
}

func (m *model) openSearch() tea.Cmd {
	box := &searchBox{title: "Search", query: newField("")}
	for source := range m.sessions {
		box.sources = append(box.sources, source)
	}
	box.choose = func(m *model, h hit) tea.Cmd {
		m.focus = theTree
		m.jump(tree.ObjectNode(h.source, h.Ref, h.Column))
		return nil
	}
	return m.pushSearch(box)
}

func (m *model) pushSearch(box *searchBox) tea.Cmd {
	m.push(box)
	var commands []tea.Cmd
	for _, source := range box.sources {
		s := m.sessions[source]
		if s.finder.indexed != s.state.Snapshot {
			s.finder.indexed = nil // What an earlier search indexed must not answer this one.
		}
		commands = append(commands, m.reindex(s))
	}
	return tea.Batch(append(commands, box.run(m))...)
}

func (m *model) searchBox() *searchBox {
	for _, o := range m.overlays {
		if box, isSearch := o.(*searchBox); isSearch {
			return box
		}
	}
	return nil
}

// reindex brings a session's index up to date, one build at a time, if a search is open.
func (m *model) reindex(s *session) tea.Cmd {
	ctx, snapshot, previous := m.ctx, s.state.Snapshot, s.finder.index
	if m.searchBox() == nil || s.finder.building || s.finder.indexed == snapshot {
		return nil
	}
	s.finder.building = true
	return inBackground(func() reply {
		index, err := search.Build(ctx, snapshot, previous)
		return func(m *model) tea.Cmd {
			s.finder = finder{index: index, err: err, indexed: snapshot}
			if box := m.searchBox(); box != nil {
				return tea.Batch(box.run(m), m.reindex(s))
			}
			return nil
		}
	})
}

// run searches for what is typed, in place of any search under way.
func (b *searchBox) run(m *model) tea.Cmd {
	b.halt()
	finders := make([]finder, len(b.sources))
	for i, source := range b.sources {
		finders[i] = m.sessions[source].finder
	}
	if b.awaitsIndex = slices.ContainsFunc(finders, func(f finder) bool { return f.indexed == nil }); b.awaitsIndex {
		return nil
	}
	ctx, stop := context.WithCancel(m.ctx)
	b.stop = stop
	query := b.query.text()
	return inBackground(func() reply {
		result := b.find(ctx, finders, query)
		return func(m *model) tea.Cmd {
			if ctx.Err() == nil {
				if result.query != b.found.query {
					b.at = list{}
				}
				b.found = result
				b.halt()
				b.move(m, 0)
			}
			return nil
		}
	})
}

// find takes the best match of each connection in turn.
func (b *searchBox) find(ctx context.Context, finders []finder, query string) found {
	result := found{query: query}
	matches := make([][]search.Match, len(finders))
	for i, f := range finders {
		if f.err != nil {
			return found{query: query, err: f.err}
		}
		results, err := f.index.Search(ctx, b.filter+query, mostHits)
		if err != nil {
			return found{query: query, err: err}
		}
		matches[i], result.total = results.Matches, result.total+results.Total
	}
	for rank := range mostHits {
		for i, ranked := range matches {
			if rank < len(ranked) {
				result.hits = append(result.hits, hit{ranked[rank], b.sources[i]})
			}
		}
	}
	return result
}

func (b *searchBox) isPending() bool {
	return b.awaitsIndex || b.stop != nil
}

func (b *searchBox) halt() {
	if b.stop != nil {
		b.stop()
		b.stop = nil
	}
}

func (b *searchBox) dismissed(*model) tea.Cmd {
	b.halt()
	return nil
}

func (b *searchBox) edit(m *model, msg tea.Msg) tea.Cmd {
	if !b.query.edit(msg) {
		return nil
	}
	return b.run(m)
}

func (b *searchBox) move(m *model, by int) {
	b.at.cursor += by
	b.at.settle(len(b.found.hits), m.overlayRoom().Y-searchHead)
}

func (b *searchBox) open(m *model) tea.Cmd {
	if len(b.found.hits) == 0 {
		return nil
	}
	m.remove(b)
	return b.choose(m, b.found.hits[b.at.cursor])
}

func (b *searchBox) hints(m *model) []paint.Line {
	return []paint.Line{m.keys.hint(openAction, "open"), m.keys.hint(cancelAction, "close")}
}
