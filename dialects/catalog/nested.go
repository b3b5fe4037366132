package catalog

import (
	"slices"
	"strings"
)

// Field is a field that a column's type spells out, as DuckDB's STRUCT and UNION do.
type Field struct {
	// Path leads from the column to the field. In a map it goes through "key" or "value".
	Path []string
	// Type is an outline, as that of Unnest.
	Type string
}

// Name is the last of the path.
func (f Field) Name() string {
	return f.Path[len(f.Path)-1]
}

// PathFrom names the field of a column as a Place does: who.address."post.code".
func (f Field) PathFrom(column string) string {
	names := append([]string{column}, f.Path...)
	for i, name := range names {
		if strings.ContainsAny(name, `."`) {
			names[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(names, ".")
}

// SplitPath is the reverse of PathFrom: the column, and then the fields.
func SplitPath(path string) []string {
	name, rest := cutName(path, ".")
	if rest == "" {
		return []string{name}
	}
	return append([]string{name}, SplitPath(rest)...)
}

// Unnest returns the fields within a type, each before its own, and the type without
// them: STRUCT(…)[]. A type that has none is returned as it is.
func Unnest(dataType string) (outline string, fields []Field) {
	name, members, suffix := splitType(dataType, "STRUCT", "UNION", "MAP")
	for i, member := range members {
		var field string
		if name == "MAP" {
			field = [...]string{"key", "value"}[min(i, 1)]
		} else if field, member = cutName(member, " "); member == "" {
			return dataType, nil
		}
		var inner []Field
		if members[i], inner = Unnest(member); name != "MAP" || inner != nil {
			fields = append(fields, Field{Path: []string{field}, Type: members[i]})
		}
		for _, f := range inner {
			fields = append(fields, Field{Path: slices.Insert(f.Path, 0, field), Type: f.Type})
		}
	}
	switch {
	case fields == nil:
		return dataType, nil
	case name == "MAP":
		return "MAP(" + strings.Join(members, ", ") + ")" + suffix, fields
	default:
		return name + "(…)" + suffix, fields
	}
}

// InlineLabels returns those of an enum or a set that a column's type spells out.
func InlineLabels(dataType string) []string {
	name, labels, _ := splitType(dataType, "ENUM", "enum", "set")
	for i, label := range labels {
		if strings.HasPrefix(label, "'") {
			labels[i], _, _ = CutQuoted(label)
		}
		if name != "ENUM" {
			labels[i] = labelEscapes.Replace(labels[i])
		}
	}
	return labels
}

// labelEscapes are MySQL's, which prints its types in lower case.
var labelEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00")

// splitType takes NAME(a, b)[] apart. There are no members unless NAME is one of names.
func splitType(dataType string, names ...string) (name string, members []string, suffix string) {
	name, rest, _ := strings.Cut(dataType, "(")
	if !slices.Contains(names, name) {
		return "", nil, ""
	}
	start, depth := 0, 0
	for i := 0; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '"' || c == '\'':
			_, after, _ := CutQuoted(rest[i:])
			i = len(rest) - len(after) - 1
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')':
			return name, append(members, strings.TrimSpace(rest[start:i])), rest[i+1:]
		case c == ',' && depth == 0:
			members, start = append(members, strings.TrimSpace(rest[start:i])), i+1
		}
	}
	return "", nil, ""
}

// cutName takes a name, bare or in double quotes, and the separator after it from the start of text.
func cutName(text, separator string) (name, rest string) {
	if strings.HasPrefix(text, `"`) {
		name, rest, _ = CutQuoted(text)
		return name, strings.TrimPrefix(rest, separator)
	}
	name, rest, _ = strings.Cut(text, separator)
	return name, rest
}
