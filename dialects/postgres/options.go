package postgres

import (
	"cmp"
	"strings"

	"schematree/dialects/catalog"
)

// The options in an object's details. The queries named find_* spell them too.
// Unless noted, a value is SQL. A flag's value is "yes".
const (
	optionUnlogged     catalog.OptionName = "unlogged"
	optionAccessMethod catalog.OptionName = "access method"
	optionParameters   catalog.OptionName = "parameters"
	optionToast        catalog.OptionName = "toast parameters"
	optionTablespace   catalog.OptionName = "tablespace"
	optionOfType       catalog.OptionName = "of type"
	optionClusteredOn  catalog.OptionName = "clustered on"
	optionServer       catalog.OptionName = "server"
	optionForeign      catalog.OptionName = "foreign options"

	optionRowSecurity                         = catalog.RowSecurity
	optionForceRowSecurity catalog.OptionName = "force row security"
	optionReplicaIdentity  catalog.OptionName = "replica identity"
	// optionDependsOn is an extension's name. With " of index" or " of trigger" it goes through optionOf.
	optionDependsOn catalog.OptionName = "extension dependency"

	// These go through optionOf. The first two are ALWAYS or REPLICA, for a part that is enabled so.
	optionTrigger           catalog.OptionName = "trigger"
	optionRule              catalog.OptionName = "enabled rule"
	optionColumnStorage     catalog.OptionName = "storage of"
	optionColumnCompression catalog.OptionName = "compression of"
	optionColumnStatistics  catalog.OptionName = "statistics of"
	optionColumnParameters  catalog.OptionName = "parameters of"
	// optionIdentitySequence names an identity's sequence, unless its name is the usual one.
	optionIdentitySequence catalog.OptionName = "sequence of"
	optionIndexTablespace  catalog.OptionName = "tablespace of index"
	optionIndexParent      catalog.OptionName = "parent of index"
	optionIndexStatistics  catalog.OptionName = "statistics of index"

	// optionSerial names, without quotes, a column that could be declared serial.
	optionSerial catalog.OptionName = "serial"
	// optionSequence and optionSequenceOwner create and attach any other sequence of a table.
	optionSequence      catalog.OptionName = "sequence"
	optionSequenceOwner catalog.OptionName = "sequence owner"

	// optionSettings is a sequence's clauses, or the list that defines a range or base type.
	optionSettings catalog.OptionName = "settings"
	optionOwnedBy  catalog.OptionName = "owned by"
	// optionIdentity marks a sequence that its column creates, and optionPersistence one that is not logged as its table is.
	optionIdentity    catalog.OptionName = "identity"
	optionPersistence catalog.OptionName = "persistence"

	// optionOrderedArguments is the signature of an aggregate that has ORDER BY in it.
	optionOrderedArguments catalog.OptionName = "ordered arguments"
	// optionRequires is an extension's.
	optionRequires catalog.OptionName = "requires"
	// optionAppliesTo is the objects that default privileges are for, such as TABLES.
	optionAppliesTo catalog.OptionName = "applies to"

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

// compareOptions keeps the order of an object's own options, and sorts those of its parts after them.
func compareOptions(a, b catalog.Option) int {
	key := func(option catalog.Option) string {
		return when(strings.Contains(string(option.Name), " of "), string(option.Name))
	}
	return cmp.Compare(key(a), key(b))
}
