package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"schematree/dialects/dialecttest/generate"
)

const document = "file:///bench/query.sql"

// typed is a line with the cursor between before and after, and a completion that it must get.
type typed struct{ before, after, wanted string }

func aColumn(table generate.Table) typed {
	return typed{"SELECT t.", " FROM " + table.Name + " t;", table.Own}
}

func aTable(table generate.Table) typed {
	return typed{"SELECT * FROM " + table.Name[:4], ";", table.Name[:4]}
}

var (
	completeColumns    = completion("Completion of columns", 1, aColumn)
	completeTables     = completion("Completion of tables", 1, aTable)
	completeInLongFile = completion("Completion of columns, 10,000-line file", 10_000, aColumn)
)

// completion times an edit of a file's last line and the completion that follows it, as an editor sends them.
func completion(name string, lines int, line func(generate.Table) typed) *metric {
	return &metric{name, seconds, func(f *fixture) (float64, error) {
		if err := f.warm(); err != nil {
			return 0, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), ourLimit)
		defer cancel()
		server, stop, err := f.languageServer(ctx)
		if err != nil {
			return 0, err
		}
		defer stop()

		var text strings.Builder
		for i := range lines - 1 {
			fmt.Fprintf(&text, "SELECT t.id, t.%s FROM %s t WHERE t.id > %d;\n", f.table(i).Own, f.table(i).Name, i)
		}
		item := protocol.TextDocumentItem{URI: document, LanguageID: "sql", Text: text.String()}
		if err := server.DidOpen(ctx, &protocol.DidOpenTextDocumentParams{TextDocument: item}); err != nil {
			return 0, err
		}
		editor := &editor{server: server, line: uint32(lines - 1)}
		return f.median(f.repeats, func(i int) (time.Duration, error) {
			// The pace of fast typing, which the server's diagnostics share the machine with.
			time.Sleep(60 * time.Millisecond)
			return editor.complete(ctx, line(f.table(i)))
		})
	}}
}

func (f *fixture) languageServer(ctx context.Context) (server protocol.Server, stop func(), err error) {
	cmd := f.schematree(f.cacheDir(), "lsp", f.target)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	_, conn, server := protocol.NewClient(ctx, protocol.UnimplementedClient{}, jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = conn.Close()
	}
	if _, err = server.Initialize(ctx, &protocol.InitializeParams{}); err == nil {
		err = server.Initialized(ctx, &protocol.InitializedParams{})
	}
	if err != nil {
		stop()
	}
	return server, stop, err
}

// editor retypes one line of the document.
type editor struct {
	server       protocol.Server
	line, length uint32
	version      int32
}

func (e *editor) complete(ctx context.Context, now typed) (time.Duration, error) {
	at := func(character uint32) protocol.Position { return protocol.Position{Line: e.line, Character: character} }
	file := protocol.TextDocumentIdentifier{URI: document}
	edit := &protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: at(0), End: at(e.length)}, Text: now.before + now.after}
	e.length, e.version = uint32(len(edit.Text)), e.version+1

	start := time.Now()
	if err := e.server.DidChange(ctx, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: file, Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{edit},
	}); err != nil {
		return 0, err
	}
	result, err := e.server.Completion(ctx, &protocol.CompletionParams{
		TextDocumentPositionParams: protocol.TextDocumentPositionParams{TextDocument: file, Position: at(uint32(len(now.before)))},
	})
	elapsed := time.Since(start)
	isWanted := func(item protocol.CompletionItem) bool { return strings.HasPrefix(item.Label, now.wanted) }
	if list, ok := result.(*protocol.CompletionList); err == nil && (!ok || !slices.ContainsFunc(list.Items, isWanted)) {
		err = fmt.Errorf("%s was not offered after %q", now.wanted, now.before)
	}
	return elapsed, err
}
