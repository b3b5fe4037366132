package dialects

import (
	"slices"

	"schematree/dialects/catalog"
)

// DropRules say what an engine does about the things that use what is dropped.
type DropRules struct {
	// Effect grades one dependency. Where it is nil, nothing is known of any.
	Effect func(Dependency) Effect
	// Options gives the role of each option whose value may name other objects.
	Options map[catalog.OptionName]Role
	// PrintedPath is set where the engine prints SQL itself, but for quoted bodies. It holds the schemas that are left out of names.
	PrintedPath []catalog.Ident
	// BuiltIn holds those of the engine's own types, functions and operators that a user's often share a name with.
	BuiltIn catalog.Words
}

// Effect is what a drop without CASCADE does about one thing that uses what is dropped.
type Effect string

// The effects. JSON holds these words.
const (
	Unaffected Effect = ""
	// Blocks makes the engine refuse.
	Blocks Effect = "blocks"
	// Dropped goes with it, silently.
	Dropped Effect = "dropped"
	// Breaks fails when it is next run.
	Breaks Effect = "breaks"
	// Mentions has the name, to an effect that cannot be told.
	Mentions Effect = "mentions"
)

// Effects lists them with the most pressing first.
func Effects() []Effect {
	return []Effect{Blocks, Dropped, Breaks, Mentions}
}

// Meaning is the effect in a few words.
func (e Effect) Meaning() string {
	return map[Effect]string{
		Blocks: "the engine refuses the drop", Dropped: "goes with it, silently", Breaks: "fails when next run", Mentions: "may or may not be affected",
	}[e]
}

// Dependency is one way in which something uses a column or an object.
type Dependency struct {
	// On is the object that is dropped, or whose Column is.
	On     *catalog.Details
	Column string
	// By is the kind of the object that has the use. IsOwn says that it is On itself.
	By    catalog.Kind
	IsOwn bool
	Role  Role
	// Columns are those of On that the use involves, and Text is its SQL, if it has any.
	Columns []string
	Text    string
	// IsAssigned says that the column is written to rather than read.
	IsAssigned bool
	// MayBeString says that the column is named in double quotes, with no qualifier.
	MayBeString bool
	// Release is catalog.Schemas.Release. An old cache lacks it.
	Release string
}

// IsBeside reports whether the use is of the column's table, and not of the column.
// Engines are asked about those of keys, indexes and triggers.
func (d Dependency) IsBeside() bool {
	return d.Column != "" && !slices.Contains(d.Columns, d.Column)
}

// Role is the place in which a use stands.
type Role uint8

// The roles.
const (
	// InDefinition is any place in an object that has none of the others, such as a cast.
	InDefinition Role = iota
	InQuery
	InSignature
	// InBody is a routine's, if the engine has parsed it, and InQuotedBody if it keeps a string.
	InBody
	InQuotedBody
	AsType
	InDefault
	InGenerated
	// InKey is a primary key or a unique constraint.
	InKey
	InCheck
	InExclusion
	InIndex
	// InIndexExpression is an index's expression or predicate.
	InIndexExpression
	InForeignKey
	// AsKeyTarget is where a foreign key ends.
	AsKeyTarget
	InPolicy
	InRule
	InTrigger
	// InTriggerEvent is the list after UPDATE OF.
	InTriggerEvent
	InGrant
	InPartitionKey
	// AsParent is used by a partition or a shadow table, and AsAncestor by a table that inherits.
	AsParent
	AsAncestor
	// AsInherited is used by the table that a column comes from.
	AsInherited
	// AsOnlyColumn is used by a table that has no other.
	AsOnlyColumn
	// AsOwner is used by a sequence.
	AsOwner
	// AsIdentity is used by the column that a sequence numbers.
	AsIdentity
	// AsMember is used by an extension.
	AsMember
)
