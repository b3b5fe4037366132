package search

import (
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// ColumnKind is the kind of a match that is a column, and the value of kind: that selects those.
const ColumnKind catalog.Kind = "column"

// filters narrow a query. Each passes any of its values, and an empty one passes everything.
type filters struct {
	kinds []catalog.Kind
	// types and schemas are in lower case.
	types, schemas []string
}

// add takes in a term such as kind:view, if that is what it is. A value that is
// not typed yet filters nothing.
func (f *filters) add(term string, x *Index) (isFilter bool, err error) {
	key, value, found := strings.Cut(fold(term), ":")
	if inside, _, quoted := cutQuoted(value); quoted {
		value = inside
	}
	switch {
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

func (f *filters) addKinds(list string, known []catalog.Kind) error {
	for typed := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		start, before := strings.NewReplacer("_", " ", "-", " ").Replace(typed), len(f.kinds)
		isWhole := func(kind catalog.Kind) bool { return kind.Noun() == start || kind.Plural() == start }
		isStart := !slices.ContainsFunc(known, isWhole)
		for _, kind := range known {
			if isWhole(kind) || isStart && (strings.HasPrefix(kind.Noun(), start) || strings.HasPrefix(kind.Plural(), start)) {
				f.kinds = append(f.kinds, kind)
			}
		}
		if len(f.kinds) == before {
			return fmt.Errorf("there is no kind %q; use one of table, view, column, type, function and the tree's other kinds", typed)
		}
	}
	return nil
}

// kinds lists the kinds of every engine, and any others that the index holds.
func (x *Index) kinds() []catalog.Kind {
	kinds := append(catalog.ShippedKinds(), ColumnKind)
	for _, d := range x.databases {
		for _, group := range d.objects.groups {
			if !slices.Contains(kinds, group.kind) {
				kinds = append(kinds, group.kind)
			}
		}
	}
	return kinds
}

func (f *filters) isEmpty() bool {
	return len(f.kinds)+len(f.types)+len(f.schemas) == 0
}

func (f *filters) passesObject(kind catalog.Kind) bool {
	return len(f.types) == 0 && (len(f.kinds) == 0 || slices.Contains(f.kinds, kind))
}

// passesColumnsOf lets kind:view type:jsonb mean the jsonb columns of views.
func (f *filters) passesColumnsOf(kind catalog.Kind) bool {
	return len(f.kinds) == 0 || slices.Contains(f.kinds, ColumnKind) || len(f.types) > 0 && slices.Contains(f.kinds, kind)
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
