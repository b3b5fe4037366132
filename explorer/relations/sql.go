package relations

import (
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// On is the condition that joins j.Table to the table before it, without the
// word ON. joined and previous are the SQL by which the query knows the two.
func (j Join) On(policy catalog.Policy, joined, previous string) string {
	own, other := j.Key.TargetColumns, j.Key.Columns
	if j.Incoming {
		own, other = other, own
	}
	pairs := make([]string, min(len(own), len(other)))
	for i := range pairs {
		operator := "="
		if j.Key.Period && i == len(pairs)-1 {
			operator = "&&"
		}
		pairs[i] = fmt.Sprintf("%s.%s %s %s.%s", joined, policy.Quote(own[i]), operator, previous, policy.Quote(other[i]))
	}
	return strings.Join(pairs, " AND ")
}

// SQL is the route as a statement that runs whatever the search path. Its names
// are exact, so pass it through display.Lines before showing it in a terminal.
func (r Route) SQL(policy catalog.Policy) string {
	tables := []catalog.Ref{r.From}
	for _, join := range r.Joins {
		tables = append(tables, join.Table)
	}
	crossesDatabases := slices.ContainsFunc(tables, func(t catalog.Ref) bool { return t.Database != r.From.Database })
	aliases := aliasesOf(tables)
	fromItem := func(i int) string {
		name := policy.Qualify(tables[i].Relation())
		if crossesDatabases && policy.Qualifier == catalog.BySchema {
			name = policy.Quote(tables[i].Database) + "." + name
		}
		if aliases[i] != tables[i].Name {
			name += " AS " + policy.Quote(aliases[i])
		}
		return name
	}
	lines := []string{"SELECT *", "FROM " + fromItem(0)}
	for i, join := range r.Joins {
		if join.SharedParent {
			parent := display.Line(aliases[i])
			lines = append(lines, fmt.Sprintf("-- %s is a shared parent: each %s row repeats for every %s row with the same %[1]s",
				parent, display.Line(aliases[i-1]), display.Line(aliases[i+1])))
		}
		line := "JOIN " + fromItem(i+1) + " ON " + join.On(policy, policy.Quote(aliases[i+1]), policy.Quote(aliases[i]))
		lines = append(lines, line+either(join.Inferred, " -- "+display.Inferred(join.Reason), ""))
	}
	if len(r.Joins) > 0 && r.Joins[len(r.Joins)-1].Inferred {
		// The comment would swallow the semicolon.
		lines = append(lines, "")
	}
	return strings.Join(lines, "\n") + ";"
}

// aliasesOf keeps each name for the first table that has it, in any case, and numbers the others.
func aliasesOf(tables []catalog.Ref) []string {
	// Engines cut names at 63 bytes, which would take the number off a longer one.
	const longestStem = 55
	first := map[string]int{}
	for i, table := range slices.Backward(tables) {
		first[strings.ToLower(table.Name)] = i
	}
	numbers := map[string]int{}
	aliases := make([]string, len(tables))
	for i, table := range tables {
		stem := table.Name
		if len(stem) > longestStem {
			stem = "t"
		}
		for aliases[i] = table.Name; ; {
			key := strings.ToLower(aliases[i])
			if owner, taken := first[key]; !taken || owner == i {
				first[key] = i
				break
			}
			numbers[stem]++
			aliases[i] = fmt.Sprintf("%s_%d", stem, numbers[stem]+1)
		}
	}
	return aliases
}
