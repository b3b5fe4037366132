package postgres

import (
	"bytes"
)

// scanDefault asks for each distinct default to be printed once. A generated
// column's expression holds column numbers, and so is printed for each table.
func (d *detailsRead) scanDefault(o *object, row *row) {
	key := columnKey{o, row.int()}
	if !o.has(key.number) {
		return
	}
	if o.attributes[key.number-1].generated {
		d.request(o, generatedText, o.id, key.number, func(text string) { key.column().Generated = text })
		return
	}
	tree := withoutLocations(row.bytes())
	shared := d.defaults[string(tree)]
	if shared == nil {
		shared = &sharedDefault{text: len(d.texts), callsNextval: bytes.Contains(tree, []byte(nextvalCall))}
		d.defaults[string(tree)] = shared
		d.request(o, defaultText, o.id, key.number, shared.deliver)
	} else {
		d.texts[shared.text].owners = append(d.texts[shared.text].owners, o)
	}
	shared.columns = append(shared.columns, key)
	if shared.callsNextval {
		d.numbered = append(d.numbered, key)
	}
}

// nextvalCall is how an expression's tree names nextval.
const nextvalCall = ":funcid 1574 "

// sharedDefault is the columns that have one expression as their default.
type sharedDefault struct {
	columns []columnKey
	// text is its place in reading.texts.
	text         int
	callsNextval bool
}

func (s *sharedDefault) deliver(text string) {
	for _, key := range s.columns {
		key.column().Default = text
	}
}

// withoutLocations drops from a tree where each node stood in the statement
// that made it, which is all that tells most defaults apart. No name can look
// like a location, as its spaces and a leading digit are escaped.
func withoutLocations(tree []byte) []byte {
	kept := make([]byte, 0, len(tree))
	for piece := range bytes.SplitAfterSeq(tree, []byte(" :location ")) {
		kept = append(kept, bytes.TrimLeft(piece, "0123456789")...)
	}
	return kept
}
