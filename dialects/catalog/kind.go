package catalog

import "strings"

// Kind is a type of object. A dialect may report kinds beyond those below.
type Kind string

// The kinds that the shipped engines have.
const (
	Table            Kind = "table"
	View             Kind = "view"
	MaterializedView Kind = "materialized_view"
	ForeignTable     Kind = "foreign_table"
	VirtualTable     Kind = "virtual_table"
	Sequence         Kind = "sequence"
	Type             Kind = "type"
	Function         Kind = "function"
	Procedure        Kind = "procedure"
	Macro            Kind = "macro"
)

// IsRoutine reports whether objects of this kind are called, and have a signature.
func (k Kind) IsRoutine() bool {
	return k == Function || k == Procedure || k == Macro
}

// IsRelation reports whether objects of this kind have rows and relationships.
// Kinds particular to one engine, such as synonyms, do.
func (k Kind) IsRelation() bool {
	return !k.IsRoutine() && k != Sequence && k != Type
}

// Noun is the kind in running text: "materialized view".
func (k Kind) Noun() string {
	return strings.ReplaceAll(string(k), "_", " ")
}

// Heading is the title of the kind's type group: "Materialized views".
func (k Kind) Heading() string {
	plural := k.Noun() + "s"
	return strings.ToUpper(plural[:1]) + plural[1:]
}
