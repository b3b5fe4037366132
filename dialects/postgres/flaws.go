package postgres

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

var flawRules = dialects.FlawRules{
	SortedMethods:   []string{"btree"},
	AnyOrderMethods: []string{"gin", "brin", "bloom"},
	IsNeeded: func(table *catalog.Details, index *catalog.Index) bool {
		clusteredOn, _ := table.Option(optionClusteredOn)
		return clusteredOn == policy.Quote(index.Name)
	},
	KeyType: keyType,
}

// keyTypes are the usual built-in ones, which need not be looked for among the domains.
var keyTypes = catalog.NewWords("bigint bpchar bytea date integer numeric oid real smallint text uuid")

var typeModifier = regexp.MustCompile(`\((\d+)(?:,-?\d+)?\)`)

// keyType sees through domains. A varchar is compared as text, and through the same indexes.
func keyType(declared string, findType func(schema, name string) *catalog.Details) dialects.KeyType {
	// The bound is for a cache that holds a loop, from the middle of a migration.
	for range 32 {
		base, isDomain := baseOf(declared, findType)
		if !isDomain {
			break
		}
		declared = base
	}
	key := dialects.KeyType{Family: declared}
	if match := typeModifier.FindStringSubmatch(declared); match != nil {
		key.Family = strings.Replace(declared, match[0], "", 1)
		key.Length, _ = strconv.Atoi(match[1])
	}
	switch key.Family {
	case "character varying":
		key.Family = "text"
	case "bpchar":
		key.Family = "character"
	}
	return key
}

func baseOf(declared string, findType func(schema, name string) *catalog.Details) (base string, isDomain bool) {
	name, err := policy.ParseName(declared)
	if err != nil || name.Signature != nil || keyTypes.Has(declared) {
		return "", false
	}
	details := findType(policy.Spelling(*cmp.Or(name.Schema, &dropRules.PrintedPath[0])), policy.Spelling(name.Object))
	if details == nil {
		return "", false
	}
	return details.Option(optionBaseType)
}
