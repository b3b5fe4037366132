package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"schematree/explorer/display"
)

// dumpWriter streams JSON in a layout made for diffs: a line for each field of
// a record, and within an object a line for each column, key or index.
type dumpWriter struct {
	out     *bufio.Writer
	encoded bytes.Buffer
	encoder *json.Encoder
	depth   int
	// err is the first failure. Nothing is written after it.
	err error
	// inEmptyList says that the list last opened has no record yet.
	inEmptyList bool
}

func newDumpWriter(out io.Writer) *dumpWriter {
	w := &dumpWriter{out: bufio.NewWriterSize(out, 64<<10)}
	w.encoder = newEncoder(&w.encoded)
	return w
}

// record writes a struct, as the next item of the open list if there is one.
func (w *dumpWriter) record(fields any) {
	w.begin(fields)
	w.end()
}

// open is record with one more field: a list, which holds the records written until close.
func (w *dumpWriter) open(fields any, list string) {
	w.begin(fields)
	w.write(",")
	w.newLine(0)
	w.write(`"` + list + `": [`)
	w.depth, w.inEmptyList = w.depth+1, true
}

func (w *dumpWriter) close() {
	if w.depth--; !w.inEmptyList {
		w.newLine(0)
	}
	w.inEmptyList = false
	w.write("]")
	w.end()
}

func (w *dumpWriter) begin(fields any) {
	w.encoded.Reset()
	if w.err = cmp.Or(w.err, w.encoder.Encode(fields)); w.err != nil {
		return
	}
	if w.depth > 0 {
		if !w.inEmptyList {
			w.write(",")
		}
		w.newLine(0)
	}
	w.inEmptyList = false
	w.write("{")
	w.newLine(+1)
	w.layOut(display.JSON(w.encoded.Bytes()[len("{") : w.encoded.Len()-len("}\n")]))
}

func (w *dumpWriter) end() {
	w.newLine(-1)
	w.write("}")
}

// finish ends the output, and returns the first failure.
func (w *dumpWriter) finish() error {
	w.write("\n")
	w.err = cmp.Or(w.err, w.out.Flush())
	return w.failure()
}

func (w *dumpWriter) failure() error {
	if w.err != nil {
		return fmt.Errorf("cannot write the dump: %w", w.err)
	}
	return nil
}

// layOut writes a record's compact fields, breaking lines between them and between the items of their lists of records.
func (w *dumpWriter) layOut(fields []byte) {
	nesting, brokenNesting, written := 0, 0, 0
	writeTo := func(end int) {
		_, _ = w.out.Write(fields[written:end]) // The next write reports a failure.
		written = end
	}
	for i := 0; i < len(fields); i++ {
		switch c := fields[i]; c {
		case '"':
			for i++; fields[i] != '"'; i++ {
				if fields[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if nesting++; nesting == 1 && c == '[' && fields[i+1] == '{' {
				brokenNesting = 1
				writeTo(i + 1)
				w.newLine(+1)
			}
		case '}', ']':
			if nesting--; nesting < brokenNesting {
				brokenNesting = 0
				writeTo(i)
				w.newLine(-1)
			}
		case ',', ':':
			writeTo(i + 1)
			if c == ',' && nesting == brokenNesting {
				w.newLine(0)
			} else {
				w.write(" ")
			}
		}
	}
	writeTo(len(fields))
}

func (w *dumpWriter) newLine(deeper int) {
	w.depth += deeper
	w.write("\n")
	w.write(strings.Repeat("  ", max(w.depth, 0)))
}

func (w *dumpWriter) write(text string) {
	if w.err == nil {
		_, w.err = w.out.WriteString(text)
	}
}
