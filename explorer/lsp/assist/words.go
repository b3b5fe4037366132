package assist

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
)

// optionalKeywords are offered only by an engine that lists them.
var optionalKeywords = catalog.NewWords("ilike qualify returning")

// builtIns returns the engine's keywords and functions that fit the place, and begin with what was typed.
func (c *completion) builtIns() (candidates []Candidate) {
	if c.typing.Quote != "" {
		return nil
	}
	for _, keyword := range c.typing.Keywords {
		lower := catalog.Lower(keyword)
		if !strings.HasPrefix(lower, c.typed) || optionalKeywords.Has(lower) && !slices.Contains(c.System.Keywords, lower) {
			continue
		}
		if c.typed != "" && c.typed == c.typing.Typed {
			keyword = lower
		}
		candidates = append(candidates, Candidate{Kind: Keyword, Name: keyword, SQL: keyword, Label: keyword})
	}
	if !c.typing.ExpectsValue {
		return candidates
	}
	for _, call := range c.System.Functions {
		if name, _, _ := strings.Cut(call, "("); strings.HasPrefix(name, c.typed) {
			candidates = append(candidates, Candidate{Kind: BuiltIn, Name: name, SQL: name, Label: name, Detail: call})
		}
	}
	return candidates
}

// addLabels offers the labels of the enum column that the value is compared with or assigned to.
func (c *completion) addLabels(other *sqlscope.Counterpart) {
	column, _ := c.columns.Find(other.Scope, other.Parts)
	origin := column.Origin
	if other.Role == sqlscope.Table {
		origin = nil
		if set := c.columns.Of(other.FromItem); set.IsComplete && other.Place < len(set.Columns) {
			origin = set.Columns[other.Place].Origin
		}
	}
	if origin == nil {
		return
	}
	for _, literal := range c.literalsOf(origin.Type) {
		label, _, _ := catalog.CutQuoted(literal)
		c.offer(label, func() Candidate { return Candidate{Kind: Label, SQL: literal, Detail: "enum label"} })
	}
}

// literalsOf returns an enum's labels as SQL, whether the type spells them out or is a name.
func (c *completion) literalsOf(declared string) (literals []string) {
	tokens := sqltext.Tokenize(c.Policy, declared)
	if labels, rest := tokens.Group(); tokens.At(0).Is("enum") && len(rest) == 0 {
		for label := range labels.Items() {
			literals = append(literals, label.Source(declared))
		}
		return literals
	}
	for _, object := range c.TypesNamed(declared) {
		if definition, _ := c.Definition(object.Ref); definition != nil {
			for _, label := range definition.Details.Labels {
				literals = append(literals, sqltext.Literal(label))
			}
		}
	}
	return literals
}
