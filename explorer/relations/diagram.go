package relations

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/metacache"
)

// Format is a language of diagrams.
type Format string

// The formats.
const (
	Mermaid  Format = "mermaid"
	Graphviz Format = "dot"
	DBML     Format = "dbml"
)

// ParseFormat reads a format's name, in any case.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(name))
	if format.notation(nil) == nil {
		return "", fmt.Errorf("there is no diagram format %q; use %s, %s or %s", name, Mermaid, Graphviz, DBML)
	}
	return format, nil
}

// notation writes one format. It is given every entity before any relationship.
type notation interface {
	begin()
	entity(e *entity)
	relationship(r *relationship)
	end()
}

func (f Format) notation(out *bufio.Writer) notation {
	switch f {
	case Mermaid:
		return mermaid{out}
	case Graphviz:
		return graphviz{out}
	case DBML:
		return dbml{out, map[[2]string]bool{}}
	default:
		return nil
	}
}

// WriteDiagram draws a graph of the snapshot, holding one table's columns at a
// time. What it writes is safe for a terminal.
func (g *Graph) WriteDiagram(ctx context.Context, w io.Writer, snapshot *metacache.Snapshot, format Format) error {
	format, err := ParseFormat(string(format))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	notation := format.notation(out)
	titles := g.titles()
	relationships := make([]relationship, len(g.Edges))
	touching := make([][]*relationship, len(g.Nodes))
	for i, edge := range g.Edges {
		r := &relationships[i]
		*r = relationship{from: end{title: &titles[edge.From]}, to: end{title: &titles[edge.To]}, key: edge.Key, reason: display.Line(edge.Reason)}
		touching[edge.From] = append(touching[edge.From], r)
		if edge.To != edge.From {
			touching[edge.To] = append(touching[edge.To], r)
		}
	}

	notation.begin()
	for i, node := range g.Nodes {
		if err := ctx.Err(); err != nil {
			return err
		}
		object, err := snapshot.Describe(node.Ref)
		if err != nil {
			return err
		}
		notation.entity(newEntity(node, &titles[i], object, touching[i]))
	}
	for i := range relationships {
		notation.relationship(&relationships[i])
	}
	notation.end()
	return out.Flush()
}

// title names a node, with only the qualifiers that tell the graph's nodes apart.
type title struct {
	qualifier, name string
	// dotted is the two together. No two nodes have the same.
	dotted string
}

func (g *Graph) titles() []title {
	varies := func(part func(catalog.Ref) string) bool {
		return slices.ContainsFunc(g.Nodes, func(n Node) bool { return part(n.Ref) != part(g.Nodes[0].Ref) })
	}
	databases := varies(func(ref catalog.Ref) string { return ref.Database })
	schemas := databases || varies(func(ref catalog.Ref) string { return ref.Schema })
	titles := make([]title, len(g.Nodes))
	taken := distinct{}
	for i, node := range g.Nodes {
		var qualifiers []string
		if databases {
			qualifiers = append(qualifiers, display.Line(node.Ref.Database))
		}
		if schemas && node.Ref.Schema != "" {
			qualifiers = append(qualifiers, display.Line(node.Ref.Schema))
		}
		name := visible(node.Ref.Name)
		parts := append(slices.Clone(qualifiers), name)
		for j, part := range parts {
			if len(parts) > 1 && strings.Contains(part, ".") {
				parts[j] = `"` + part + `"`
			}
		}
		dotted := strings.Join(parts, ".")
		suffix := taken.suffix(dotted)
		titles[i] = title{strings.Join(qualifiers, "."), name + suffix, dotted + suffix}
	}
	return titles
}

// visible is a name as one safe line. No format takes an empty name, which SQLite does.
func visible(name string) string {
	if name == "" {
		return `""`
	}
	return display.Line(name)
}

// distinct keeps apart names that differ in the catalog but would be drawn alike.
type distinct map[string]int

func (d distinct) suffix(name string) string {
	d[name]++
	if d[name] == 1 {
		return ""
	}
	suffix := fmt.Sprintf(" (%d)", d[name])
	return suffix + d.suffix(name+suffix)
}
