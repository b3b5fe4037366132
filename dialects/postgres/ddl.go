package postgres

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// script gathers the statements that create one object.
type script struct {
	*catalog.Details
	// name is the object's name as SQL.
	name       string
	statements []string
}

// DDL implements dialects.Dialect.
func (Dialect) DDL(object catalog.Description) string {
	ref := object.Object.Ref
	object.Details.Ref = ref
	s := &script{Details: &object.Details, name: policy.QualifyRef(ref)}
	noun := strings.ToUpper(ref.Kind.Noun())
	switch ref.Kind {
	case catalog.View, catalog.MaterializedView:
		s.view(noun)
	case catalog.Sequence:
		s.add("CREATE", s.flag(optionUnlogged, "UNLOGGED"), noun, s.name, s.option(optionSettings))
		if owner := s.option(optionOwnedBy); owner != "" {
			s.add("ALTER", noun, s.name, "OWNED BY", owner)
		}
	case catalog.Type:
		noun = s.typ()
	case catalog.Function, catalog.Procedure:
		s.add(cmp.Or(s.Definition, "CREATE "+noun+" "+s.name+" "+unread))
		if s.option(optionCategory) == categoryAggregate {
			noun, s.name = "AGGREGATE", policy.Qualify(ref.Relation())+"("+cmp.Or(ref.Signature, "*")+")"
		}
	default:
		s.table(noun, object.Object.Parent != nil)
	}
	s.indexes()
	if identity := s.option(optionReplicaIdentity); identity != "" {
		s.add("ALTER TABLE", s.name, "REPLICA IDENTITY", identity)
	}
	if parent := object.Object.Parent; parent != nil {
		s.add("ALTER TABLE", policy.Qualify(*parent), "ATTACH PARTITION", s.name, cmp.Or(s.PartitionBound, unread))
	}
	s.foreignKeys(object.Links.ForeignKeys)
	s.triggers()
	s.rewrites()
	s.comment(object.Object.Comment, noun, s.name)
	s.partComments(object.Links.ForeignKeys)
	return when(s.Blocked, lockedNotice) + strings.Join(s.statements, ";\n\n") + ";\n"
}

const lockedNotice = "-- Another session held a lock, so parts of this may be old or missing.\n\n"

// unread stands for text that a lock kept from the reader. The statement around
// it fails rather than creating something else.
const unread = "/* not read: locked by another session */"

// words joins the parts that are not empty.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// wrap is empty if text is.
func wrap(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// block lists items in parentheses, one to a line.
func block(items []string) string {
	return "(" + wrap("\n    ", strings.Join(items, ",\n    "), "\n") + ")"
}

var needsEscape = regexp.MustCompile(`[\\\x00-\x08\x0b-\x1f\x7f-\x9f]`)

// literal is safe to paste, and right whatever standard_conforming_strings says.
func literal(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	return when(needsEscape.MatchString(text), "E") + needsEscape.ReplaceAllStringFunc(quoted, func(character string) string {
		if character == `\` {
			return `\\`
		}
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}

func (s *script) add(parts ...string) {
	s.statements = append(s.statements, words(parts...))
}

func (s *script) option(name catalog.OptionName) string {
	value, _ := s.Option(name)
	return value
}

func (s *script) flag(name catalog.OptionName, text string) string {
	return when(s.option(name) != "", text)
}

func (s *script) storage() string {
	return words(wrap("USING ", s.option(optionAccessMethod), ""), wrap("WITH (", s.option(optionParameters), ")"))
}

func (s *script) view(noun string) {
	s.add("CREATE", noun, s.name, s.storage(), "AS\n"+cmp.Or(s.Definition, unread))
	for _, column := range s.Columns {
		if column.Default != "" {
			s.add("ALTER VIEW", s.name, "ALTER COLUMN", policy.Quote(column.Name), "SET DEFAULT", column.Default)
		}
	}
}

// typ returns the word by which SQL calls this type.
func (s *script) typ() (noun string) {
	var items []string
	switch s.option(optionCategory) {
	case categoryDomain:
		s.add("CREATE DOMAIN", s.name, "AS", s.option(optionBaseType), wrap("COLLATE ", s.option(optionCollation), ""),
			wrap("DEFAULT ", s.option(optionDefault), ""), s.flag(optionNotNull, "NOT NULL"))
		for _, constraint := range s.Constraints {
			s.add("ALTER DOMAIN", s.name, "ADD", constraintClause(constraint))
		}
		return "DOMAIN"
	case categoryEnum:
		for _, label := range s.Labels {
			items = append(items, literal(label))
		}
		s.add("CREATE TYPE", s.name, "AS ENUM", block(items))
	case categoryComposite:
		for _, field := range s.Columns {
			items = append(items, words(policy.Quote(field.Name), field.Type, wrap("COLLATE ", field.Collation, "")))
		}
		s.add("CREATE TYPE", s.name, "AS", block(items))
	case categoryRange:
		s.add("CREATE TYPE", s.name, "AS RANGE", "("+s.option(optionSettings)+")")
	default:
		s.add("CREATE TYPE", s.name, wrap("(", s.option(optionSettings), ")"))
	}
	return "TYPE"
}

func (s *script) comment(text string, target ...string) {
	if text != "" {
		s.add("COMMENT ON", words(target...), "IS", literal(text))
	}
}

func (s *script) partComments(keys []catalog.ForeignKey) {
	for _, column := range s.Columns {
		s.comment(column.Comment, "COLUMN", s.name+"."+policy.Quote(column.Name))
	}
	for _, constraint := range s.Constraints {
		s.comment(constraint.Comment, "CONSTRAINT", policy.Quote(constraint.Name), "ON", when(isType(s.Ref.Kind), "DOMAIN"), s.name)
	}
	for _, key := range keys {
		s.comment(key.Comment, "CONSTRAINT", policy.Quote(key.Name), "ON", s.name)
	}
	for _, index := range s.Indexes {
		s.comment(index.Comment, "INDEX", policy.Qualify(catalog.Relation{Schema: s.Ref.Schema, Name: index.Name}))
	}
	for _, trigger := range s.Triggers {
		s.comment(trigger.Comment, "TRIGGER", policy.Quote(trigger.Name), "ON", s.name)
	}
}
