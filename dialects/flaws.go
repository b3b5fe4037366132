package dialects

import "schematree/dialects/catalog"

// FlawRules say what is a flaw on an engine. Any of the functions may be nil.
type FlawRules struct {
	// IndexesKeys says that the engine gives each foreign key an index by itself.
	IndexesKeys bool
	// SortedMethods are the index methods that serve any leading run of their columns, and
	// AnyOrderMethods those that serve any of their columns. An index without a method has "".
	SortedMethods, AnyOrderMethods []string
	// EndsWithPrimaryKey reports whether a table's other indexes can be searched by its primary key too, after their own columns.
	EndsWithPrimaryKey func(table *catalog.Details) bool
	// CannotReplace reports whether an index may serve fewer queries than its parts say.
	CannotReplace func(table *catalog.Details, index *catalog.Index) bool
	// IsNeeded reports whether an index has a use besides queries.
	IsNeeded func(table *catalog.Details, index *catalog.Index) bool
	// IsKeyless reports whether a table is of a sort that has no use for a primary key.
	IsKeyless func(table *catalog.Details) bool
	// KeyType reads the type of a column at either end of a foreign key. findType gives nil for a built-in type.
	KeyType func(declared string, findType func(schema, name string) *catalog.Details) KeyType
}

// KeyType is as much of a type as matters between the two ends of a foreign key.
type KeyType struct {
	// Family is the same for types that the engine compares as one. If it is empty, the type goes with any.
	Family string
	// Length is the most characters or digits that a value has, or zero if no limit is stated.
	Length int
}
