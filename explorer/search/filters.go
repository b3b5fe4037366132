package search

import (
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// kindName is a value of kind:, which selects objects of one kind or parts of some.
type kindName struct {
	noun, plural string
	kinds        []catalog.Kind
	parts        []catalog.PartKind
}

func partKindNames() []kindName {
	one := func(kind catalog.PartKind, plural string) kindName {
		return kindName{noun: string(kind), plural: plural, parts: []catalog.PartKind{kind}}
	}
	names := []kindName{
		one(catalog.PartForeignKey, "foreign keys"), one(catalog.PartKind(catalog.PrimaryKey), "primary keys"),
		one(catalog.PartKind(catalog.Unique), "unique constraints"), one(catalog.PartKind(catalog.Check), "checks"),
		one(catalog.PartKind(catalog.Exclusion), "exclusions"), one(catalog.PartKind(catalog.NotNull), "not nulls"),
	}
	constraints := kindName{noun: "constraint", plural: "constraints"}
	for _, name := range names {
		constraints.parts = append(constraints.parts, name.parts...)
	}
	return append(names, constraints,
		one(catalog.PartColumn, "columns"), one(catalog.PartField, "fields"), one(catalog.PartIndex, "indexes"), one(catalog.PartTrigger, "triggers"),
		one(catalog.PartPolicy, "policies"), one(catalog.PartRule, "rules"), one(catalog.PartLabel, "labels"),
	)
}

// inDDL is the filter that searches DDL instead of names.
const inDDL = "in:ddl"

// filters narrow a query. Each passes any of its values, and an empty one passes everything.
type filters struct {
	// kinds and parts are one filter.
	kinds []catalog.Kind
	parts []catalog.PartKind
	// types and schemas are in lower case.
	types, schemas []string
	inDDL          bool
}

// add takes in a term such as kind:view, if that is what it is. A value that is
// not typed yet filters nothing.
func (f *filters) add(term string, x *Index) (isFilter bool, err error) {
	key, value, found := strings.Cut(fold(term), ":")
	if inside, _, quoted := cutQuoted(value); quoted {
		value = inside
	}
	switch {
	case found && strings.HasPrefix(inDDL, key+":"+value):
		f.inDDL = true
	case !found || key != "kind" && key != "type" && key != "schema":
		return false, nil
	case value == "":
	case key == "type":
		f.types = append(f.types, value)
	case key == "schema":
		f.schemas = append(f.schemas, value)
	default:
		err = f.addKinds(value, x.kinds())
	}
	return true, err
}

func (f *filters) addKinds(list string, known []kindName) error {
	for typed := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		start, before := strings.NewReplacer("_", " ", "-", " ").Replace(typed), len(f.kinds)+len(f.parts)
		isWhole := func(name kindName) bool { return name.noun == start || name.plural == start }
		isStart := !slices.ContainsFunc(known, isWhole)
		for _, name := range known {
			if isWhole(name) || isStart && (strings.HasPrefix(name.noun, start) || strings.HasPrefix(name.plural, start)) {
				f.kinds, f.parts = append(f.kinds, name.kinds...), append(f.parts, name.parts...)
			}
		}
		if len(f.kinds)+len(f.parts) == before {
			return fmt.Errorf("there is no kind %q; use one of table, view, column, index, constraint, trigger, policy, rule, label, field and the tree's other kinds", typed)
		}
	}
	return nil
}

// kinds lists the kinds of every engine, any others that the index holds, and those of parts.
func (x *Index) kinds() []kindName {
	kinds := catalog.ShippedKinds()
	for _, d := range x.databases {
		for _, group := range d.objects.groups {
			if !slices.Contains(kinds, group.kind) {
				kinds = append(kinds, group.kind)
			}
		}
	}
	names := partKindNames()
	for _, kind := range kinds {
		names = append(names, kindName{noun: kind.Noun(), plural: kind.Plural(), kinds: []catalog.Kind{kind}})
	}
	return names
}

func (f *filters) hasKinds() bool {
	return len(f.kinds)+len(f.parts) > 0
}

func (f *filters) isEmpty() bool {
	return !f.hasKinds() && len(f.types)+len(f.schemas) == 0
}

func (f *filters) passesObject(kind catalog.Kind) bool {
	return len(f.types) == 0 && (!f.hasKinds() || slices.Contains(f.kinds, kind))
}

func (f *filters) passesPart(kind catalog.PartKind) bool {
	return !f.hasKinds() || slices.Contains(f.parts, kind)
}

// passesColumnsOf lets kind:view type:jsonb mean the jsonb columns of views. Those of a type are fields too.
func (f *filters) passesColumnsOf(kind catalog.Kind) bool {
	return f.passesPart(catalog.PartColumn) || kind == catalog.Type && f.passesPart(catalog.PartField) ||
		len(f.types) > 0 && slices.Contains(f.kinds, kind)
}

// passesType looks for the start of a word: json finds jsonb, but int does not find point.
func (f *filters) passesType(dataType text) bool {
	has := func(words string) bool { return dataType.indexWord(words, 0) >= 0 }
	return len(f.types) == 0 || slices.ContainsFunc(f.types, func(typed string) bool {
		name, modifier := standardType(typed)
		return has(typed) || has(name) && has(modifier)
	})
}

// standardType spells out a common short form, as catalogs do. A precision may stand between the two parts.
func standardType(typed string) (name, modifier string) {
	switch typed {
	case "varchar":
		return "character varying", ""
	case "timestamptz":
		return "timestamp", "with time zone"
	case "int2":
		return "smallint", ""
	case "int4":
		return "integer", ""
	case "int8":
		return "bigint", ""
	case "float8":
		return "double", ""
	case "decimal":
		return "numeric", ""
	default:
		return typed, ""
	}
}

// schemaFilter takes a value for the whole name of a schema if one has it, and otherwise for its start.
func (f *filters) schemaFilter(x *Index) func(schema text) bool {
	isWhole := map[string]bool{}
	for _, typed := range f.schemas {
		isWhole[typed] = slices.ContainsFunc(x.databases, func(d database) bool {
			return slices.ContainsFunc(d.objects.groups, func(g group) bool { return d.objects.schemas.text(g.qualifier).folded == typed })
		})
	}
	return func(schema text) bool {
		return len(f.schemas) == 0 || slices.ContainsFunc(f.schemas, func(typed string) bool {
			return schema.folded == typed || strings.HasPrefix(schema.folded, typed) && !isWhole[typed]
		})
	}
}
