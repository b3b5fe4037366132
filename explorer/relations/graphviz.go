package relations

import (
	"bufio"
	"fmt"
	"html"
	"strings"
)

// graphviz draws each entity as a table, and each key between the rows of its first columns.
type graphviz struct {
	out *bufio.Writer
}

func (g graphviz) begin() {
	fmt.Fprint(g.out, `digraph schema {
  rankdir=LR;
  ranksep=0.8;
  node [shape=plain, fontname="Helvetica", fontsize=11];
  edge [dir=both, color="#57606a", fontname="Helvetica", fontsize=9];
`)
}

func (g graphviz) entity(e *entity) {
	const grey = `<font color="#57606a">%s </font>`
	fmt.Fprintf(g.out, "\n  %s [tooltip=%s, label=<<table border=\"1\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"4\" color=\"#8c959f\">\n",
		dotString(e.dotted), dotString(joinPresent(": ", e.dotted, e.comment)))
	heading := "<b>" + dotMarkup(e.dotted) + "</b>"
	if e.remark != "" {
		heading += fmt.Sprintf(grey, " ("+dotMarkup(e.remark)+")")
	}
	fmt.Fprintf(g.out, "    <tr><td bgcolor=\"#ddf4ff\">%s</td></tr>\n", heading)
	for i, a := range e.attributes {
		fmt.Fprintf(g.out, `    <tr><td port="c%d" align="left"`, i)
		if a.comment != "" {
			// Graphviz shows a cell's tooltip only if the cell is a link.
			fmt.Fprintf(g.out, ` href="#" tooltip="%s"`, dotMarkup(a.comment))
		}
		fmt.Fprintf(g.out, ">%s  "+grey+"</td></tr>\n", dotMarkup(a.name), dotMarkup(joinPresent("  ", a.dataType, a.keys.String())))
	}
	fmt.Fprintln(g.out, "  </table>>];")
}

func (g graphviz) relationship(r *relationship) {
	style := `style=dashed, dir=forward, arrowhead=vee`
	if r.key != nil {
		style = fmt.Sprintf("arrowtail=%s, arrowhead=%s", either(r.single, "teeodot", "crowodot"), either(r.required, "teetee", "teeodot"))
	}
	if r.reason != "" {
		style += ", style=dotted, tooltip=" + dotString(r.reason)
	}
	if len(r.from.columns) != 1 || r.reason != "" {
		style += ", label=" + dotString(r.label())
	}
	// Room for a self reference is kept on the east side only.
	side := either(r.from.title == r.to.title, ":e", "")
	fmt.Fprintf(g.out, "  %s%s -> %s%[2]s [%[4]s];\n", dotPort(r.from), side, dotPort(r.to), style)
}

func (g graphviz) end() {
	fmt.Fprintln(g.out, "}")
}

func dotPort(at end) string {
	if len(at.columns) == 0 {
		return dotString(at.dotted)
	}
	return fmt.Sprintf("%s:c%d", dotString(at.dotted), at.first)
}

// dotString escapes & because Graphviz reads entities in plain strings too.
func dotString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`).Replace(dotText(text)) + `"`
}

// dotMarkup doubles backslashes, or \N would become the node's name.
func dotMarkup(text string) string {
	return strings.ReplaceAll(html.EscapeString(dotText(text)), `\`, `\\`)
}

// dotText keeps text under the 16 KiB that Graphviz allows a token, and free of what XML forbids.
func dotText(text string) string {
	const longest = 2000
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`).Replace(text)
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
