package lsp_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"schematree/config"
	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/lsp"
	"schematree/explorer/workspace"
	"schematree/metacache/disk"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func table(database, name string, columns ...string) catalog.Description {
	return fake.Object(catalog.Ref{Database: database, Schema: "public", Kind: catalog.Table, Name: name}, columns...)
}

// fixture is two servers with a profile each, and a cache.
type fixture struct {
	prod, staging *fake.Server
	cache         string
	watch         time.Duration
	prefetch      config.Prefetch
}

func newFixture(tb testing.TB) *fixture {
	s := &fixture{prod: fake.New("shop"), staging: fake.New("trial"), cache: tb.TempDir()}
	s.prod.Put(table("shop", "orders", "id", "total"), table("mart", "facts", "id"))
	s.staging.Put(table("trial", "drafts", "id"))
	return s
}

// process returns a workspace that shares only the cache with the others.
func (s *fixture) process(offline bool) *workspace.Workspace {
	settings := config.Default()
	settings.Profiles = []config.Profile{{Name: "prod", URL: s.prod.Redacted(), Prefetch: s.prefetch}, {Name: "staging", URL: s.staging.Redacted()}}
	return workspace.New(workspace.Settings{
		Dialects: []dialects.Dialect{s.prod, s.staging}, Config: settings, Store: disk.NewStore(s.cache, time.Now), Offline: offline, Watch: s.watch,
	})
}

// editor is a client of a running server.
type editor struct {
	protocol.UnimplementedClient
	tb     testing.TB
	server protocol.Server
	// quit ends the server, and returns what Serve did.
	quit func() error

	mu        sync.Mutex
	published map[uri.URI][]*protocol.PublishDiagnosticsParams
	messages  []string
}

type pipes struct {
	io.ReadCloser
	io.Writer
}

func startEditor(tb testing.TB, workspace *workspace.Workspace, target string) *editor {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- lsp.Serve(context.Background(), lsp.Options{In: serverIn, Out: serverOut, Workspace: workspace, Target: target})
	}()
	e := &editor{tb: tb, published: map[uri.URI][]*protocol.PublishDiagnosticsParams{}}
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(pipes{clientIn, clientOut}), jsonrpc2.WithCodec(lsp.Codec{}))
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server = protocol.ServerDispatcher(conn)
	e.quit = sync.OnceValue(func() error { return errors.Join(clientOut.Close(), <-served, serverOut.Close(), conn.Close()) })
	tb.Cleanup(func() { check(tb, e.quit()) })
	must(e.server.Initialize(tb.Context(), &protocol.InitializeParams{Capabilities: protocol.ClientCapabilities{
		TextDocument: &protocol.TextDocumentClientCapabilities{
			Hover: &protocol.HoverClientCapabilities{ContentFormat: []protocol.MarkupKind{protocol.MarkupKindMarkdown}},
		},
	}}))(tb)
	return e
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.published[params.URI] = append(e.published[params.URI], params)
	return nil
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.messages = append(e.messages, params.Message)
	return nil
}

// buffer is one of the editor's open documents.
type buffer struct {
	*editor
	id      protocol.TextDocumentIdentifier
	text    string
	version int32
}

func (e *editor) open(file uri.URI, text string) *buffer {
	check(e.tb, e.server.DidOpen(e.tb.Context(), &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: file, LanguageID: "sql", Text: text},
	}))
	return &buffer{editor: e, id: protocol.TextDocumentIdentifier{URI: file}, text: text}
}

func (b *buffer) position(offset int) protocol.Position {
	before := b.text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

// after is the place just after the first occurrence of some text.
func (b *buffer) after(text string) protocol.TextDocumentPositionParams {
	return protocol.TextDocumentPositionParams{TextDocument: b.id, Position: b.position(strings.Index(b.text, text) + len(text))}
}

func (b *buffer) rangeOf(text string) protocol.Range {
	return protocol.Range{Start: b.position(strings.Index(b.text, text)), End: b.after(text).Position}
}

func (b *buffer) replace(old, with string) {
	b.change(b.rangeOf(old), with)
	b.text = strings.Replace(b.text, old, with, 1)
}

func (b *buffer) change(old protocol.Range, with string) {
	b.version++
	check(b.tb, b.server.DidChange(b.tb.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: b.id, Version: b.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangePartial{Range: old, Text: with}},
	}))
}

func (b *buffer) save() {
	check(b.tb, b.server.DidSave(b.tb.Context(), &protocol.DidSaveTextDocumentParams{TextDocument: b.id}))
}

func (b *buffer) complete(at protocol.TextDocumentPositionParams) *protocol.CompletionList {
	return must(b.server.Completion(b.tb.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at}))(b.tb).(*protocol.CompletionList)
}

func (b *buffer) labels(after string) string {
	var labels []string
	for _, item := range b.complete(b.after(after)).Items {
		labels = append(labels, item.Label)
	}
	return strings.Join(labels, " ")
}

func (b *buffer) execute(command, name string) error {
	arguments := []protocol.LSPAny{must(protocol.Marshal(b.id.URI))(b.tb), must(protocol.Marshal(name))(b.tb)}
	_, err := b.server.ExecuteCommand(b.tb.Context(), &protocol.ExecuteCommandParams{Command: command, Arguments: arguments})
	return err
}

// diagnostics returns the latest, once two seconds have passed in the test's bubble.
func (b *buffer) diagnostics() []protocol.Diagnostic {
	time.Sleep(2 * time.Second)
	b.mu.Lock()
	defer b.mu.Unlock()
	all := b.published[b.id.URI]
	return all[len(all)-1].Diagnostics
}

func (b *buffer) problems() string {
	var messages []string
	for _, diagnostic := range b.diagnostics() {
		messages = append(messages, string(diagnostic.Message.(protocol.String)))
	}
	return strings.Join(messages, "; ")
}
