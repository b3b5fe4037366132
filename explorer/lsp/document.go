package lsp

import (
	"context"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

// typingPause is how long after an edit its diagnostics are worked out.
const typingPause = 150 * time.Millisecond

// document is one open file.
type document struct {
	uri     uri.URI
	version int32
	text    *text
	finder  sqlscope.Finder

	header header
	choice choice
	// session is nil if no profile is chosen and there is no default, or if bindErr is set.
	session *session
	bindErr error

	// checked is what the published diagnostics were worked out from.
	checked checkInput
	// pause runs while the user is typing.
	pause *time.Timer
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	item := params.TextDocument
	d := &document{uri: item.URI, version: item.Version, text: newText(item.Text)}
	d.pause = time.AfterFunc(0, s.recheck)
	s.documents[d.uri], s.latest = d, d
	chosen, isDDL := s.ddl.origin(d.uri)
	if !isDDL {
		d.header = readHeader(item.Text)
		chosen = d.header.choice
	}
	s.bind(d, chosen)
	s.refresh(d)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	for _, change := range params.ContentChanges {
		d.apply(change)
	}
	d.version, s.latest = params.TextDocument.Version, d
	before := d.header
	d.header = readHeader(d.text.content)
	if d.header.choice != before.choice {
		s.bind(d, d.header.choice)
	}
	d.pause.Reset(typingPause)
	return nil
}

func (d *document) apply(change protocol.TextDocumentContentChangeEvent) {
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangeWholeDocument:
		d.text = newText(change.Text)
		d.finder.Forget(0)
	case *protocol.TextDocumentContentChangePartial:
		start := d.text.offset(change.Range.Start)
		d.text = d.text.replace(start, max(start, d.text.offset(change.Range.End)), change.Text)
		d.finder.Forget(start)
	}
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.documents[params.TextDocument.URI]; d != nil {
		s.bind(d, d.choice)
		s.refresh(d)
		s.recheck()
	}
	return nil
}

func (s *server) DidClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.documents[params.TextDocument.URI]; d != nil {
		d.pause.Stop()
		delete(s.documents, d.uri)
	}
	return s.client.PublishDiagnostics(ctx, &protocol.PublishDiagnosticsParams{URI: params.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}})
}

// answerAt answers a request about a position, or with none if there is nothing to answer from.
func answerAt[A any](s *server, at protocol.TextDocumentPositionParams, none A, answer func(*document, *assist.Schema, int) (A, error)) (A, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[at.TextDocument.URI]
	if d == nil || d.session == nil {
		return none, nil
	}
	s.latest = d
	return withDetails(s.lifetime, d.session, d.choice.database, func(schema *assist.Schema) (A, error) {
		return answer(d, schema, d.text.offset(at.Position))
	})
}
