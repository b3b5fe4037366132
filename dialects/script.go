package dialects

import (
	"strings"

	"schematree/dialects/catalog"
)

// Scripter is the part of a Dialect from which a whole schema's script is put together.
type Scripter interface {
	// DatabaseSteps opens and closes a script, and creates the database's schemas.
	// Its Create comes before that of any object, and its Finish after all others.
	DatabaseSteps(schemas []catalog.Schema) Steps
	// Steps creates one object, in a script that creates all the others too.
	Steps(object catalog.Description) Steps
}

// DatabaseSwitcher is a Scripter whose script can hold several databases.
type DatabaseSwitcher interface {
	// CreateDatabase and UseDatabase are statements, as in Steps.
	CreateDatabase(name string) string
	UseDatabase(name string) string
}

// Steps are the statements that create one object, by the stage of a script in which
// they run. A stage is finished for every object before the next one begins. Each
// holds whole statements as the engine's own client takes them, with a blank line
// between them and a newline at the end, or is empty.
type Steps struct {
	// Create runs after that of each object in Needs. Apart from that, objects are created in
	// the order of Traits.CreationOrder, and then by name.
	Create string
	Needs  []Need
	// Split, unless nil, gives two steps that together do as Create does. It breaks a cycle:
	// declare has only the needs that are not Deferrable, and lets others name the object.
	Split func() (declare, complete string)
	// Alter and the stages after it take the objects in the order in which they were created.
	// Alter may name any object: indexes, triggers, partitions.
	Alter string
	// Link may rely on any index: foreign keys.
	Link string
	// Grant sets privileges.
	Grant string
	// Finish would change how the other stages run: event triggers, default privileges.
	Finish string
}

// String is all the steps, for an object on its own.
func (s Steps) String() string {
	var steps []string
	for _, step := range []string{s.Create, s.Alter, s.Link, s.Grant, s.Finish} {
		if step != "" {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, "\n")
}

// Need is a name that a statement relies on. It stands for every object that has that
// name and one of the kinds, so one too many does no harm, nor does one that names nothing.
// With a schema alone, it says where an object of the database level is installed.
type Need struct {
	Name  catalog.Relation
	Kinds []catalog.Kind
	// Deferrable says that Split's first step can do without it.
	Deferrable bool
	// MayBeIndex says that, if no object has the name, Alter may create something that has.
	MayBeIndex bool
}
