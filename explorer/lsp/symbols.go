package lsp

import (
	"context"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"schematree/dialects/catalog"
	"schematree/explorer/search"
	"schematree/metacache"
)

// maxSymbols bounds a search, each of whose results needs its DDL in a file.
const maxSymbols = 50

// symbolIndex is the search index of a source's latest searched snapshot.
type symbolIndex struct {
	mu       sync.Mutex
	snapshot *metacache.Snapshot
	index    *search.Index
}

func (x *symbolIndex) search(ctx context.Context, snapshot *metacache.Snapshot, query string) (search.Results, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.snapshot != snapshot {
		index, err := search.Build(ctx, snapshot, x.index)
		if err != nil {
			return search.Results{}, err
		}
		x.snapshot, x.index = snapshot, index
	}
	return x.index.Search(ctx, query, maxSymbols)
}

// Symbols searches the source of the document that the user last worked in.
func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	s.mu.Lock()
	source, profile := s.sources[""], ""
	if s.latest != nil && s.latest.source != nil {
		source, profile = s.latest.source, s.latest.choice.profile
	}
	s.mu.Unlock()
	symbols := protocol.SymbolInformationSlice{}
	if source == nil {
		return symbols, nil
	}
	// Building the index of a large catalog must not hold up typing.
	jsonrpc2.Async(ctx)
	schema := source.schema("")
	results, err := source.symbols.search(s.life, schema.Snapshot, params.Query)
	if err != nil {
		return nil, err
	}
	for _, match := range results.Matches {
		location, err := s.definition(source, profile, schema, match.Ref, match.Column)
		if err != nil {
			return nil, err
		}
		if location != nil {
			symbol := protocol.BaseSymbolInformation{Name: match.LabelUnder(schema.Policy).String(), Kind: symbolKind(match), ContainerName: new(match.Noun())}
			symbols = append(symbols, protocol.SymbolInformation{BaseSymbolInformation: symbol, Location: *location})
		}
	}
	return symbols, nil
}

func symbolKind(match search.Match) protocol.SymbolKind {
	switch {
	case match.Column != "":
		return protocol.SymbolKindField
	case match.Kind.IsRoutine():
		return protocol.SymbolKindFunction
	case match.Kind == catalog.Table:
		return protocol.SymbolKindClass
	case match.Kind.IsRelation():
		return protocol.SymbolKindInterface
	default:
		return protocol.SymbolKindObject
	}
}
