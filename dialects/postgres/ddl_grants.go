package postgres

import (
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
	for _, g := range grants {
		if g.Implied {
			continue
		}
		column := ""
		if g.Column != "" {
			column = " (" + policy.Quote(g.Column) + ")"
		}
		what := strings.Join(g.Privileges, column+", ") + column + " ON " + target
		if g.By != "" {
			// GRANTED BY accepts only the current role.
			s.add("SET ROLE", g.By)
		}
		if g.Revoked {
			s.add(prefix, "REVOKE", when(g.Grantable, "GRANT OPTION FOR"), what, "FROM", g.To)
		} else {
			s.add(prefix, "GRANT", what, "TO", g.To, when(g.Grantable, "WITH GRANT OPTION"))
		}
		if g.By != "" {
			s.add("RESET ROLE")
		}
	}
}
