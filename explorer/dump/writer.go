package dump

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"schematree/explorer/display"
)

var oneLine = json.JoinOptions(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))

// writer streams JSON in a layout made for diffs: a line for each field of
// a record, and within an object a line for each column, key or index.
type writer struct {
	out     *bufio.Writer
	decoder jsontext.Decoder
	depth   int
	// err is the first failure. Nothing is written after it.
	err error
	// isEmpty says that the record or list last opened holds nothing yet.
	isEmpty bool
}

func newWriter(out io.Writer) *writer {
	return &writer{out: bufio.NewWriterSize(out, 64<<10)}
}

// record writes a struct, as the next item of the open list if there is one.
func (w *writer) record(fields any) {
	w.begin(fields)
	w.leave("}")
}

// open is record with one more field: a list, which holds the records written until close.
func (w *writer) open(fields any, list string) {
	w.begin(fields)
	w.enterList(list)
}

// nextList ends the open list, and opens another in the same record.
func (w *writer) nextList(list string) {
	w.leave("]")
	w.enterList(list)
}

func (w *writer) enterList(list string) {
	w.nextItem()
	w.enter(`"` + list + `": [`)
}

func (w *writer) close() {
	w.leave("]")
	w.leave("}")
}

func (w *writer) begin(fields any) {
	encoded, err := display.JSON(fields, oneLine)
	w.err = cmp.Or(w.err, err)
	if w.depth > 0 {
		w.nextItem()
	}
	w.enter("{")
	w.decoder.Reset(bytes.NewBuffer(encoded), jsontext.AllowDuplicateNames(true))
	w.skipToken()
	for w.decoder.PeekKind() == '"' {
		w.nextItem()
		w.copyValue()
		w.write(": ")
		if !bytes.HasPrefix(w.decoder.UnreadBuffer(), []byte(": [{")) {
			w.copyValue()
			continue
		}
		w.skipToken()
		w.enter("[")
		for w.decoder.PeekKind() == '{' {
			w.nextItem()
			w.copyValue()
		}
		w.skipToken()
		w.leave("]")
	}
}

func (w *writer) skipToken() {
	_, err := w.decoder.ReadToken()
	w.err = cmp.Or(w.err, err)
}

func (w *writer) copyValue() {
	value, err := w.decoder.ReadValue()
	w.err = cmp.Or(w.err, err)
	if w.err == nil {
		_, w.err = w.out.Write(value)
	}
}

// finish ends the output, and returns the first failure.
func (w *writer) finish() error {
	w.write("\n")
	err := w.out.Flush()
	w.err = cmp.Or(w.err, err)
	return w.failure()
}

func (w *writer) failure() error {
	if w.err != nil {
		return fmt.Errorf("cannot write the dump: %w", w.err)
	}
	return nil
}

func (w *writer) enter(opening string) {
	w.write(opening)
	w.depth, w.isEmpty = w.depth+1, true
}

func (w *writer) nextItem() {
	if !w.isEmpty {
		w.write(",")
	}
	w.isEmpty = false
	w.newLine()
}

func (w *writer) leave(closing string) {
	w.depth--
	if !w.isEmpty {
		w.newLine()
	}
	w.isEmpty = false
	w.write(closing)
}

func (w *writer) newLine() {
	w.write("\n")
	w.write(strings.Repeat("  ", w.depth))
}

func (w *writer) write(text string) {
	if w.err == nil {
		_, w.err = w.out.WriteString(text)
	}
}
