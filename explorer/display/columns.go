package display

import (
	"regexp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// Column is the wording of one column. All of it is safe to print.
type Column struct {
	Name, Type string
	Keys       Keys
	// Targets are where its foreign keys lead: "→ customers.id".
	Targets []string
	// Notes are the rest of its definition: "identity", "null", "default 'new'".
	Notes   []string
	Comment string
}

// Keys says which keys a column is part of.
type Keys struct {
	Primary, Foreign bool
	// Unique is set only if the column is unique by itself, and not as the primary key.
	Unique bool
}

// String is the column's badges: "PK", "FK", "UQ", "PK FK" or nothing.
func (k Keys) String() string {
	return strings.Join(words{}.add(k.Primary, "PK").add(k.Foreign, "FK").add(k.Unique, "UQ"), " ")
}

// Remarks is the targets and the notes on one line.
func (c Column) Remarks() string {
	return strings.Join(slices.Concat(c.Targets, c.Notes), ", ")
}

// Columns words every column of an object, in order. Links may be empty.
func Columns(details *catalog.Details, links catalog.Links) []Column {
	columns := make([]Column, len(details.Columns))
	byName := make(map[string]*Column, len(columns))
	for i := range columns {
		c := &details.Columns[i]
		columns[i] = Column{Name: Line(c.Name), Type: Line(c.Type), Notes: ColumnNotes(c), Comment: Inline(c.Comment)}
		byName[c.Name] = &columns[i]
	}
	for _, key := range details.UniqueKeys() {
		if column := byName[key[0]]; column != nil && len(key) == 1 {
			column.Keys.Unique = !slices.Equal(details.PrimaryKey, key)
		}
	}
	for _, name := range details.PrimaryKey {
		if column := byName[name]; column != nil {
			column.Keys.Primary = true
		}
	}
	for _, key := range links.ForeignKeys {
		for i, name := range key.Columns {
			target := "→ " + ShortName(key.Target, links.Ref)
			if i < len(key.TargetColumns) {
				target += "." + Line(key.TargetColumns[i])
			}
			if column := byName[name]; column != nil && !slices.Contains(column.Targets, target) {
				column.Keys.Foreign, column.Targets = true, append(column.Targets, target)
			}
		}
	}
	return columns
}

const defaultLabel = "default "

var (
	longType   = regexp.MustCompile(`^(?i)(?:(timestamp|time)(\(\d+\))? with(out)? time zone|character( varying)?)(\(\d+\))?((?:\[\])*)$`)
	sequenceOf = regexp.MustCompile(`^` + defaultLabel + `nextval\('([^']+)'(?:::regclass)?\)$`)
	// castLiteral is a string with the cast that PostgreSQL prints after each.
	castLiteral = regexp.MustCompile(`^(` + defaultLabel + `'(?:[^']|'')*')::(.+)$`)
)

// BriefColumns is Columns for a narrow pane: varchar for character varying, and defaults without the casts that go without saying.
func BriefColumns(details *catalog.Details, links catalog.Links) []Column {
	columns := Columns(details, links)
	for i := range columns {
		c := &columns[i]
		for j, note := range c.Notes {
			if !strings.HasPrefix(note, defaultLabel) {
				continue
			}
			if match := sequenceOf.FindStringSubmatch(note); match != nil {
				c.Notes[j] = "nextval(" + briefSequence(match[1], details.Ref, c.Name) + ")"
			} else if match := castLiteral.FindStringSubmatch(note); match != nil && strings.HasPrefix(c.Type+"(", match[2]+"(") {
				c.Notes[j] = match[1]
			}
		}
		c.Type = BriefType(c.Type)
	}
	return columns
}

// briefSequence leaves out the table's own schema, and a name that only repeats those of the table and the column.
func briefSequence(name string, table catalog.Ref, column string) string {
	name = strings.TrimPrefix(name, table.Schema+".")
	if strings.Trim(name, `"`) == table.Name+"_"+column+"_seq" {
		return "…"
	}
	return name
}

// BriefType is the short name of one of the standard's long types, in the same case. Any other type is left as it is.
func BriefType(name string) string {
	if len(name) < len("character") {
		return name
	}
	match := longType.FindStringSubmatch(name)
	if match == nil {
		return name
	}
	var brief string
	switch temporal, isZoneless, isVarying := match[1], match[3] != "", match[4] != ""; {
	case temporal != "" && isZoneless:
		brief = temporal
	case temporal != "":
		brief = temporal + "tz"
	case isVarying:
		brief = "varchar"
	default:
		brief = "char"
	}
	if name == strings.ToUpper(name) {
		brief = strings.ToUpper(brief)
	}
	return brief + match[2] + match[5] + match[6]
}

// ColumnNotes is what a column's definition says beyond its name and type.
func ColumnNotes(c *catalog.Column) []string {
	identity := "identity"
	if c.Identity == catalog.AutoIncrement {
		identity = string(c.Identity)
	}
	return words{}.
		add(c.Identity != "", identity).
		add(c.Nullable, "null").
		addText(defaultLabel, c.Default).
		addText("generated as ", c.Generated).
		addText("collate ", c.Collation).
		addText("", c.Extra).
		add(c.Inherited, "inherited")
}

// Unnest shortens the types of those of an object's columns that nest fields, and returns the fields of each.
func Unnest(columns []Column, details *catalog.Details) [][]catalog.Field {
	nested := make([][]catalog.Field, len(columns))
	for i := range columns {
		if outline, fields := catalog.Unnest(details.Columns[i].Type); fields != nil {
			columns[i].Type, nested[i] = Line(outline), fields
		}
	}
	return nested
}
