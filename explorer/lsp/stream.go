package lsp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"
)

var (
	// lengthField may follow the rest of a body whose own length was wrong or missing.
	lengthField = regexp.MustCompile(`(?i)content-length:\s*(\d{1,9})$`)
	otherField  = regexp.MustCompile(`^[\w-]+:`)
)

// tolerantStream answers a malformed message with an error and reads on. The
// library's stream ends there, and cannot find the next message after a bad header.
type tolerantStream struct {
	jsonrpc2.Stream
	in *bufio.Reader
}

func newTolerantStream(in io.ReadCloser, out io.Writer) tolerantStream {
	return tolerantStream{jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{in, out}), bufio.NewReader(in)}
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		if err != nil {
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return message, int64(len(body)), nil
		}
		if _, err := s.Write(ctx, errorResponseTo(body)); err != nil {
			return nil, 0, err
		}
	}
}

// readBody returns the next message's body, which is empty if its header is malformed.
func (s tolerantStream) readBody() ([]byte, error) {
	length, inHeader := 0, false
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		line = strings.TrimSpace(line)
		switch field := lengthField.FindStringSubmatch(line); {
		case field != nil:
			length, _ = strconv.Atoi(field[1]) // Nine digits always fit.
			inHeader = true
		case otherField.MatchString(line):
			inHeader = true
		case line != "":
			return nil, nil
		case inHeader:
			body := make([]byte, length)
			_, err := io.ReadFull(s.in, body)
			return body, err
		}
	}
}

// errorResponseTo is the reply to a body that is no message. It carries the id, if the body is a request with one.
func errorResponseTo(body []byte) *jsonrpc2.Response {
	var fields map[string]any
	if err := json.Unmarshal(body, &fields); err != nil && !errors.As(err, new(*json.SemanticError)) {
		return jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.ErrParse)
	}
	var id jsonrpc2.ID
	if fields["method"] != nil {
		switch given := fields["id"].(type) {
		case string:
			id = jsonrpc2.NewStringID(given)
		case float64:
			id = jsonrpc2.NewNumberID(int64(given))
		}
	}
	return jsonrpc2.NewResponse(id, nil, jsonrpc2.ErrInvalidRequest)
}
