// Package likely infers the foreign keys that a schema does not declare, from its
// names, types and unique keys. It decodes no details, and stores nothing.
package likely

import (
	"maps"
	"slices"
	"sync"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Key is a foreign key that the database does not declare.
type Key struct {
	catalog.Reference
	// Reason is the evidence, in a few words that may hold any name. It is never empty.
	Reason string
}

// Stated is what a profile says of keys, with its names resolved in one snapshot.
type Stated struct {
	Keys    []Key
	NotKeys []Column
	// Err describes the entries that name nothing, which are left out.
	Err error
}

// Column is one column of a table.
type Column struct {
	Table catalog.Ref
	Name  string
}

const (
	// mostTablesAcrossSchemas is the largest database in which keys are looked for between
	// schemas. In a larger one, a question costs only as much as the schemas that it touches.
	mostTablesAcrossSchemas = 1000
	// mostTablesInSchema bounds what any question costs. A larger schema gets no guesses.
	mostTablesInSchema = 20_000
	// mostTablesAtOnce take a few milliseconds, which a screen can wait for.
	mostTablesAtOnce = 1000
)

// Finder remembers the guesses for one connection, for as long as the tables
// that they come from stay the same. It is safe for concurrent use.
type Finder struct {
	Rules config.KeyRules

	mu     sync.Mutex
	latest *Keys
	scopes map[scopeName]*scope
	// deferred holds the scopes that a Keys.WithoutWaiting has passed over.
	deferred map[scopeName]*scope
}

// scopeName is a set of tables whose keys are guessed together: a schema, or all those of a database.
type scopeName struct {
	database, schema string
	allSchemas       bool
}

type scope struct {
	contents metacache.Contents
	guess    func() (*guesses, error)
	// isSlow is cleared once guess has returned.
	isSlow bool
}

// guesses are the keys of one scope by their two ends, in the catalog's order.
type guesses struct {
	from, to map[catalog.Relation][]*Key
}

// NewFinder returns a finder that has guessed nothing yet.
func NewFinder(rules config.KeyRules) *Finder {
	return &Finder{Rules: rules, scopes: map[scopeName]*scope{}, deferred: map[scopeName]*scope{}}
}

// Keys are the likely keys of one snapshot. A nil Keys has none.
type Keys struct {
	finder   *Finder
	snapshot *metacache.Snapshot
	stated   func() Stated
	// databases is guarded by the finder's lock.
	databases map[*metacache.Database]databaseFacts
	hurried   bool
}

type databaseFacts struct {
	contents metacache.Contents
	tables   int
}

// In returns the keys of a snapshot, which are found as they are asked for. A nil Finder has none.
func (f *Finder) In(snapshot *metacache.Snapshot, resolve func(config.KeyRules) Stated) *Keys {
	if f == nil || f.Rules.NoGuessing && len(f.Rules.Keys) == 0 {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.latest == nil || f.latest.snapshot != snapshot {
		stated := sync.OnceValue(func() Stated { return resolve(f.Rules) })
		f.latest = &Keys{finder: f, snapshot: snapshot, stated: stated, databases: map[*metacache.Database]databaseFacts{}}
	}
	return f.latest
}

// WithoutWaiting returns keys that leave a large schema to Finder.Deferred, and lack its guesses until then.
func (k *Keys) WithoutWaiting() *Keys {
	if k == nil {
		return nil
	}
	hurried := *k
	hurried.hurried = true
	return &hurried
}

// Deferred returns the work that was left undone so as not to wait, or nil. It only uses memory.
func (f *Finder) Deferred() func() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.deferred) == 0 {
		return nil
	}
	scopes := slices.Collect(maps.Values(f.deferred))
	clear(f.deferred)
	return func() {
		for _, s := range scopes {
			_, _ = s.guess() // Whoever asks next gets the error.
			f.mu.Lock()
			s.isSlow = false
			f.mu.Unlock()
		}
	}
}

// AreGuessed reports whether there may be more keys than the profile's.
func (k *Keys) AreGuessed() bool {
	return k != nil && !k.finder.Rules.NoGuessing
}

// Mistakes describes the profile's entries that name nothing in the snapshot.
func (k *Keys) Mistakes() error {
	if k == nil {
		return nil
	}
	return k.stated().Err
}

// Touching is the likely keys at one table.
type Touching struct {
	Outgoing, Incoming []*Key
	// Pending says that guesses are lacking, because they would have had to be waited for.
	Pending bool
}

// At returns the keys that start and end at a table: the profile's, and then the guesses.
func (k *Keys) At(ref catalog.Ref) (at Touching, err error) {
	if k == nil {
		return at, nil
	}
	stated, name := k.stated(), ref.Relation()
	for i := range stated.Keys {
		if stated.Keys[i].From == ref {
			at.Outgoing = append(at.Outgoing, &stated.Keys[i])
		}
		if stated.Keys[i].Key.Target == name && ref.Kind.IsRelation() {
			at.Incoming = append(at.Incoming, &stated.Keys[i])
		}
	}
	d := k.snapshot.Database(ref.Database)
	if d == nil || !isGuessedAbout(ref.Kind) || !k.AreGuessed() || countTables(d.Schema(ref.Schema)) > mostTablesInSchema {
		return at, nil
	}
	s := k.scopeOf(d, ref.Schema)
	if s == nil {
		at.Pending = true
		return at, nil
	}
	found, err := s.guess()
	if err != nil {
		k.finder.forget(s)
		return at, err
	}
	at.Outgoing = append(at.Outgoing, slices.DeleteFunc(slices.Clone(found.from[name]), stated.overrules)...)
	at.Incoming = append(at.Incoming, slices.DeleteFunc(slices.Clone(found.to[name]), stated.overrules)...)
	return at, nil
}

// forget drops a scope that could not be read, since a repair brings back the same contents.
func (f *Finder) forget(failed *scope) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.scopes, func(_ scopeName, s *scope) bool { return s == failed })
}

// overrules reports whether the profile rejects a guess, or has a key of its own on those columns.
func (s Stated) overrules(guess *Key) bool {
	rejects := func(c Column) bool { return c.Table == guess.From && slices.Contains(guess.Key.Columns, c.Name) }
	replaces := func(key Key) bool {
		return key.From == guess.From && !slices.ContainsFunc(guess.Key.Columns, func(name string) bool { return !slices.Contains(key.Key.Columns, name) })
	}
	return slices.ContainsFunc(s.NotKeys, rejects) || slices.ContainsFunc(s.Keys, replaces)
}

// scopeOf returns nil for a scope that is not to be waited for.
func (k *Keys) scopeOf(d *metacache.Database, schema string) *scope {
	f := k.finder
	f.mu.Lock()
	defer f.mu.Unlock()
	facts, isKnown := k.databases[d]
	if !isKnown {
		facts.contents = d.Contents()
		for i := range d.Schemas {
			facts.tables += countTables(&d.Schemas[i])
		}
		k.databases[d] = facts
	}
	name, size := scopeName{database: d.Name, allSchemas: true}, facts.tables
	if size > mostTablesAcrossSchemas {
		name, size = scopeName{database: d.Name, schema: schema}, countTables(d.Schema(schema))
	}
	s := f.scopes[name]
	if s == nil || s.contents != facts.contents {
		s = &scope{contents: facts.contents, isSlow: size > mostTablesAtOnce}
		s.guess = sync.OnceValues(func() (*guesses, error) { return guessIn(d, name) })
		f.scopes[name] = s
	}
	if !k.hurried || !s.isSlow {
		return s
	}
	// While a database loads, each of its many states would start the work again.
	if d.Complete() {
		f.deferred[name] = s
	}
	return nil
}

func isGuessedAbout(kind catalog.Kind) bool {
	return kind == catalog.Table || kind == catalog.ForeignTable
}

func countTables(schema *metacache.Schema) (count int) {
	if schema == nil {
		return 0
	}
	for _, group := range schema.Groups {
		if isGuessedAbout(group.Kind) {
			count += group.Count - group.Nested
		}
	}
	return count
}
