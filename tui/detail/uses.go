package detail

import (
	"schematree/dialects/catalog"
	"schematree/explorer/tree"
	"schematree/tui/paint"
)

// holders lists the columns that have a type, or the triggers that run a function.
func (w *writer) holders(details *catalog.Details) error {
	title, holders, err := w.catalog.Holders(details)
	if len(holders) > 0 {
		w.heading(title, len(holders))
	}
	for _, use := range holders {
		w.Links[len(w.Lines)] = tree.ObjectNode(w.Node.ConnIndex, use.Ref, use.Column())
		w.add(paint.Plain.Text(use.Title(details.Ref)).Cut(w.width))
	}
	return err
}
