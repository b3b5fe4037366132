package postgres

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// table creates a partition on its own, to be attached later, because only that
// keeps the order of its columns and the names of its keys and indexes.
func (s *script) table(noun string, partition bool) {
	var items, afterwards []string
	for _, column := range s.Columns {
		if partition {
			column.Identity = ""
		}
		if partition || !column.Inherited {
			items = append(items, s.columnClause(column))
		} else {
			afterwards = append(afterwards, s.inheritedColumnChanges(column))
		}
	}
	for _, constraint := range s.Constraints {
		switch {
		case constraint.Inherited && !partition:
		case strings.HasSuffix(constraint.Definition, " NOT VALID"):
			// CREATE TABLE would make it valid.
			afterwards = append(afterwards, "ADD "+constraintClause(constraint))
		default:
			items = append(items, constraintClause(constraint))
		}
	}
	var parents []string
	for _, relation := range s.Inherits {
		parents = append(parents, policy.Qualify(relation))
	}

	s.addEach(optionSequence, "CREATE SEQUENCE IF NOT EXISTS")
	s.add("CREATE", s.flag(optionUnlogged, "UNLOGGED"), noun, s.name, block(items),
		wrap("INHERITS (", strings.Join(parents, ", "), ")"), wrap("PARTITION BY ", s.PartitionKey, ""), s.storage(),
		wrap("SERVER ", s.option(optionServer), ""), wrap("OPTIONS (", s.option(optionForeign), ")"))
	s.addEach(optionSequenceOwner, "ALTER SEQUENCE")
	for _, change := range afterwards {
		s.add("ALTER TABLE", s.name, change)
	}
}

func (s *script) addEach(name catalog.OptionName, verb string) {
	for _, option := range s.Options {
		if option.Name == name {
			s.add(verb, option.Value)
		}
	}
}

func (s *script) columnClause(c catalog.Column) string {
	if slices.Contains(s.Options, catalog.Option{Name: optionSerial, Value: c.Name}) {
		return words(policy.Quote(c.Name), strings.NewReplacer("integer", "serial", "int", "serial").Replace(c.Type))
	}
	// Extra is a foreign column's options, or else the settings of an identity.
	foreign := s.Ref.Kind == catalog.ForeignTable && c.Identity == ""
	return words(policy.Quote(c.Name), c.Type, when(foreign, c.Extra), wrap("COLLATE ", c.Collation, ""),
		wrap("DEFAULT ", c.Default, ""),
		when(c.Generated != "" || c.Stored, "GENERATED ALWAYS AS ("+cmp.Or(c.Generated, unread)+")"), when(c.Stored, "STORED"),
		when(c.Identity != "", words("GENERATED", strings.ToUpper(string(c.Identity)), "AS IDENTITY", c.Extra)),
		when(!c.Nullable && c.Identity == "", "NOT NULL"))
}

// inheritedColumnChanges states all that a child may have changed, as what its parent has is not known here.
func (s *script) inheritedColumnChanges(c catalog.Column) string {
	alter := "ALTER COLUMN " + policy.Quote(c.Name)
	changes := alter + " SET NOT NULL"
	if c.Nullable {
		changes = alter + " DROP NOT NULL"
	}
	switch {
	case c.Default != "":
		changes += ", " + alter + " SET DEFAULT " + c.Default
	case c.Generated == "" && !s.Blocked:
		changes += ", " + alter + " DROP DEFAULT"
	}
	return changes
}

func constraintClause(c catalog.Constraint) string {
	plain := unread
	if isKey(c.Kind) {
		plain = strings.ToUpper(string(c.Kind)) + " (" + policy.QuoteList(c.Columns) + ")"
	}
	return words("CONSTRAINT", policy.Quote(c.Name), cmp.Or(c.Definition, plain))
}

func (s *script) indexes() {
	for _, index := range s.Indexes {
		ofConstraint := slices.ContainsFunc(s.Constraints, func(c catalog.Constraint) bool { return c.Name == index.Name && c.Kind != catalog.Check })
		if !ofConstraint {
			s.add(cmp.Or(index.Definition, s.plainIndex(index)))
		}
	}
}

func (s *script) plainIndex(index catalog.Index) string {
	parts := make([]string, len(index.Parts))
	for i, part := range index.Parts {
		parts[i] = words(when(part.Column != "", policy.Quote(part.Column)), when(part.Column == "", unread), when(part.Descending, "DESC"))
	}
	return words("CREATE", when(index.Unique, "UNIQUE"), "INDEX", policy.Quote(index.Name), "ON", s.name, wrap("USING ", index.Method, ""),
		"("+strings.Join(parts, ", ")+")", wrap("INCLUDE (", policy.QuoteList(index.Include), ")"))
}

func (s *script) foreignKeys(keys []catalog.ForeignKey) {
	for _, key := range keys {
		s.add("ALTER TABLE", s.name, "ADD CONSTRAINT", policy.Quote(key.Name)+"\n    FOREIGN KEY", keyColumns(key.Columns, key.Period),
			"REFERENCES", policy.Qualify(key.Target), keyColumns(key.TargetColumns, key.Period), when(key.MatchFull, "MATCH FULL"),
			wrap("ON UPDATE ", strings.ToUpper(string(key.OnUpdate)), ""), wrap("ON DELETE ", strings.ToUpper(string(key.OnDelete)), ""),
			wrap("(", policy.QuoteList(key.OnDeleteColumns), ")"), when(key.Deferrable, "DEFERRABLE"), when(key.Deferred, "INITIALLY DEFERRED"),
			when(key.NotEnforced, "NOT ENFORCED"), when(key.NotValid, "NOT VALID"))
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
		if !trigger.Inherited {
			s.add(cmp.Or(trigger.Definition, words("CREATE TRIGGER", policy.Quote(trigger.Name), unread)))
		}
		if trigger.Disabled {
			s.add("ALTER TABLE ONLY", s.name, "DISABLE TRIGGER", policy.Quote(trigger.Name))
		}
		if mode := s.option(optionOf(optionTrigger, trigger.Name)); mode != "" {
			s.add("ALTER TABLE ONLY", s.name, "ENABLE", mode, "TRIGGER", policy.Quote(trigger.Name))
		}
	}
}

// rewrites adds row security, with its policies, and rules.
func (s *script) rewrites() {
	for _, option := range s.Options {
		noun, name, _ := strings.Cut(string(option.Name), " ")
		switch {
		case option.Name == optionRowSecurity:
			s.add("ALTER TABLE", s.name, "ENABLE ROW LEVEL SECURITY")
		case option.Name == optionForceRowSecurity:
			s.add("ALTER TABLE", s.name, "FORCE ROW LEVEL SECURITY")
		case catalog.OptionName(noun) == optionPolicy:
			// With no clauses at all the statement would be valid, and mean something else.
			s.add("CREATE POLICY", name, "ON", s.name, cmp.Or(option.Value, "FOR "+unread))
		case catalog.OptionName(noun) == optionRule:
			s.add(cmp.Or(option.Value, words("CREATE RULE", name, unread)))
		}
	}
}
