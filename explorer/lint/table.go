package lint

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

func (s *subject) missingPrimaryKey() {
	hasKey := func(table *catalog.Details) bool { return len(table.PrimaryKey) > 0 }
	if s.ref.Kind != catalog.Table || s.root != s.ref || s.Flaws.IsKeyless != nil && s.Flaws.IsKeyless(s.details) || !s.lacksSomewhere(s.details, hasKey, 0) {
		return
	}
	message := "it has no primary key"
	keys := s.details.UniqueKeys()
	if i := slices.IndexFunc(keys, s.isNotNull); i >= 0 {
		message += ", though " + listed(keys[i]) + " is unique and not null"
	} else if len(s.details.Inherits) > 0 {
		message += ", and none is inherited"
	}
	s.report("", "", nil, "", message)
}

func (s *subject) isNotNull(columns []string) bool {
	return !slices.ContainsFunc(s.details.Columns, func(c catalog.Column) bool { return c.Nullable && slices.Contains(columns, c.Name) })
}

func (s *subject) invalidParts() {
	const unchecked = " was added NOT VALID, and older rows have not been checked"
	for i := range s.details.Indexes {
		switch index := &s.details.Indexes[i]; {
		// A partition's share of its parent's index makes that one invalid too.
		case !index.Invalid, index.Implied && s.root != s.ref:
		case s.details.PartitionKey != "":
			s.reportIndex(index, display.Line(index.Name)+" is invalid: some partition has no valid index attached to it")
		default:
			s.reportIndex(index, display.Line(index.Name)+" is invalid: its build failed, or has not finished")
		}
	}
	for _, c := range s.details.Constraints {
		if !c.Inherited && strings.HasSuffix(c.Definition, " NOT VALID") {
			s.report(catalog.PartKind(c.Kind), c.Name, c.Columns, c.Definition, display.Line(c.Name)+unchecked)
		}
	}
	for i := range s.keys {
		if key := &s.keys[i]; key.NotValid {
			s.reportKey(key, display.Line(key.Name)+unchecked)
		}
	}
}

func (s *subject) unenforcedPolicies() {
	caveat := display.PoliciesCaveat(s.details)
	if caveat == "" {
		return
	}
	var names []string
	for _, policy := range s.details.Policies {
		names = append(names, policy.Name)
	}
	s.report("", "", nil, "", caveat+", so nothing enforces "+display.List(names))
}
