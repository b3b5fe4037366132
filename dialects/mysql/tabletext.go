package mysql

import (
	"regexp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

var partitionClause = regexp.MustCompile(`\n(?:/\*!\d+)? PARTITION BY (.*)`)

// tableText completes a table from SHOW CREATE TABLE, which prints each clause on a line of its own.
type tableText struct {
	*pendingObject
	// The parts that information_schema got wrong or left unfinished.
	inexactDefaults, irregularIndexes []string
}

// readAll keeps the statement as the table's definition, and reads its clauses.
func (t tableText) readAll(text string) {
	text = sanitize(text)
	if engine, _ := t.Details.Option(engineOption); engine == "SPIDER" {
		text = hideSpiderPassword(text)
	}
	t.Details.Definition = text
	t.readClauses(text)
	if match := partitionClause.FindStringSubmatch(text); match != nil {
		t.Details.PartitionKey = strings.TrimSpace(versionComment.ReplaceAllString(match[1], ""))
	}
}

func (t tableText) readClauses(text string) {
	columns := make(map[string]*catalog.Column, len(t.Details.Columns))
	for i := range t.Details.Columns {
		columns[t.Details.Columns[i].Name] = &t.Details.Columns[i]
	}
	body, _ := sqltext.Tokenize(policy, text).Group()
	for tokens := range body.Items() {
		switch c, first := (clause{text, tokens}), tokens.At(0); {
		case first.Kind == sqltext.Quoted:
			if column := columns[first.Ident().Text]; column != nil {
				t.readColumn(column, c)
			}
		case first.Is("constraint") && tokens.At(2).Is("check"):
			t.addCheck(catalog.Constraint{Name: tokens[1].Ident().Text, Definition: c.from(2).line()})
		case first.Is("constraint"):
			t.readActions(c)
		case first.Is("key"), tokens.At(1).Is("key"):
			t.readIndex(c)
		}
	}
}

func (t tableText) addCheck(check catalog.Constraint) {
	check.Kind = catalog.Check
	t.Details.Constraints = append(t.Details.Constraints, check)
}

func (t tableText) readColumn(column *catalog.Column, c clause) {
	if value := c.after("default").value(); value != "" && slices.Contains(t.inexactDefaults, column.Name) {
		column.Default = value
	}
	if expression := c.after("as"); expression.tokens.At(0).Is("(") {
		column.Generated = expression.inside().source()
	}
	// MariaDB names a column's check after the column.
	if check := c.after("check").value(); check != "" {
		t.addCheck(catalog.Constraint{Name: column.Name, Columns: []string{column.Name}, Definition: "CHECK " + check})
	}
}

func (t tableText) readActions(c clause) {
	name := c.tokens.At(1).Ident().Text
	if i := slices.IndexFunc(t.Links.ForeignKeys, func(key catalog.ForeignKey) bool { return key.Name == name }); i >= 0 {
		key := &t.Links.ForeignKeys[i]
		key.OnDelete, key.OnUpdate = actionOf(c.after("delete").source()), actionOf(c.after("update").source())
	}
}

func (t tableText) readIndex(c clause) {
	name := c.after("key").tokens.At(0).Ident().Text
	if c.tokens[0].Is("primary") {
		name = primaryName
	}
	i := slices.IndexFunc(t.Details.Indexes, func(index catalog.Index) bool { return index.Name == name })
	if i < 0 || !slices.Contains(t.irregularIndexes, name) {
		return
	}
	index := &t.Details.Indexes[i]
	index.Definition = "ALTER TABLE " + policy.AlwaysQuote(t.Object.Ref.Name) + " ADD " + c.line()
	for i, part := range slices.Collect(c.inside().tokens.Items()) {
		if i < len(index.Parts) && index.Parts[i].Column == "" {
			index.Parts[i].Expression = clause{c.text, part}.inside().source()
		}
	}
}

// clause is a run of the tokens of text.
type clause struct {
	text   string
	tokens sqltext.Tokens
}

func (c clause) from(i int) clause {
	return clause{c.text, c.tokens.From(i)}
}

// after is what follows a keyword, which is nothing if the keyword is absent.
func (c clause) after(keyword string) clause {
	return c.from(c.tokens.Index(keyword) + 1)
}

// inside is what the first parentheses hold.
func (c clause) inside() clause {
	inside, _ := c.tokens.Group()
	return clause{c.text, inside}
}

func (c clause) source() string {
	return c.tokens.Source(c.text)
}

// line is source with the rest of its line, where options may stand in comments.
func (c clause) line() string {
	rest, _, _ := strings.Cut(c.text[c.tokens[len(c.tokens)-1].End():], "\n")
	return c.source() + versionComment.ReplaceAllString(strings.TrimSuffix(rest, ","), "")
}

// value is the text up to the first space outside parentheses and quotes.
func (c clause) value() string {
	depth := 0
	for i, token := range c.tokens {
		switch {
		case depth == 0 && i > 0 && token.Start > c.tokens[i-1].End():
			return c.tokens[:i].Source(c.text)
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		}
	}
	return c.source()
}
