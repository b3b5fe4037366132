package postgres

import (
	"cmp"

	"schematree/dialects/catalog"
)

// nameRare sets the noun and the name, where they are not made as a table's are.
func (s *script) nameRare() {
	switch ref := s.Ref; ref.Kind {
	case catalog.Cast:
		s.name = "(" + ref.Name + ")"
	case catalog.Transform:
		s.name = "FOR " + ref.Name
	case catalog.Operator:
		s.name = policy.Quote(ref.Schema) + "." + ref.Name + " (" + ref.Signature + ")"
	case catalog.OperatorClass, catalog.OperatorFamily:
		s.name += " USING " + policy.Quote(ref.Signature)
	case catalog.ForeignServer:
		s.noun = "SERVER"
	}
}

func (s *script) rare() {
	stage := &s.create
	switch s.Ref.Kind {
	case catalog.DefaultPrivileges, catalog.BuiltInPrivileges:
		return
	case catalog.Statistics:
		stage = &s.alter
	case catalog.Publication:
		stage = &s.link
	case catalog.EventTrigger, catalog.SecurityLabel, catalog.Subscription:
		stage = &s.finish
	}
	version := s.option(catalog.ExtensionVersion)
	stage.add(cmp.Or(s.Definition, words("CREATE", s.noun, s.name, unread)),
		when(version != "", "VERSION "+literal(version)), wrap("OPTIONS (", s.option(optionForeign), ")"))
	s.own(stage)
}
