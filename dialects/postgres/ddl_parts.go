package postgres

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

func (s *script) indexes() {
	for _, index := range s.Indexes {
		isOfConstraint := slices.ContainsFunc(s.Constraints, func(c catalog.Constraint) bool {
			return c.Name == index.Name && (isKey(c.Kind) || c.Kind == catalog.Exclusion)
		})
		if index.Invalid && s.PartitionKey == "" && !s.isAlone {
			// As in pg_dump: its creation failed, and would now succeed.
			continue
		}
		if !isOfConstraint {
			s.alter.add(cmp.Or(index.Definition, s.plainIndex(index)))
		}
		if index.Comment != "" || len(s.Options) > 0 {
			s.indexSettings(index, isOfConstraint)
		}
	}
	if index := s.option(optionClusteredOn); index != "" {
		s.alter.add("ALTER TABLE", s.name, "CLUSTER ON", index)
	}
}

func (s *script) plainIndex(index catalog.Index) string {
	parts := make([]string, len(index.Parts))
	for i, part := range index.Parts {
		parts[i] = words(when(part.Column != "", policy.Quote(part.Column)), when(part.Column == "", unread), when(part.Descending, "DESC"))
	}
	return words("CREATE", when(index.Unique, "UNIQUE"), "INDEX", policy.Quote(index.Name), "ON", when(s.PartitionKey != "" && !s.isAlone, "ONLY"), s.name,
		wrap("USING ", index.Method, ""), "("+strings.Join(parts, ", ")+")", wrap("INCLUDE (", policy.QuoteList(index.Include), ")"))
}

func (s *script) indexSettings(index catalog.Index, isOfConstraint bool) {
	name := policy.Qualify(catalog.Relation{Schema: s.Ref.Schema, Name: index.Name})
	if tablespace := s.partOption(optionIndexTablespace, index.Name); tablespace != "" {
		s.alter.add("ALTER INDEX", name, "SET TABLESPACE", tablespace)
	}
	if targets := s.partOption(optionIndexStatistics, index.Name); targets != "" {
		s.alter.add("ALTER INDEX", name, targets)
	}
	// Attaching a table attaches the indexes that it has by then.
	if parent := s.partOption(optionIndexParent, index.Name); parent != "" && s.object.Object.Parent != nil && !isOfConstraint && !s.isAlone {
		s.alter.add("ALTER INDEX", policy.Quote(s.object.Object.Parent.Schema)+"."+parent, "ATTACH PARTITION", name)
	}
	s.extensionTies(optionOf(optionDependsOn+" of index", index.Name), "INDEX", name)
	s.alter.comment(index.Comment, "INDEX", name)
}

func (s *script) foreignKeys() {
	for _, key := range s.object.Links.ForeignKeys {
		s.link.add("ALTER TABLE", s.name, "ADD CONSTRAINT", policy.Quote(key.Name)+"\n    FOREIGN KEY", keyColumns(key.Columns, key.Period),
			"REFERENCES", policy.Qualify(key.Target), keyColumns(key.TargetColumns, key.Period), when(key.MatchFull, "MATCH FULL"),
			wrap("ON UPDATE ", strings.ToUpper(string(key.OnUpdate)), ""), wrap("ON DELETE ", strings.ToUpper(string(key.OnDelete)), ""),
			wrap("(", policy.QuoteList(key.OnDeleteColumns), ")"), when(key.Deferrable, "DEFERRABLE"), when(key.Deferred, "INITIALLY DEFERRED"),
			when(key.NotEnforced, "NOT ENFORCED"), when(key.NotValid, "NOT VALID"))
		s.link.comment(key.Comment, "CONSTRAINT", policy.Quote(key.Name), "ON", s.name)
	}
}

func keyColumns(columns []string, period bool) string {
	if last := len(columns) - 1; period && last > 0 {
		return "(" + policy.QuoteList(columns[:last]) + ", PERIOD " + policy.Quote(columns[last]) + ")"
	}
	return "(" + policy.QuoteList(columns) + ")"
}

func (s *script) triggers() {
	for _, trigger := range s.Triggers {
		name := policy.Quote(trigger.Name)
		if !trigger.Inherited {
			s.alter.add(cmp.Or(trigger.Definition, words("CREATE TRIGGER", name, unread)))
		}
		s.enable("TRIGGER", name, trigger.Disabled, s.partOption(optionTrigger, trigger.Name))
		s.extensionTies(optionOf(optionDependsOn+" of trigger", trigger.Name), "TRIGGER", name, "ON", s.name)
		s.alter.comment(trigger.Comment, "TRIGGER", name, "ON", s.name)
	}
}

// rules come after every index, as one may have ON CONFLICT.
func (s *script) rules() {
	for _, rule := range s.Rules {
		name := policy.Quote(rule.Name)
		s.link.add(cmp.Or(rule.Definition, words("CREATE RULE", name, unread)))
		s.enable("RULE", name, rule.Disabled, s.partOption(optionRule, rule.Name))
		s.link.comment(rule.Comment, "RULE", name, "ON", s.name)
	}
}

// enable sets when a trigger or a rule fires, unless that is as usual.
func (s *script) enable(noun, name string, isDisabled bool, mode string) {
	if isDisabled || mode != "" {
		s.link.add("ALTER TABLE ONLY", s.name, when(isDisabled, "DISABLE"), wrap("ENABLE ", mode, ""), noun, name)
	}
}

func (s *script) policies() {
	if s.option(optionRowSecurity) != "" {
		s.alter.add("ALTER TABLE", s.name, "ENABLE ROW LEVEL SECURITY")
	}
	if s.option(optionForceRowSecurity) != "" {
		s.alter.add("ALTER TABLE", s.name, "FORCE ROW LEVEL SECURITY")
	}
	for _, p := range s.Policies {
		using := p.Using
		if s.Blocked && p.Using == "" && p.Check == "" {
			// With no clauses the statement would be valid, and mean something else.
			using = unread
		}
		s.alter.add("CREATE POLICY", policy.Quote(p.Name), "ON", s.name, when(p.Restrictive, "AS RESTRICTIVE"), wrap("FOR ", strings.ToUpper(p.Command), ""),
			wrap("TO ", strings.Join(p.Roles, ", "), ""), wrap("USING (", using, ")"), wrap("WITH CHECK (", p.Check, ")"))
		s.alter.comment(p.Comment, "POLICY", policy.Quote(p.Name), "ON", s.name)
	}
}
