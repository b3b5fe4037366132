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

// searchIndex is a session's search index. It is built only while a search is open.
type searchIndex struct {
	index    *search.Index
	err      error
	indexed  *metacache.Snapshot
	building bool
}

// searchBox finds an object or a column as the user types.
type searchBox struct {
	title string
	// connIndexes are the sessions to search.
	connIndexes []int
	// filter, if set, goes before what is typed.
	filter string
	choose func(*model, hit) tea.Cmd

	query  field
	at     list
	result searchResult
	// stop is set while a search is under way.
	stop context.CancelFunc
	// awaitsIndex says that some connection has no index yet.
	awaitsIndex bool
}

type searchResult struct {
	query string
	hits  []hit
	total int
	err   error
}

type hit struct {
	search.Match
	connIndex int
}

func (m *model) openSearch() tea.Cmd {
	box := &searchBox{title: "Search", query: newField("")}
	for connIndex := range m.sessions {
		box.connIndexes = append(box.connIndexes, connIndex)
	}
	box.choose = func(m *model, h hit) tea.Cmd {
		m.focus = inTree
		m.jump(tree.ObjectNode(h.connIndex, h.Ref, h.Column))
		return nil
	}
	return m.pushSearch(box)
}

func (m *model) pushSearch(box *searchBox) tea.Cmd {
	m.push(box)
	var commands []tea.Cmd
	for _, connIndex := range box.connIndexes {
		s := m.sessions[connIndex]
		if s.searchIndex.indexed != s.state.Snapshot {
			s.searchIndex.indexed = nil // The index is of an older snapshot, so the search waits for the new one.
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
	ctx, snapshot, previous := m.ctx, s.state.Snapshot, s.searchIndex.index
	if m.searchBox() == nil || s.searchIndex.building || s.searchIndex.indexed == snapshot {
		return nil
	}
	s.searchIndex.building = true
	return inBackground(func() callback {
		index, err := search.Build(ctx, snapshot, previous)
		return func(m *model) tea.Cmd {
			s.searchIndex = searchIndex{index: index, err: err, indexed: snapshot}
			if box := m.searchBox(); box != nil {
				return tea.Batch(box.run(m), m.reindex(s))
			}
			return nil
		}
	})
}

// run searches for what is typed, in place of any search under way.
func (b *searchBox) run(m *model) tea.Cmd {
	b.cancelSearch()
	indexes := make([]searchIndex, len(b.connIndexes))
	for i, connIndex := range b.connIndexes {
		indexes[i] = m.sessions[connIndex].searchIndex
	}
	b.awaitsIndex = slices.ContainsFunc(indexes, func(f searchIndex) bool { return f.indexed == nil })
	if b.awaitsIndex {
		return nil
	}
	ctx, stop := context.WithCancel(m.ctx)
	b.stop = stop
	query := b.query.text()
	return inBackground(func() callback {
		result := b.find(ctx, indexes, query)
		return func(m *model) tea.Cmd {
			if ctx.Err() == nil {
				if result.query != b.result.query {
					b.at = list{}
				}
				b.result = result
				b.cancelSearch()
				b.move(m, 0)
			}
			return nil
		}
	})
}

// find takes the best match of each connection in turn.
func (b *searchBox) find(ctx context.Context, indexes []searchIndex, query string) searchResult {
	result := searchResult{query: query}
	matches := make([][]search.Match, len(indexes))
	for i, f := range indexes {
		if f.err != nil {
			return searchResult{query: query, err: f.err}
		}
		results, err := f.index.Search(ctx, b.filter+query, mostHits)
		if err != nil {
			return searchResult{query: query, err: err}
		}
		matches[i], result.total = results.Matches, result.total+results.Total
	}
	for rank := range mostHits {
		for i, ranked := range matches {
			if rank < len(ranked) {
				result.hits = append(result.hits, hit{ranked[rank], b.connIndexes[i]})
			}
		}
	}
	return result
}

func (b *searchBox) isPending() bool {
	return b.awaitsIndex || b.stop != nil
}

func (b *searchBox) cancelSearch() {
	if b.stop != nil {
		b.stop()
		b.stop = nil
	}
}

func (b *searchBox) dismissed(*model) tea.Cmd {
	b.cancelSearch()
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
	b.at.keepCursorInView(len(b.result.hits), m.overlayRoom().Y-searchHead)
}

func (b *searchBox) open(m *model) tea.Cmd {
	if len(b.result.hits) == 0 {
		return nil
	}
	m.remove(b)
	return b.choose(m, b.result.hits[b.at.cursor])
}

func (b *searchBox) hints(m *model) []paint.Line {
	return []paint.Line{m.keys.hint(openAction, "open"), m.keys.hint(cancelAction, "close")}
}
