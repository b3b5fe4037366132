package mysql

import (
	"regexp"
	"strconv"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

var (
	// keylessEngines cannot have a primary key, or keep their rows elsewhere.
	keylessEngines = catalog.NewWords("archive blackhole connect csv federated mrg_myisam oqgraph sphinx spider")
	hiddenIndex    = regexp.MustCompile(`\b(INVISIBLE|IGNORED)\b`)
	stringLength   = regexp.MustCompile(`^(?:var)?(?:char|binary)\((\d+)\)`)
)

var flawRules = dialects.FlawRules{
	IndexesKeys:   true,
	SortedMethods: []string{btree},
	CannotReplace: func(_ *catalog.Details, index *catalog.Index) bool { return hiddenIndex.MatchString(index.Extra) },
	IsKeyless: func(table *catalog.Details) bool {
		engine, _ := table.Option(engineOption)
		return keylessEngines.Has(engine)
	},
	// The server refuses a key between types that differ in more than a string's length.
	KeyType: func(declared string, _ func(string, string) *catalog.Details) (key dialects.KeyType) {
		if match := stringLength.FindStringSubmatch(declared); match != nil {
			key.Family = "string"
			key.Length, _ = strconv.Atoi(match[1])
		}
		return key
	},
}
