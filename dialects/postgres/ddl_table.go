package postgres

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// table creates a partition on its own, to be attached later, because only that
// keeps the order of its columns and the names of its keys and indexes.
func (s *script) table(extent extent) {
	isPartition, ofType := s.object.Object.Parent != nil, s.option(optionOfType)
	var items, afterwards []string
	for _, column := range s.Columns {
		if isPartition {
			column.Identity = ""
		}
		if extent == declaration {
			column.Default = ""
		}
		if isPartition || !column.Inherited {
			items = append(items, s.columnClause(column))
		}
		if len(s.Inherits) > 0 {
			afterwards = append(afterwards, s.changesFromParents(column)...)
		}
	}
	for _, constraint := range s.Constraints {
		switch {
		case constraint.Inherited && !isPartition, extent == declaration && constraint.Kind == catalog.Check:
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

	s.addEachAlone(optionSequence, "CREATE SEQUENCE IF NOT EXISTS")
	s.create.add("CREATE", s.flag(optionUnlogged, "UNLOGGED"), s.noun, s.name, wrap("OF ", ofType, ""), when(ofType == "" || items != nil, block(items)),
		wrap("INHERITS (", strings.Join(parents, ", "), ")"), wrap("PARTITION BY ", s.PartitionKey, ""), s.storage(),
		wrap("SERVER ", s.option(optionServer), ""), wrap("OPTIONS (", s.option(optionForeign), ")"))
	s.addEachAlone(optionSequenceOwner, "ALTER SEQUENCE")
	for _, change := range afterwards {
		s.create.add("ALTER TABLE", s.name, change)
	}
	if isPartition && !s.isAlone {
		s.attach(&s.create)
	}
	s.own(&s.create)
}

// completeTable adds what a declaration left out.
func (s *script) completeTable() {
	for _, column := range s.Columns {
		if column.Default != "" {
			s.create.add("ALTER TABLE ONLY", s.name, "ALTER COLUMN", policy.Quote(column.Name), "SET DEFAULT", column.Default)
		}
	}
	for _, constraint := range s.Constraints {
		if constraint.Kind == catalog.Check && !constraint.Inherited {
			s.create.add("ALTER TABLE", s.name, "ADD", constraintClause(constraint))
		}
	}
}

func (s *script) attach(stage *statements) {
	stage.add("ALTER TABLE", policy.Qualify(*s.object.Object.Parent), "ATTACH PARTITION", s.name, cmp.Or(s.PartitionBound, unread))
}

// addEachAlone is for a table's sequences, which in a whole script create themselves.
func (s *script) addEachAlone(name catalog.OptionName, verb string) {
	if s.isAlone {
		for value := range s.values(name) {
			s.create.add(verb, value)
		}
	}
}

func (s *script) columnClause(c catalog.Column) string {
	isTyped := s.option(optionOfType) != ""
	if s.isAlone && !isTyped && slices.Contains(s.Options, catalog.Option{Name: optionSerial, Value: c.Name}) {
		return words(policy.Quote(c.Name), strings.NewReplacer("integer", "serial", "int", "serial").Replace(c.Type))
	}
	// Extra is a foreign column's options, or else the settings of an identity.
	var foreign, identity string
	if c.Identity != "" {
		settings := words(wrap("SEQUENCE NAME ", s.partOption(optionIdentitySequence, c.Name), ""), strings.Trim(c.Extra, "()"))
		identity = words("GENERATED", strings.ToUpper(string(c.Identity)), "AS IDENTITY", wrap("(", settings, ")"))
	} else if s.Ref.Kind == catalog.ForeignTable {
		foreign = c.Extra
	}
	var generated string
	if c.Generated != "" || c.Stored {
		generated = "GENERATED ALWAYS AS (" + cmp.Or(c.Generated, unread) + ")" + when(c.Stored, " STORED")
	}
	return words(policy.Quote(c.Name), when(isTyped, "WITH OPTIONS"), when(!isTyped, c.Type), foreign, when(!isTyped, wrap("COLLATE ", c.Collation, "")),
		wrap("DEFAULT ", c.Default, ""), generated, identity, when(!c.Nullable && c.Identity == "" && !s.hasNotNullConstraint(c), "NOT NULL"))
}

func (s *script) hasNotNullConstraint(column catalog.Column) bool {
	return slices.ContainsFunc(s.Constraints, func(c catalog.Constraint) bool {
		return c.Kind == catalog.NotNull && slices.Contains(c.Columns, column.Name)
	})
}

// changesFromParents states all that a child may have changed, as what its parents have is not known here.
func (s *script) changesFromParents(c catalog.Column) (changes []string) {
	alter := "ALTER COLUMN " + policy.Quote(c.Name)
	switch {
	case c.Default != "" && c.Inherited:
		changes = append(changes, alter+" SET DEFAULT "+c.Default)
	case c.Default == "" && c.Generated == "" && c.Identity == "" && !s.Blocked:
		changes = append(changes, alter+" DROP DEFAULT")
	}
	switch {
	case !c.Inherited || s.hasNotNullConstraint(c):
	case c.Nullable:
		changes = append(changes, alter+" DROP NOT NULL")
	default:
		changes = append(changes, alter+" SET NOT NULL")
	}
	if len(changes) == 0 {
		return nil
	}
	return []string{strings.Join(changes, ", ")}
}

func constraintClause(c catalog.Constraint) string {
	plain := unread
	if isKey(c.Kind) {
		plain = strings.ToUpper(string(c.Kind)) + " (" + policy.QuoteList(c.Columns) + ")"
	}
	return words("CONSTRAINT", policy.Quote(c.Name), cmp.Or(c.Definition, plain))
}

var columnSettings = []struct {
	option        catalog.OptionName
	before, after string
}{
	{optionColumnStorage, "SET STORAGE ", ""},
	{optionColumnCompression, "SET COMPRESSION ", ""},
	{optionColumnStatistics, "SET STATISTICS ", ""},
	{optionColumnParameters, "SET (", ")"},
}

func (s *script) columnSettings() {
	for _, column := range s.Columns {
		if s.Ref.Kind == catalog.View && column.Default != "" {
			s.alter.add("ALTER VIEW", s.name, "ALTER COLUMN", policy.Quote(column.Name), "SET DEFAULT", column.Default)
		}
		for _, setting := range columnSettings {
			if value := s.partOption(setting.option, column.Name); value != "" {
				s.alter.add("ALTER TABLE ONLY", s.name, "ALTER COLUMN", policy.Quote(column.Name), setting.before+value+setting.after)
			}
		}
	}
}
