package catalog

// Place is an object, or a part of one: where a use, a match or a finding leads.
type Place struct {
	Ref
	// Part names the column, index, constraint or other part, if that has a name.
	Part string `json:"part"`
	// PartKind is empty if the place is the object itself.
	PartKind PartKind `json:"part_kind"`
	// Before and After are the whole SQL text on either side of a point in it. They are empty if the place is no such point.
	Before, After string `json:"-"`
}

// PartKind is the noun for a part of an object. A constraint's is its ConstraintKind.
type PartKind string

// The other kinds of part.
const (
	PartColumn       PartKind = "column"
	PartDefault      PartKind = "default"
	PartGenerated    PartKind = "generated column"
	PartIndex        PartKind = "index"
	PartForeignKey   PartKind = "foreign key"
	PartTrigger      PartKind = "trigger"
	PartPolicy       PartKind = "policy"
	PartRule         PartKind = "rule"
	PartGrant        PartKind = "grant"
	PartPartitionKey PartKind = "partition key"
	PartLabel        PartKind = "label"
	// PartField is named by Field.PathFrom.
	PartField PartKind = "field"
)

// IsColumn reports whether such a part is named as a column is.
func (k PartKind) IsColumn() bool {
	return k == PartColumn || k == PartDefault || k == PartGenerated
}

// Column is the column of a table or view that the place is in, or empty.
func (p Place) Column() string {
	switch {
	case p.PartKind.IsColumn() && p.Kind.IsRelation():
		return p.Part
	case p.PartKind == PartField && p.Kind.IsRelation():
		return SplitPath(p.Part)[0]
	default:
		return ""
	}
}
