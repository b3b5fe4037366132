package detail

import (
	"schematree/dialects/catalog"
	"schematree/tui/paint"
)

// findings lists the flaws of the page's own object.
func (w *writer) findings(object *catalog.Description) {
	findings, err := w.catalog.Findings(object)
	if err != nil {
		w.paragraph(paint.Bad, err.Error())
	}
	if len(findings) > 0 {
		w.heading("Findings", len(findings))
	}
	for _, finding := range findings {
		lines := paint.Plain.Wrap(finding.Message, w.width-hangingIndent)
		w.add(paint.Words(paint.Warning.Text("!"), lines[0]))
		w.add(paint.Indent(hangingIndent, lines[1:])...)
	}
}
