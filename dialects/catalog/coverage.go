package catalog

import "slices"

// Coverage says what a reader looked for, beyond what every release has. Whatever
// it does not cover is unknown in a snapshot or a dump, rather than absent.
type Coverage []Aspect

var alwaysCovered = Coverage{
	AspectRelations, AspectRoutines, AspectTypes, AspectComments, AspectDefaults,
	AspectConstraints, AspectIndexes, AspectTriggers, AspectOptions,
}

// NewCoverage is that of a reader of these kinds, and of these parts of objects.
func NewCoverage(kinds []Kind, parts []Aspect) Coverage {
	aspects := slices.Clone(parts)
	for _, kind := range kinds {
		aspects = append(aspects, kind.Aspect())
	}
	slices.Sort(aspects)
	return Coverage(slices.Compact(aspects)).Without(alwaysCovered)
}

// Without returns the aspects that are not among others.
func (c Coverage) Without(others []Aspect) (rest Coverage) {
	for _, aspect := range c {
		if !slices.Contains(others, aspect) {
			rest = append(rest, aspect)
		}
	}
	return rest
}

// NotCovered is the cause of what Lacking returns.
const NotCovered = "the release that read it did not look for them"

// Lacking returns what other covers and c does not.
func (c Coverage) Lacking(other Coverage) (lacking Withholdings) {
	for _, aspect := range other.Without(c) {
		lacking = append(lacking, Withholding{Aspect: aspect, Cause: NotCovered})
	}
	return lacking
}

// Omissions are the aspects that the user asked to have left out: AspectOwners, AspectGrants or both.
type Omissions []Aspect

// Omits reports whether whole objects of a kind are left out.
func (o Omissions) Omits(kind Kind) bool {
	return len(o) > 0 && slices.Contains(o, kind.Aspect())
}

// Apply takes what is left out from an object's details.
func (o Omissions) Apply(d *Details) {
	d.Permissions = o.From(d.Permissions)
	if slices.Contains(o, AspectOwners) {
		d.Triggers = slices.Clone(d.Triggers)
		for i := range d.Triggers {
			d.Triggers[i].Owner = ""
		}
	}
}

// From returns p without what is left out.
func (o Omissions) From(p Permissions) Permissions {
	if slices.Contains(o, AspectOwners) {
		p.Owner = ""
	}
	if slices.Contains(o, AspectGrants) {
		p.Grants = nil
	}
	return p
}
