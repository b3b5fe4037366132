// Package lsp serves the cached schema to editors over the Language Server Protocol.
//
// Messages are handled in order on the connection's read loop. Diagnostics are
// worked out beside it, from an immutable text and snapshot, and published only
// if both are still the latest. Typing causes no statement, except
// to read a table's columns for the first time where those are read on demand.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"schematree/explorer/workspace"
)

// ErrNoShutdown means that the editor said exit without shutdown, for which the protocol asks status 1.
var ErrNoShutdown = errors.New("exit came without shutdown")

// Options are what a server needs.
type Options struct {
	In        io.Reader
	Out       io.Writer
	Workspace *workspace.Workspace
	// Target serves the documents that choose no profile. It may be empty.
	Target  string
	Version string
}

// Serve answers one editor until it says exit, its input ends or ctx does.
func Serve(ctx context.Context, options Options) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{
		options: options, lifetime: ctx, stop: stop,
		documents: map[uri.URI]*document{}, sessions: map[string]*session{}, wake: make(chan struct{}, 1),
	}
	// A read of standard input cannot be interrupted, but one of a pipe can.
	in, feed := io.Pipe()
	conn := jsonrpc2.NewConn(newTolerantStream(in, options.Out), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(conn)
	defer s.close()
	if options.Target != "" {
		if err := s.addSession("", options.Target); err != nil {
			return err
		}
	}
	go func() {
		_, err := io.Copy(feed, options.In)
		feed.CloseWithError(err)
	}()
	s.tasks.Go(s.publishDiagnostics)
	conn.Go(ctx, ignoringBadNotifications(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	var err error
	select {
	case <-conn.Done():
		err = conn.Err()
	case <-ctx.Done():
		err = conn.Close()
	}
	if errors.Is(context.Cause(ctx), ErrNoShutdown) {
		return ErrNoShutdown
	}
	return err
}

type server struct {
	protocol.UnimplementedServer
	options  Options
	client   protocol.Client
	lifetime context.Context
	stop     context.CancelCauseFunc
	tasks    sync.WaitGroup
	// wake tells publishDiagnostics that some document may need it.
	wake chan struct{}
	ddl  ddlFiles
	// isShutDown belongs to the read loop.
	isShutDown bool

	// mu guards the rest, and the fields of documents and sessions.
	mu        sync.Mutex
	documents map[uri.URI]*document
	// sessions are keyed by profile. That of Options.Target has the key "".
	sessions map[string]*session
	// latest is the document that the user last worked in.
	latest         *document
	hoverAsText    bool
	hintedNoTarget bool
}

func (s *server) close() {
	s.stop(nil)
	s.ddl.remove()
	s.tasks.Wait()
	for _, sess := range s.sessions {
		sess.connection.Close()
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.hoverAsText = !acceptsMarkdown(params.Capabilities)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "schematree", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{".", "'"}},
			HoverProvider:           protocol.Boolean(true),
			DefinitionProvider:      protocol.Boolean(true),
			WorkspaceSymbolProvider: protocol.Boolean(true),
			CodeActionProvider:      protocol.Boolean(true),
			ExecuteCommandProvider:  protocol.ExecuteCommandOptions{Commands: []string{useProfile, useDatabase}},
		},
	}, nil
}

// Shutdown tidies up at once, as editors often kill a server right after it.
func (s *server) Shutdown(context.Context) error {
	s.isShutDown = true
	s.ddl.remove()
	return nil
}

func (s *server) Exit(context.Context) error {
	if s.isShutDown {
		s.stop(nil)
	} else {
		s.stop(ErrNoShutdown)
	}
	return nil
}

// showMessage shows the user a message. An editor that cannot be reached ends the read loop.
func (s *server) showMessage(kind protocol.MessageType, message string) {
	_ = s.client.ShowMessage(s.lifetime, &protocol.ShowMessageParams{Type: kind, Message: message})
}

// ignoringBadNotifications keeps one that cannot be read from ending the connection.
func ignoringBadNotifications(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		isCall := request.IsCall()
		result, err := handler(ctx, request)
		if !isCall {
			return nil, nil
		}
		return result, err
	}
}

// codec is the protocol's own, which its NewServer only offers with handlers that run out of order.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
