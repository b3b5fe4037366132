package postgres

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

func (s *script) privileges() {
	switch kind := s.Ref.Kind; {
	case kind == catalog.DefaultPrivileges:
		s.finish.grants(s.Grants, s.Definition, s.option(optionAppliesTo))
	case kind == catalog.BuiltInPrivileges:
		s.grant.grants(s.Grants, "", s.Ref.Name)
	case kind.IsRelation():
		s.grant.grants(s.Grants, "", "TABLE "+s.name)
	case kind == catalog.ForeignServer:
		s.grant.grants(s.Grants, "", "FOREIGN SERVER "+s.name)
	case s.option(optionCategory) == categoryAggregate:
		s.grant.grants(s.Grants, "", "FUNCTION "+policy.QualifyRef(s.Ref))
	default:
		s.grant.grants(s.Grants, "", s.noun+" "+s.name)
	}
}

// grants makes them in their order. prefix begins each statement.
func (s *statements) grants(grants []catalog.Grant, prefix, target string) {
	hasGranted := false
	for _, g := range grants {
		if g.Implied {
			continue
		}
		// A role that had privileges from the start keeps its place in the server's list, and so
		// in pg_dump's output, unless it loses them all first.
		held := slices.IndexFunc(grants, func(other catalog.Grant) bool {
			return other.Implied && other.To == g.To && other.Column == g.Column && other.By == g.By
		})
		if held >= 0 && hasGranted && !g.Revoked && !g.Grantable {
			lost := grants[held]
			lost.Revoked = true
			s.grant(lost, prefix, target)
			g.Privileges = slices.Concat(lost.Privileges, g.Privileges)
		}
		s.grant(g, prefix, target)
		hasGranted = hasGranted || !g.Revoked
	}
}

func (s *statements) grant(g catalog.Grant, prefix, target string) {
	column := ""
	if g.Column != "" {
		column = " (" + policy.Quote(g.Column) + ")"
	}
	what := strings.Join(g.Privileges, column+", ") + column + " ON " + target
	if g.By != "" {
		// GRANTED BY accepts only the current role.
		s.add("SET ROLE", g.By)
		defer s.add("RESET ROLE")
	}
	if g.Revoked {
		s.add(prefix, "REVOKE", when(g.Grantable, "GRANT OPTION FOR"), what, "FROM", g.To)
	} else {
		s.add(prefix, "GRANT", what, "TO", g.To, when(g.Grantable, "WITH GRANT OPTION"))
	}
}
