package catalog

import (
	"slices"
	"strings"
)

// Kind is a type of object. What is true of each is a row of kinds. One without
// a row, as in a cache from a later release, is a plain member of its schema.
type Kind string

// The kinds. Stored snapshots and dumps hold these words.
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
	Synonym          Kind = "synonym"
	ExternalTable    Kind = "external_table"
	SystemView       Kind = "system_view"
	Extension        Kind = "extension"

	AccessMethod            Kind = "access_method"
	BuiltInPrivileges       Kind = "built_in_privileges"
	Cast                    Kind = "cast"
	Collation               Kind = "collation"
	Conversion              Kind = "conversion"
	DefaultPrivileges       Kind = "default_privileges"
	Event                   Kind = "event"
	EventTrigger            Kind = "event_trigger"
	ForeignDataWrapper      Kind = "foreign_data_wrapper"
	ForeignServer           Kind = "foreign_server"
	Language                Kind = "language"
	Operator                Kind = "operator"
	OperatorClass           Kind = "operator_class"
	OperatorFamily          Kind = "operator_family"
	Package                 Kind = "package"
	PackageBody             Kind = "package_body"
	Publication             Kind = "publication"
	SecurityLabel           Kind = "security_label"
	Statistics              Kind = "statistics"
	Subscription            Kind = "subscription"
	TextSearchConfiguration Kind = "text_search_configuration"
	TextSearchDictionary    Kind = "text_search_dictionary"
	TextSearchParser        Kind = "text_search_parser"
	TextSearchTemplate      Kind = "text_search_template"
	Transform               Kind = "transform"
	UserMapping             Kind = "user_mapping"
)

type class uint8

const (
	// classOther has a name and a definition, and no rows.
	classOther class = iota
	classTable
	classView
	classRoutine
)

type kindRow struct {
	kind   Kind
	plural string
	class  class
	// level is that of the scope which holds such objects: a schema, or a database.
	level Level
	// aspect is the one under which whole objects are withheld, or not read.
	aspect Aspect
	// parts are the aspects that an object has besides those that any may have.
	parts []Aspect
	// shipped says that an engine other than the fake has the kind.
	shipped bool
}

var (
	tableParts = []Aspect{AspectDefaults, AspectConstraints, AspectIndexes, AspectTriggers, AspectPolicies, AspectClauses}
	viewParts  = []Aspect{AspectDefaults, AspectTriggers, AspectPolicies}
)

// kinds is searched in order, which beats a map while the numerous kinds come first.
var kinds = []kindRow{
	{Table, "tables", classTable, LevelSchema, AspectRelations, tableParts, true},
	{View, "views", classView, LevelSchema, AspectRelations, viewParts, true},
	{MaterializedView, "materialized views", classView, LevelSchema, AspectRelations, []Aspect{AspectIndexes}, true},
	{ForeignTable, "foreign tables", classTable, LevelSchema, AspectRelations, tableParts, true},
	{VirtualTable, "virtual tables", classTable, LevelSchema, AspectRelations, tableParts, true},
	{Sequence, "sequences", classOther, LevelSchema, AspectRelations, nil, true},
	{Type, "types", classOther, LevelSchema, AspectTypes, []Aspect{AspectDefaults, AspectConstraints}, true},
	{Function, "functions", classRoutine, LevelSchema, AspectRoutines, nil, true},
	{Procedure, "procedures", classRoutine, LevelSchema, AspectRoutines, nil, true},
	{Macro, "macros", classRoutine, LevelSchema, AspectRoutines, nil, true},
	{Synonym, "synonyms", classTable, LevelSchema, AspectRelations, nil, false},
	{ExternalTable, "external tables", classTable, LevelSchema, AspectRelations, tableParts, false},
	{SystemView, "system views", classView, LevelSchema, AspectRelations, viewParts, false},
	rare(Extension, "extensions", LevelDatabase),
	rare(AccessMethod, "access methods", LevelDatabase),
	rare(Cast, "casts", LevelDatabase),
	rare(Collation, "collations", LevelSchema),
	rare(Conversion, "conversions", LevelSchema),
	rare(Event, "events", LevelSchema),
	rare(EventTrigger, "event triggers", LevelDatabase),
	rare(ForeignDataWrapper, "foreign data wrappers", LevelDatabase),
	rare(ForeignServer, "foreign servers", LevelDatabase),
	rare(Language, "languages", LevelDatabase),
	rare(Operator, "operators", LevelSchema),
	rare(OperatorClass, "operator classes", LevelSchema),
	rare(OperatorFamily, "operator families", LevelSchema),
	rare(Package, "packages", LevelSchema),
	{PackageBody, "package bodies", classOther, LevelSchema, "packages", nil, true},
	rare(Publication, "publications", LevelDatabase),
	rare(SecurityLabel, "security labels", LevelDatabase),
	rare(Statistics, "statistics", LevelSchema),
	rare(Subscription, "subscriptions", LevelDatabase),
	rare(TextSearchConfiguration, "text search configurations", LevelSchema),
	rare(TextSearchDictionary, "text search dictionaries", LevelSchema),
	rare(TextSearchParser, "text search parsers", LevelSchema),
	rare(TextSearchTemplate, "text search templates", LevelSchema),
	rare(Transform, "transforms", LevelDatabase),
	rare(UserMapping, "user mappings", LevelDatabase),
	{BuiltInPrivileges, "built-in privileges", classOther, LevelDatabase, AspectGrants, nil, true},
	{DefaultPrivileges, "default privileges", classOther, LevelDatabase, AspectGrants, nil, true},
}

// rare is the row of a kind that has a name and a definition, and is an aspect of its own.
func rare(kind Kind, plural string, level Level) kindRow {
	return kindRow{kind: kind, plural: plural, class: classOther, level: level, aspect: Aspect(plural), shipped: true}
}

var unknownKind = kindRow{class: classOther, level: LevelSchema, aspect: AspectRelations}

func (k Kind) row() *kindRow {
	for i := range kinds {
		if kinds[i].kind == k {
			return &kinds[i]
		}
	}
	return &unknownKind
}

// ShippedKinds lists the kinds that a user may meet in some engine.
func ShippedKinds() (shipped []Kind) {
	for _, row := range kinds {
		if row.shipped {
			shipped = append(shipped, row.kind)
		}
	}
	return shipped
}

// IsRoutine reports whether objects of this kind are called, and have a signature.
func (k Kind) IsRoutine() bool {
	return k.row().class == classRoutine
}

// IsRelation reports whether objects of this kind have rows and relationships.
func (k Kind) IsRelation() bool {
	class := k.row().class
	return class == classTable || class == classView
}

// IsView reports whether objects of this kind are relations that a query defines.
func (k Kind) IsView() bool {
	return k.row().class == classView
}

// IsRare reports whether objects of this kind are no relations, sequences, types or
// routines. SQL names them only in clauses of their own, so they give way to those.
func (k Kind) IsRare() bool {
	return k.row().class == classOther && k != Sequence && k != Type
}

// IsDatabaseLevel reports whether objects of this kind belong to a database and to no
// schema. Their Refs have an empty Schema, yet they are not in the schema named "".
func (k Kind) IsDatabaseLevel() bool {
	return k.row().level == LevelDatabase
}

// Aspect is the one under which whole objects of this kind are withheld, or not read.
func (k Kind) Aspect() Aspect {
	return k.row().aspect
}

// PartAspects are those that an object of this kind may lack parts of.
func (k Kind) PartAspects() []Aspect {
	return slices.Concat([]Aspect{AspectComments, AspectOptions, AspectOwners, AspectGrants, AspectSettings}, k.row().parts)
}

// Noun is the kind in running text: "materialized view".
func (k Kind) Noun() string {
	return strings.ReplaceAll(string(k), "_", " ")
}

// Plural is Noun for several.
func (k Kind) Plural() string {
	if plural := k.row().plural; plural != "" {
		return plural
	}
	return k.Noun() + "s"
}

// Heading is the title of the kind's type group: "Materialized views".
func (k Kind) Heading() string {
	plural := k.Plural()
	return strings.ToUpper(plural[:1]) + plural[1:]
}
