package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Name is an object's name as a person typed it. Parts left out are nil.
type Name struct {
	Database *Ident
	Schema   *Ident
	Object   Ident
	// Signature is the text between a routine's parentheses.
	Signature *string
}

// ParseName reads `table`, `schema.table`, `db.schema.table` or `db..table`,
// each optionally followed by a routine's signature in parentheses. Where schemas
// nest, the schema may have several parts.
func (p Policy) ParseName(text string) (Name, error) {
	parts, signature, err := p.splitName(strings.TrimSpace(text))
	var name Name
	if err == nil {
		name, err = p.NameOf(parts...)
	}
	if err != nil {
		return Name{}, fmt.Errorf("cannot read the name %q: %w", text, err)
	}
	name.Signature = signature
	return name, nil
}

// NameOf gives each dotted part its meaning. A zero Ident is a part left out.
func (p Policy) NameOf(parts ...Ident) (Name, error) {
	if len(parts) > 3 && p.SchemaJoint == "" {
		return Name{}, errors.New("it has more than three parts")
	}
	if len(parts) == 0 || parts[0] == (Ident{}) || parts[len(parts)-1] == (Ident{}) || len(parts) > 3 && slices.Contains(parts, Ident{}) {
		return Name{}, errors.New("a part is missing")
	}
	name := Name{Object: parts[len(parts)-1]}
	switch {
	case len(parts) >= 3 && parts[1] != Ident{}:
		name.Database, name.Schema = &parts[0], p.schemaOf(parts[1:len(parts)-1])
	case len(parts) == 3, len(parts) == 2 && p.Qualifier == ByDatabase:
		name.Database = &parts[0]
	case len(parts) == 2:
		name.Schema = p.schemaOf(parts[:1])
	}
	return name, nil
}

// schemaOf joins the parts of a schema's name. An unquoted one may be joined already, as it is shown.
func (p Policy) schemaOf(parts []Ident) *Ident {
	if p.SchemaJoint == "" {
		return &parts[0]
	}
	var levels []string
	for _, part := range parts {
		if part.Quoted {
			levels = append(levels, part.Text)
		} else {
			levels = append(levels, p.SplitSchema(part.Text)...)
		}
	}
	return &Ident{Text: p.JoinSchema(levels), Quoted: parts[0].Quoted}
}

// WithoutDatabase is for a name whose first part proves to be no database.
// Where schemas nest, that part is then the outermost schema.
func (p Policy) WithoutDatabase(name Name) Name {
	if p.SchemaJoint != "" && name.Database != nil && name.Schema != nil {
		outer := p.schemaOf([]Ident{*name.Database})
		name.Database, name.Schema = nil, &Ident{Text: outer.Text + p.SchemaJoint + name.Schema.Text}
	}
	return name
}

func (p Policy) splitName(rest string) (parts []Ident, signature *string, err error) {
	for {
		var part Ident
		if part, rest, err = p.cutIdent(strings.TrimSpace(rest)); err != nil {
			return nil, nil, err
		}
		parts = append(parts, part)
		rest = strings.TrimSpace(rest)
		switch {
		case rest == "":
			return parts, nil, nil
		case rest[0] == '.':
			rest = rest[1:]
		case rest[0] == '(' && strings.HasSuffix(rest, ")"):
			return parts, new(strings.TrimSpace(rest[1 : len(rest)-1])), nil
		default:
			return nil, nil, fmt.Errorf("%q is unexpected", rest)
		}
	}
}

func (p Policy) cutIdent(text string) (Ident, string, error) {
	if text != "" && strings.IndexByte(p.Quotes, text[0]) >= 0 {
		name, rest, closed := CutQuoted(text)
		if !closed {
			return Ident{}, "", errors.New("a quote is not closed")
		}
		return Ident{Text: name, Quoted: true}, rest, nil
	}
	end := strings.IndexAny(text, ".(")
	if end < 0 {
		end = len(text)
	}
	return Ident{Text: strings.TrimSpace(text[:end])}, text[end:], nil
}

// CutQuoted splits text, whose first byte is an opening quote, into what is
// quoted and what follows. A doubled quote stands for itself, except in brackets.
func CutQuoted(text string) (inside, rest string, closed bool) {
	quote := text[:1]
	if quote == "[" {
		return strings.Cut(text[1:], "]")
	}
	for end := 1; ; end += 2 {
		next := strings.Index(text[end:], quote)
		if next < 0 {
			return strings.ReplaceAll(text[1:], quote+quote, quote), "", false
		}
		end += next
		if !strings.HasPrefix(text[end+1:], quote) {
			return strings.ReplaceAll(text[1:end], quote+quote, quote), text[end+1:], true
		}
	}
}
