package lsp_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"schematree/explorer"
	"schematree/explorer/lsp"
)

func frame(body string) string {
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

var (
	shutdown = frame(`{"jsonrpc":"2.0","id":9,"method":"shutdown"}`)
	exit     = frame(`{"jsonrpc":"2.0","method":"exit"}`)
)

func serve(t *testing.T, input string) (output string, err error) {
	var out bytes.Buffer
	err = lsp.Serve(t.Context(), lsp.Options{In: strings.NewReader(input), Out: &out, Workspace: newFixture(t).process(true)})
	return out.String(), err
}

func TestAMalformedMessageGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	const notJSON, notARequest = `"id":null,"error":{"code":-32700`, `"id":null,"error":{"code":-32600`
	for input, want := range map[string]string{
		frame("hello"):      notJSON,
		frame(""):           notJSON,
		frame(`{"id":1,"m`): notJSON,
		frame(`[]`):         notARequest,
		frame(`7`):          notARequest,
		frame(`{"jsonrpc":"2.0","id":{},"method":"shutdown"}`):                 notARequest,
		frame(`{"id":4,"method":"shutdown"}`):                                  `"id":4,"error":{"code":-32600`,
		frame(`{"jsonrpc":"2.0","id":"x","method":7}`):                         `"id":"x","error":{"code":-32600`,
		frame(`{"jsonrpc":"2.0","id":5,"method":"initialize","params":[tru]}`): `"error":{"code":-32700`,
		"hello\n":                               notJSON,
		"Content-Length: x\r\n\r\n{\"a\":1}":    notJSON,
		"Content-Type: text\r\n\r\n{\"a\":1}":   notJSON,
		"Content-Length: 3\r\n\r\n{\"a\":1234}": notJSON,
	} {
		output, err := serve(t, input+shutdown+exit)
		if err != nil || !strings.Contains(output, want) || !strings.Contains(output, `"id":9,"result":null`) {
			t.Errorf("%q gave %v and %q", input, err, output)
		}
	}
}

func TestExitWithoutShutdownIsAFailure(t *testing.T) {
	if _, err := serve(t, exit); !errors.Is(err, lsp.ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestNamesThatDifferOnlyInInvalidBytesAreToldApart(t *testing.T) {
	fixture := newFixture(t)
	fixture.prod.Put(table("shop", "caf\xe8"), table("shop", "caf\xe9"))
	fixture.prod.Put(table("old\xe8", "t"), table("old\xe9", "t"))
	connection := must(fixture.process(false).Open("prod"))(t)
	defer connection.Close()
	must(connection.Refresh(t.Context(), explorer.Request{}))(t)
	e := startEditor(t, fixture.process(true), "prod")
	found := must(e.server.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "caf"}))(t)
	symbols := found.(protocol.SymbolInformationSlice)
	if len(symbols) != 2 || symbols[0].Name == symbols[1].Name || symbols[0].Location.URI == symbols[1].Location.URI {
		t.Errorf("got %+v", symbols)
	}

	offered := 0
	for _, action := range must(e.server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: e.open("file:///q.sql", "").id}))(t) {
		if command := action.(*protocol.Command); strings.HasPrefix(command.Title, "Use database old") {
			offered++
			must(e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments}))(t)
		}
	}
	if offered != 2 {
		t.Errorf("%d of the two databases were offered", offered)
	}
}
