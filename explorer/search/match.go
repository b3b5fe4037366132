package search

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// Match is an object, a part of one, or a line of its DDL.
type Match struct {
	catalog.Ref
	// Column is set for a column and for what is nested in it. Type is that of a column or a field.
	Column  string `json:"column,omitempty"`
	Type    string `json:"type,omitempty"`
	Comment string `json:"comment,omitempty"`
	// InComment says that the comment matched, rather than the name.
	InComment bool `json:"in_comment,omitempty"`
	// Part and PartKind are as in catalog.Place, but empty for a column.
	Part     string           `json:"part,omitempty"`
	PartKind catalog.PartKind `json:"part_kind,omitempty"`
	// Line is the line of DDL that matched, and LineNumber counts from one.
	Line       string `json:"line,omitempty"`
	LineNumber int    `json:"line_number,omitempty"`
	// Close says that the name matched, and by more than scattered letters.
	Close bool `json:"-"`
	// Scattered says that nothing better than scattered letters matched.
	Scattered bool `json:"-"`
	// Label is the dotted name, with its database unless that is the current one.
	Label Highlighted `json:"-"`
	// Excerpt is the comment or the Line, from shortly before what matched in it.
	Excerpt Highlighted `json:"-"`

	// Before and After are as in catalog.Place.
	Before, After string `json:"-"`
}

// Place is where the match leads.
func (m Match) Place() catalog.Place {
	if m.Column != "" && m.PartKind != catalog.PartField {
		return catalog.Place{Ref: m.Ref, Part: m.Column, PartKind: catalog.PartColumn}
	}
	return catalog.Place{Ref: m.Ref, Part: m.Part, PartKind: m.PartKind, Before: m.Before, After: m.After}
}

// LabelUnder is Label without the schema, where the engine has just one and the query did not name it.
func (m Match) LabelUnder(policy catalog.Policy) Highlighted {
	if policy.Qualifier != catalog.Unqualified || m.Label[0].Matched || m.Kind.IsDatabaseLevel() {
		return m.Label
	}
	label := slices.Clone(m.Label)
	label[0].Text = strings.TrimPrefix(label[0].Text, display.Line(m.Schema)+".")
	return label
}

// Noun says what the match is: "column", "materialized view".
func (m Match) Noun() string {
	switch {
	case m.PartKind != "":
		return string(m.PartKind)
	case m.Column == "":
		return m.Kind.Noun()
	case m.Kind == catalog.Type:
		return string(catalog.PartField)
	default:
		return string(catalog.PartColumn)
	}
}

// Highlighted is one line that is safe for a terminal, cut where matched letters begin and end.
type Highlighted []Span

// Span is a run of letters that all matched, or all did not.
type Span struct {
	Text    string
	Matched bool
}

func (h Highlighted) String() string {
	var line strings.Builder
	for _, span := range h {
		line.WriteString(span.Text)
	}
	return line.String()
}

func (h Highlighted) with(plain string, matched matchedBytes) Highlighted {
	for start := 0; start < len(plain); {
		span, end := Span{Matched: matched != nil && matched[start]}, len(plain)
		if matched != nil {
			if length := slices.Index(matched[start:], !span.Matched); length >= 0 {
				end = start + length
			}
		}
		span.Text, start = display.Line(plain[start:end]), end
		if last := len(h) - 1; last >= 0 && h[last].Matched == span.Matched {
			h[last].Text += span.Text
		} else {
			h = append(h, span)
		}
	}
	return h
}

func (x *Index) toMatch(h hit, q *query) Match {
	d := &x.databases[h.database]
	m := Match{Ref: d.objects.ref(d.name.spelled, h.object), InComment: h.interpretation == byComment, Close: h.rank < rank(commented)*tierUnit}
	comment := d.objects.comments.text(d.objects.list[h.object].comment)
	names := []string{qualifierOf(m.Ref), m.Name}
	if h.column != noColumn {
		c, column := d.columns, d.columns.list[h.column]
		m.Column, m.Type, comment = c.names.text(column.name).spelled, c.types.text(column.dataType).spelled, c.comments.text(column.comment)
		names = append(names, m.Column)
	}
	if in := h.inner; in != nil {
		names, comment = append(names, in.path...), text{}
		m.setPart(in)
	}
	var parts interpretation
	var inComment matchedBytes
	if m.InComment {
		inComment = make(matchedBytes, len(comment.spelled))
		q.whole.matchComment(comment, inComment)
	} else if !q.inDDL {
		parts = q.interpretations[h.interpretation]
		m.Scattered = len(parts) > 0 && parts[0].nameCost(textOf(names[len(names)-1])) >= costOf(scattered, 0)
	}
	switch isOwn := m.Kind.IsDatabaseLevel(); {
	case len(parts) > len(names) || m.Database != x.snapshot.Current && (m.Schema != "" || isOwn):
		names = slices.Insert(names, 0, m.Database)
	case isOwn:
		names = names[1:]
	}
	m.Comment, m.Label, m.Excerpt = comment.spelled, label(names, parts), excerpt(comment.spelled, inComment, commentContext)
	if m.Kind.IsRoutine() && h.column == noColumn {
		m.Label = m.Label.with("("+m.Signature+")", nil)
	}
	if q.inDDL {
		return m.withLine(h.inner.before, h.inner.after, len(q.whole.folded))
	}
	return m
}

func (m *Match) setPart(in *inner) {
	m.PartKind, m.Type = in.kind, in.dataType
	if len(in.path) > 1 {
		m.Column = in.path[0]
	}
	if in.kind == catalog.PartField {
		m.Part = catalog.Field{Path: in.path[1:]}.PathFrom(m.Column)
	} else if len(in.path) > 0 {
		m.Part = in.path[len(in.path)-1]
	}
}

func label(names []string, parts interpretation) (h Highlighted) {
	for i, name := range names {
		if i > 0 {
			h = h.with(".", nil)
		}
		matched := make(matchedBytes, len(name))
		if part := len(names) - 1 - i; part < len(parts) {
			parts[part].matchName(textOf(name), matched)
		}
		h = h.with(name, matched)
	}
	return h
}

// How many bytes an excerpt keeps before its match.
const (
	commentContext = 30
	lineContext    = 120
)

func excerpt(comment string, matched matchedBytes, contextBytes int) (h Highlighted) {
	comment = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(comment)
	if first := slices.Index(matched, true); first > contextBytes {
		start := first
		if space := strings.IndexByte(comment[first-contextBytes:first], ' '); space >= 0 {
			start = first - contextBytes + space + 1
		}
		h, comment, matched = h.with("…", nil), comment[start:], matched[start:]
	}
	return h.with(comment, matched)
}
