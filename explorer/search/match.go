package search

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// Match is an object, or a column of one.
type Match struct {
	catalog.Ref
	// Column and its Type are empty when the match is the object itself.
	Column  string `json:"column,omitempty"`
	Type    string `json:"type,omitempty"`
	Comment string `json:"comment,omitempty"`
	// InComment says that the comment matched, rather than the name.
	InComment bool `json:"in_comment,omitempty"`
	// Close says that the name matched, and by more than scattered letters.
	Close bool `json:"-"`
	// Label is the dotted name, with its database unless that is the current one.
	Label Highlighted `json:"-"`
	// Excerpt is the comment on one line, from shortly before what matched in it.
	Excerpt Highlighted `json:"-"`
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
	if m.Column != "" {
		return ColumnKind.Noun()
	}
	return m.Kind.Noun()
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
	m := Match{Ref: d.objects.ref(d.name, h.object), InComment: h.interpretation == byComment, Close: h.rank < rank(commented)*tierUnit}
	comment := d.objects.comments.text(d.objects.list[h.object].comment)
	names := []string{qualifierOf(m.Ref), m.Name}
	if h.column != noColumn {
		c, column := d.columns, d.columns.list[h.column]
		m.Column, m.Type, comment = c.names.text(column.name).spelled, c.types.text(column.dataType).spelled, c.comments.text(column.comment)
		names = append(names, m.Column)
	}
	var parts interpretation
	var inComment matchedBytes
	if m.InComment {
		inComment = make(matchedBytes, len(comment.spelled))
		q.whole.matchComment(comment, inComment)
	} else {
		parts = q.interpretations[h.interpretation]
	}
	switch isOwn := m.Kind.IsDatabaseLevel(); {
	case len(parts) > len(names) || m.Database != x.current && (m.Schema != "" || isOwn):
		names = slices.Insert(names, 0, m.Database)
	case isOwn:
		names = names[1:]
	}
	m.Comment, m.Label, m.Excerpt = comment.spelled, label(names, parts), excerpt(comment.spelled, inComment)
	if m.Kind.IsRoutine() && h.column == noColumn {
		m.Label = m.Label.with("("+m.Signature+")", nil)
	}
	return m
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

func excerpt(comment string, matched matchedBytes) (h Highlighted) {
	const contextBytes = 30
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
