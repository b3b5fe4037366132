package postgres

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// script gathers the statements that create one object.
type script struct {
	*catalog.Details
	object *catalog.Description
	// noun and name are how SQL calls the object.
	noun, name string
	// isAlone says that no other object's statements will run with these.
	isAlone bool

	create, alter, link, grant, finish statements
}

// statements are SQL with no semicolons at their ends.
type statements []string

func (s *statements) add(parts ...string) {
	*s = append(*s, words(parts...))
}

func (s *statements) comment(text string, target ...string) {
	if text != "" {
		s.add("COMMENT ON", words(target...), "IS", literal(text))
	}
}

func (s statements) String() string {
	return wrap("", strings.Join(s, ";\n\n"), ";\n")
}

// DDL implements dialects.Dialect.
func (Dialect) DDL(object catalog.Description) string {
	s := newScript(&object)
	s.isAlone = true
	return s.steps().String()
}

func newScript(object *catalog.Description) *script {
	ref := object.Object.Ref
	object.Details.Ref = ref
	s := &script{Details: &object.Details, object: object, noun: strings.ToUpper(ref.Kind.Noun()), name: policy.QualifyRef(ref)}
	switch category := s.option(optionCategory); {
	case category == categoryDomain:
		s.noun = "DOMAIN"
	case category == categoryAggregate:
		s.noun, s.name = "AGGREGATE", policy.Qualify(ref.Relation())+"("+cmp.Or(s.option(optionOrderedArguments), ref.Signature, "*")+")"
	case ref.Kind.IsRare():
		s.nameRare()
	}
	return s
}

func (s *script) steps() dialects.Steps {
	s.createObject(whole)
	s.alterObject()
	s.privileges()
	notice := when(s.Blocked, lockedNotice) + wrap("-- This is incomplete, as schematree never reads ", s.Omitted, ".\n")
	steps := dialects.Steps{Create: s.create.String(), Alter: s.alter.String(), Link: s.link.String(), Grant: s.grant.String(), Finish: s.finish.String()}
	if steps.Create == "" && steps.Finish != "" {
		steps.Finish = notice + steps.Finish
	} else {
		steps.Create = notice + steps.Create
	}
	return steps
}

// extent is how much of an object its first statements create.
type extent uint8

const (
	whole extent = iota
	// declaration leaves out whatever may name an object that needs this one.
	declaration
)

func (s *script) createObject(extent extent) {
	switch kind := s.Ref.Kind; {
	case isView(kind):
		s.view(extent)
	case kind == catalog.Sequence:
		s.sequence()
	case isType(kind):
		s.typ(extent)
	case kind.IsRoutine():
		s.routine(extent)
	case kind.IsRare():
		s.rare()
	default:
		s.table(extent)
	}
}

// own hands the object to its owner, and gives it its comment.
func (s *script) own(stage *statements) {
	if s.Owner != "" {
		stage.add("ALTER", s.noun, s.name, "OWNER TO", s.Owner)
	}
	stage.comment(s.object.Object.Comment, s.noun, s.name)
}

func (s *script) alterObject() {
	s.columnSettings()
	s.indexes()
	if parent := s.object.Object.Parent; parent != nil && s.isAlone {
		s.attach(&s.alter)
	}
	s.triggers()
	s.policies()
	s.rules()
	s.extensionTies(optionDependsOn, strings.Replace(s.noun, "AGGREGATE", "ROUTINE", 1), s.name)
	if identity := s.option(optionReplicaIdentity); identity != "" {
		s.link.add("ALTER TABLE", s.name, "REPLICA IDENTITY", identity)
	}
	s.foreignKeys()
	s.partComments()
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
	return when(needsEscape.MatchString(text), "E") + needsEscape.ReplaceAllStringFunc(sqltext.Literal(text), func(character string) string {
		if character == `\` {
			return `\\`
		}
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}

func (s *script) option(name catalog.OptionName) string {
	value, _ := s.Option(name)
	return value
}

func (s *script) flag(name catalog.OptionName, text string) string {
	return when(s.option(name) != "", text)
}

// partOption is an option that went through optionOf.
func (s *script) partOption(noun catalog.OptionName, part string) string {
	if len(s.Options) == 0 {
		return ""
	}
	return s.option(optionOf(noun, part))
}

// values yields every value of an option that may recur.
func (s *script) values(name catalog.OptionName) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, option := range s.Options {
			if option.Name == name && !yield(option.Value) {
				return
			}
		}
	}
}

func (s *script) extensionTies(name catalog.OptionName, target ...string) {
	for extension := range s.values(name) {
		s.alter.add("ALTER", words(target...), "DEPENDS ON EXTENSION", extension)
	}
}

func (s *script) storage() string {
	parameters := s.option(optionParameters)
	if toast := s.option(optionToast); toast != "" {
		parameters = wrap("", parameters, ", ") + toast
	}
	return words(wrap("USING ", s.option(optionAccessMethod), ""), wrap("WITH (", parameters, ")"), wrap("TABLESPACE ", s.option(optionTablespace), ""))
}

func (s *script) view(extent extent) {
	if extent == whole {
		isEmpty := s.Ref.Kind == catalog.MaterializedView && !s.isAlone
		s.create.add("CREATE", s.noun, s.name, s.storage(), "AS\n"+cmp.Or(s.Definition, unread)+when(isEmpty, "\nWITH NO DATA"))
	} else {
		columns := make([]string, len(s.Columns))
		for i, c := range s.Columns {
			columns[i] = words("NULL::"+c.Type, wrap("COLLATE ", c.Collation, ""), "AS", policy.Quote(c.Name))
		}
		s.create.add("CREATE VIEW", s.name, "AS\nSELECT", strings.Join(columns, ", "))
	}
	s.own(&s.create)
}

func (s *script) sequence() {
	if s.option(optionIdentity) != "" && !s.isAlone {
		// Its column creates it, and it has its table's owner.
		if persistence := s.option(optionPersistence); persistence != "" {
			s.alter.add("ALTER SEQUENCE", s.name, "SET", persistence)
		}
		s.alter.comment(s.object.Object.Comment, s.noun, s.name)
		return
	}
	s.create.add("CREATE", s.flag(optionUnlogged, "UNLOGGED"), s.noun, s.name, s.option(optionSettings))
	s.own(&s.create)
	if column := s.option(optionOwnedBy); column != "" {
		s.alter.add("ALTER SEQUENCE", s.name, "OWNED BY", column)
	}
}

func (s *script) routine(extent extent) {
	if extent == declaration {
		header, _ := cutParsedBody(s.Definition)
		s.create.add(header + "AS ''")
		return
	}
	s.create.add(cmp.Or(s.Definition, "CREATE "+s.noun+" "+s.name+" "+unread))
	s.own(&s.create)
}

// cutParsedBody splits a routine before a body that is not a string, and so must make sense when it is created.
func cutParsedBody(definition string) (header, body string) {
	for token := range sqltext.Scan(policy, definition) {
		if token.IsAny("BEGIN", "RETURN") && token.Start > 0 && definition[token.Start-1] == '\n' {
			return definition[:token.Start], definition[token.Start:]
		}
	}
	return definition, ""
}

func (s *script) typ(extent extent) {
	var items []string
	switch category := s.option(optionCategory); {
	case category == categoryDomain:
		s.domain(extent)
	case category == categoryEnum:
		for _, label := range s.Labels {
			items = append(items, literal(label))
		}
		s.create.add("CREATE TYPE", s.name, "AS ENUM", block(items))
	case category == categoryComposite:
		for _, field := range s.Columns {
			items = append(items, words(policy.Quote(field.Name), field.Type, wrap("COLLATE ", field.Collation, "")))
		}
		s.create.add("CREATE TYPE", s.name, "AS", block(items))
	case extent == declaration:
		// Only its owner could complete it.
		s.create.add("CREATE TYPE", s.name)
		return
	default:
		s.create.add("CREATE TYPE", s.name, when(category == categoryRange, "AS RANGE"), wrap("(", s.option(optionSettings), ")"))
	}
	s.own(&s.create)
}

func (s *script) domain(extent extent) {
	hasNamedNotNull := slices.ContainsFunc(s.Constraints, func(c catalog.Constraint) bool { return c.Kind == catalog.NotNull })
	s.create.add("CREATE DOMAIN", s.name, "AS", s.option(optionBaseType), wrap("COLLATE ", s.option(optionCollation), ""),
		when(extent == whole, wrap("DEFAULT ", s.option(optionDefault), "")), when(!hasNamedNotNull, s.flag(optionNotNull, "NOT NULL")))
	for _, constraint := range s.Constraints {
		s.alter.add("ALTER DOMAIN", s.name, "ADD", constraintClause(constraint))
	}
}

func (s *script) partComments() {
	for _, column := range s.Columns {
		if column.Comment != "" {
			s.alter.comment(column.Comment, "COLUMN", s.name+"."+policy.Quote(column.Name))
		}
	}
	for _, constraint := range s.Constraints {
		s.link.comment(constraint.Comment, "CONSTRAINT", policy.Quote(constraint.Name), "ON", when(isType(s.Ref.Kind), "DOMAIN"), s.name)
	}
}
