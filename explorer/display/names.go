package display

import (
	"strings"

	"schematree/dialects/catalog"
)

// Name is an object's own name, with a routine's signature: "orders", "total(bigint)".
func Name(ref catalog.Ref) string {
	return Line(ref.Name) + signature(ref)
}

// QualifiedName is Name after the object's schema, or its database where the
// engine has no schemas: "public.orders". It is for reading, so nothing is quoted.
func QualifiedName(policy catalog.Policy, ref catalog.Ref) string {
	if ref.Kind.IsDatabaseLevel() {
		return Name(ref)
	}
	switch policy.Qualifier {
	case catalog.ByDatabase:
		return Line(ref.Database) + "." + Name(ref)
	case catalog.Unqualified:
		return Name(ref)
	default:
		return Line(ref.Schema) + "." + Name(ref)
	}
}

// ShortName is target as seen from another object, with only the qualifiers that differ.
func ShortName(target catalog.Relation, from catalog.Ref) string {
	name := target.Name
	if target.Schema != "" && (target.Schema != from.Schema || target.Database != from.Database) {
		name = target.Schema + "." + name
	}
	if target.Database != from.Database {
		name = target.Database + "." + name
	}
	return Line(name)
}

// Kind is what an object is, with its size if known: "table · ~1.2M rows · 340 MiB".
func Kind(size catalog.Size) string {
	return strings.Join(words{size.Ref.Kind.Noun()}.addText("", Size(size)), " · ")
}

// List is names with commas between them.
func List(names []string) string {
	return Line(strings.Join(names, ", "))
}

func signature(ref catalog.Ref) string {
	if ref.Signature == "" && !ref.Kind.IsRoutine() {
		return ""
	}
	return "(" + Line(ref.Signature) + ")"
}

// ScopeName names an object as QualifiedName does, and says what anything wider is: "schema sales".
func ScopeName(policy catalog.Policy, scope catalog.Scope) string {
	switch {
	case scope.Level == catalog.LevelObject:
		return QualifiedName(policy, scope.Ref)
	case scope.Ref.Schema != "":
		return "schema " + Line(scope.Ref.Schema)
	default:
		return "database " + Line(scope.Ref.Database)
	}
}
