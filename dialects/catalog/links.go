package catalog

// Links are the relationships that start at one table or view.
type Links struct {
	Ref Ref `cbor:"-" json:"-"`
	// Marker is as in Details.
	Marker Marker `cbor:"-" json:"-"`
	// Blocked says that a lock kept the reader from them, so those known must stay.
	Blocked bool `cbor:"-" json:"-"`
	// ForeignKeys and Uses are in an order that depends on their content alone.
	ForeignKeys []ForeignKey `cbor:"1,keyasint,omitempty" json:"foreign_keys,omitempty"`
	// Uses lists what a view selects from, or a synonym's target.
	Uses []Relation `cbor:"2,keyasint,omitempty" json:"uses,omitempty"`
}

// IsEmpty reports whether no relationship starts at the object.
func (l *Links) IsEmpty() bool {
	return len(l.ForeignKeys) == 0 && len(l.Uses) == 0
}

// ForeignKey pairs Columns with TargetColumns by position. Target and
// TargetColumns have their catalog spelling whenever the target exists.
type ForeignKey struct {
	Name          string   `cbor:"1,keyasint,omitempty" json:"name,omitempty"`
	Columns       []string `cbor:"2,keyasint,omitempty" json:"columns"`
	Target        Relation `cbor:"3,keyasint" json:"target"`
	TargetColumns []string `cbor:"4,keyasint,omitempty" json:"target_columns,omitempty"`
	OnDelete      Action   `cbor:"5,keyasint,omitempty" json:"on_delete,omitempty"`
	OnUpdate      Action   `cbor:"6,keyasint,omitempty" json:"on_update,omitempty"`
	// OnDeleteColumns narrows SetNull and SetDefault to some of Columns.
	OnDeleteColumns []string `cbor:"7,keyasint,omitempty" json:"on_delete_columns,omitempty"`
	Deferrable      bool     `cbor:"8,keyasint,omitempty" json:"deferrable,omitempty"`
	Deferred        bool     `cbor:"9,keyasint,omitempty" json:"initially_deferred,omitempty"`
	MatchFull       bool     `cbor:"10,keyasint,omitempty" json:"match_full,omitempty"`
	NotValid        bool     `cbor:"11,keyasint,omitempty" json:"not_valid,omitempty"`
	NotEnforced     bool     `cbor:"12,keyasint,omitempty" json:"not_enforced,omitempty"`
	// Period says that the last pair of columns are ranges, matched by containment.
	Period  bool   `cbor:"13,keyasint,omitempty" json:"period,omitempty"`
	Comment string `cbor:"14,keyasint,omitempty" json:"comment,omitempty"`
}

// Action is what a foreign key does when its target row goes or changes.
type Action string

// The referential actions.
const (
	NoAction   Action = ""
	Restrict   Action = "restrict"
	Cascade    Action = "cascade"
	SetNull    Action = "set null"
	SetDefault Action = "set default"
	// StatedNoAction is NO ACTION where the engine tells it from its default.
	StatedNoAction Action = "no action"
)

// Reference is a foreign key together with the table that holds it.
type Reference struct {
	From Ref
	Key  ForeignKey
}
