package postgres

import "schematree/dialects/catalog"

// The options in an object's details. The queries named find_* spell them too.
// Unless noted, a value is SQL. A flag's value is "yes".
const (
	optionUnlogged     catalog.OptionName = "unlogged"
	optionAccessMethod catalog.OptionName = "access method"
	optionParameters   catalog.OptionName = "parameters"
	optionServer       catalog.OptionName = "server"
	optionForeign      catalog.OptionName = "foreign options"

	optionRowSecurity      catalog.OptionName = "row security"
	optionForceRowSecurity catalog.OptionName = "force row security"
	optionReplicaIdentity  catalog.OptionName = "replica identity"
	// These three go through optionOf. The values are a policy's clauses, a rule's
	// statements, and ALWAYS or REPLICA for a trigger that is enabled so.
	optionTrigger catalog.OptionName = "trigger"
	optionPolicy  catalog.OptionName = "policy"
	optionRule    catalog.OptionName = "rule"

	// optionSerial names, without quotes, a column that could be declared serial.
	optionSerial catalog.OptionName = "serial"
	// optionSequence and optionSequenceOwner create and attach any other sequence of a table.
	optionSequence      catalog.OptionName = "sequence"
	optionSequenceOwner catalog.OptionName = "sequence owner"

	// optionSettings is a sequence's clauses, or the list that defines a range or base type.
	optionSettings catalog.OptionName = "settings"
	optionOwnedBy  catalog.OptionName = "owned by"

	optionCategory  catalog.OptionName = "category"
	optionBaseType  catalog.OptionName = "base type"
	optionCollation catalog.OptionName = "collation"
	optionDefault   catalog.OptionName = "default"
	optionNotNull   catalog.OptionName = "not null"
)

// The values of optionCategory.
const (
	categoryEnum      = "enum"
	categoryComposite = "composite"
	categoryDomain    = "domain"
	categoryRange     = "range"
	categoryAggregate = "aggregate"
)

// optionOf names the option of one part of a table, so that each is compared on its own.
func optionOf(noun catalog.OptionName, part string) catalog.OptionName {
	return noun + " " + catalog.OptionName(policy.Quote(part))
}
