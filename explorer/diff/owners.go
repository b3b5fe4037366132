package diff

import (
	"slices"
	"strconv"
	"strings"

	"schematree/metacache"
)

// manyPlaces is how many must share a change of owner for it to be told once.
const manyPlaces = 3

// transfer is one change of owner, with the places that it was made in.
type transfer struct {
	Field
	changes []metacache.Change
}

// splitTransfers takes the changes of owner that many places share out of the differences.
func splitTransfers(differences []Difference) (transfers []transfer, rest []Difference) {
	var order []Field
	changes := map[Field][]metacache.Change{}
	for _, d := range differences {
		for _, field := range d.Fields {
			if field.Name != ownerField {
				continue
			}
			if changes[field] == nil {
				order = append(order, field)
			}
			changes[field] = append(changes[field], metacache.Change{Scope: d.Scope(), Type: d.Change})
		}
	}
	isShared := func(field Field) bool { return len(changes[field]) >= manyPlaces }
	for _, field := range order {
		if isShared(field) {
			transfers = append(transfers, transfer{field, changes[field]})
		}
	}
	for _, d := range differences {
		d.Fields = slices.DeleteFunc(slices.Clone(d.Fields), isShared)
		if d.Change != metacache.Changed || len(d.Fields)+len(d.Parts) > 0 {
			rest = append(rest, d)
		}
	}
	return transfers, rest
}

// places counts them by kind: "290 tables, 1 schema, 9 views".
func (t transfer) places() string {
	var counts []string
	for _, tally := range metacache.Summarize(t.changes) {
		noun := tally.Plural()
		if tally.Count == 1 {
			noun = tally.Noun
		}
		counts = append(counts, strconv.Itoa(tally.Count)+" "+noun)
	}
	return strings.Join(counts, ", ")
}
