package display

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// Access is a fact for each role that says what it may do: "read, write; update (email)".
// The owner comes first, then PUBLIC, then the others by name.
func Access(p catalog.Permissions) (facts []Fact) {
	byRole := map[string][]catalog.Grant{}
	if p.Owner != "" {
		byRole[p.Owner] = nil
	}
	for _, grant := range p.Grants {
		byRole[grant.To] = append(byRole[grant.To], grant)
	}
	place := func(role string) int { return -slices.Index([]string{catalog.Everyone, p.Owner}, role) }
	for _, role := range slices.SortedFunc(maps.Keys(byRole), func(a, b string) int { return cmp.Or(place(a)-place(b), catalog.CompareNames(a, b)) }) {
		clauses := words{}.add(role == p.Owner, "owner")
		facts = append(facts, Fact{Line(role), strings.Join(append(clauses, grantClauses(byRole[role])...), "; ")})
	}
	return facts
}

// grantClauses words one role's grants, whoever made them.
func grantClauses(grants []catalog.Grant) (clauses words) {
	var plain, grantable, revoked privileges
	for _, grant := range grants {
		switch {
		case grant.Revoked:
			revoked.add(grant)
		case grant.Grantable:
			grantable.add(grant)
		default:
			plain.add(grant)
		}
	}
	return clauses.
		addText("", plain.String()).
		add(len(grantable) > 0, grantable.String()+" with grant option").
		addText("revoked: ", revoked.String())
}

// privileges holds the columns of each privilege, with "" for the whole object.
type privileges map[string][]string

func (p *privileges) add(grant catalog.Grant) {
	if *p == nil {
		*p = privileges{}
	}
	for _, privilege := range grant.Privileges {
		if !slices.Contains((*p)[privilege], grant.Column) {
			(*p)[privilege] = append((*p)[privilege], grant.Column)
		}
	}
}

var (
	writing = []string{"INSERT", "UPDATE", "DELETE"}
	// firstPrivileges are those that say who may read or write.
	firstPrivileges = slices.Concat([]string{catalog.AllPrivileges, "SELECT"}, writing)
)

// String calls SELECT "read", and INSERT, UPDATE and DELETE together "write".
func (p privileges) String() string {
	isWhole := func(privilege string) bool { return slices.Contains(p[privilege], "") }
	writes := !slices.ContainsFunc(writing, func(privilege string) bool { return !isWhole(privilege) })
	var said []string
	for _, privilege := range slices.Concat(firstPrivileges, slices.Sorted(maps.Keys(p))) {
		word := catalog.Lower(privilege)
		switch {
		case privilege == catalog.AllPrivileges:
			word = "all privileges"
		case privilege == "SELECT":
			word = "read"
		case writes && slices.Contains(writing, privilege):
			word = "write"
		}
		if !isWhole(privilege) {
			word = withColumns(word, p[privilege])
		}
		if len(p[privilege]) > 0 && !slices.Contains(said, word) {
			said = append(said, word)
		}
	}
	return List(said)
}

// AccessUnknown says why there may be an owner or grants that are not shown, or is empty.
func AccessUnknown(unknown catalog.Withholdings) string {
	if slices.ContainsFunc(unknown, func(w catalog.Withholding) bool { return w.Cause == catalog.NotCovered }) {
		return "unknown: it was read by an earlier release"
	}
	return strings.Join(Withheld(unknown), "; ")
}

// PoliciesCaveat says that an object's policies are not in force, or is empty.
func PoliciesCaveat(details *catalog.Details) string {
	if _, isOn := details.Option(catalog.RowSecurity); isOn || len(details.Policies) == 0 {
		return ""
	}
	return "row security is off"
}
