package likely

import (
	"runtime"
	"slices"
	"strings"
	"sync"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// guess is a key as a rule proposes it.
type guess struct {
	from, to         *table
	columns, targets []*column
	reason           string
	// needsBareStyle marks a bare name that counts only in a schema where most references are bare.
	needsBareStyle bool
}

func guessIn(d *metacache.Database, scope scopeName) (*guesses, error) {
	tables, err := readTables(d, scope)
	if err != nil {
		return nil, err
	}
	x := newIndex(tables)
	shares := slices.Collect(slices.Chunk(tables, len(tables)/runtime.GOMAXPROCS(0)+1))
	proposed := make([][]*guess, len(shares))
	var workers sync.WaitGroup
	for i, share := range shares {
		workers.Go(func() { proposed[i] = x.guessFor(share) })
	}
	workers.Wait()
	all := slices.Concat(proposed...)

	bareLead := 0
	for _, g := range all {
		if g.columns[0].ending != "" {
			bareLead--
		} else if !g.needsBareStyle {
			bareLead++
		}
	}
	found := &guesses{from: map[catalog.Relation][]*Key{}, to: map[catalog.Relation][]*Key{}}
	for _, g := range all {
		if g.needsBareStyle && bareLead <= 0 || g.from.declares(g.columns[0]) {
			continue
		}
		key := g.key()
		from, to := g.from.ref.Relation(), key.Key.Target
		found.from[from], found.to[to] = append(found.from[from], key), append(found.to[to], key)
	}
	return found, nil
}

func (x *index) guessFor(tables []*table) (all []*guess) {
	for _, t := range tables {
		pair := x.pairedByTableName(t)
		for i := range t.columns {
			c := &t.columns[i]
			g := pair[c]
			if g == nil && x.mayRefer(t, c) {
				g = x.guess(t, c)
			}
			if g != nil {
				all = append(all, g)
			}
		}
	}
	return all
}

func (g *guess) key() *Key {
	key := catalog.ForeignKey{Target: g.to.ref.Relation()}
	for i := range g.columns {
		key.Columns, key.TargetColumns = append(key.Columns, g.columns[i].name), append(key.TargetColumns, g.targets[i].name)
	}
	return &Key{catalog.Reference{From: g.from.ref, Key: key}, g.reason}
}

func (t *table) declares(c *column) bool {
	return slices.ContainsFunc(t.declared, func(key catalog.ForeignKey) bool { return slices.Contains(key.Columns, c.name) })
}

// mayRefer rules out the table's own key, counters and polymorphic pairs.
func (x *index) mayRefer(t *table, c *column) bool {
	switch {
	case len(c.stem) == 0, c.isSerial, counters.Has(c.stem[0]) && len(c.stem) > 1:
		return false
	case c == t.key() && t.isOwnKeyName(c):
		return false
	case c.ending == "":
		return c.family == integers || c.family == texts || c.family == uuids || c.family == untyped
	}
	return t.column(func(other *column) bool {
		words := other.words
		// Django's pair is owner_id and owner_type_id, with no table of owner types.
		if other.ending == "id" && last(other.stem) == "type" && len(x.byEnding[joined(other.stem)]) == 0 {
			words = other.stem
		}
		return len(words) == len(c.stem)+1 && typeEndings.Has(last(words)) && slices.Equal(words[:len(c.stem)], c.stem)
	}) == nil
}

// guess tries the whole name, and then the name without ever more of its first words: each as a table, and then as a role.
func (x *index) guess(t *table, c *column) *guess {
	for dropped := range c.stem {
		p := phrase{c.stem[dropped:], c.ending}
		if dropped > 0 && outsiders.Has(c.stem[dropped-1]) {
			return nil
		}
		found, how := x.lookUp(t, c, p)
		if word := abbreviations[p.stem[0]]; len(found) == 0 && len(p.stem) == 1 && word != "" && p.ending != "" {
			p.stem = []string{word}
			found, how = x.lookUp(t, c, p)
		}
		if len(found) > 0 {
			return named(t, c, p, found, how)
		}
		if g := x.inRole(t, c, p.stem); g != nil {
			return g
		}
	}
	if c.ending == "" {
		return x.namedWithKey(t, c)
	}
	return x.endingInKey(t, c)
}

// named is the guess for a column whose name ends in p, which means the tables found.
func named(t *table, c *column, p phrase, found []*table, how match) *guess {
	to, hasRole := found[0], len(p.stem) < len(c.stem)
	if len(found) > 1 || to == t && !hasRole || how == byKey && c == t.key() && !to.key().isSerial {
		return nil
	}
	g := keyTo(t, c, to, p)
	if g == nil {
		return nil
	}
	g.reason = c.name + " is named after " + to.ref.Name
	if how == byKey {
		g.reason = c.name + " is named after the key of " + to.ref.Name
	}
	if p.ending != "" {
		return g
	}
	// A bare plural counts things, and bare text is a label unless the key is one too.
	word := last(p.stem)
	isPlural := len(singulars(word)) > 1 && !strings.HasSuffix(word, "us") && !strings.HasSuffix(word, "is") && word != "series"
	if isPlural || hasRole && measures.Has(word) && len(p.stem) == 1 && how != byFamily {
		return nil
	}
	isLabel := c.family == texts && g.targets[0].ending == "id"
	g.needsBareStyle = hasRole || isLabel || measures.Has(word) && len(p.stem) == 1 && how != byFamily
	return g
}

// keyTo picks the columns of to that c refers to, given that its name ends in p. It returns nil if there are none of its type.
func keyTo(t *table, c *column, to *table, p phrase) *guess {
	isNamedSo := func(other *column) bool { return other.equals(p) }
	isNamedAsEnding := func(other *column) bool { return len(other.stem) == 0 && other.ending == p.ending }
	meansKey := p.ending == "" || surrogateEndings.Has(p.ending)
	var target *column
	if p.ending != "" {
		target = to.column(isNamedSo)
		if target == nil || target == c {
			target = to.column(isNamedAsEnding)
		}
	}
	if meansKey && (target == nil || len(target.stem) == 0 && !target.isUnique && to.key() != nil) {
		target = to.key()
	}
	if target == nil || target == c || !c.joinsWith(target) {
		return nil
	}
	g := &guess{from: t, to: to, columns: []*column{c}, targets: []*column{target}}
	if target.isUnique || target == to.key() || to.hasNoKeys {
		return g
	}
	if slices.Contains(to.primaryKey, target) && (g.addRestOfKey() || target.isSerial) {
		return g
	}
	return nil
}

// addRestOfKey extends a guess to the whole of a composite key, if its table has the other
// columns too. A name such as version is the same column only in a table that is named after the target.
func (g *guess) addRestOfKey() bool {
	isChild := false
	for length := 1; length < len(g.from.words); length++ {
		isChild = isChild || slices.Contains(namesOf(g.to.words), joined(g.from.words[:length]))
	}
	columns, targets := slices.Clone(g.columns), slices.Clone(g.targets)
	for _, target := range g.to.primaryKey {
		if target == g.targets[0] {
			continue
		}
		c := g.from.column(func(c *column) bool { return c.name == target.name && c.joinsWith(target) })
		if c == nil || !isChild && c.ending == "" {
			return false
		}
		columns, targets = append(columns, c), append(targets, target)
	}
	g.columns, g.targets = columns, targets
	return true
}

// inRole is the guess for a name whose last words say what a row is to this one: parent_id, created_by.
func (x *index) inRole(t *table, c *column, words []string) *guess {
	isWhole := len(words) == len(c.stem)
	if c.ending != "" && !surrogateEndings.Has(c.ending) {
		return nil
	}
	var to *table
	switch role := joined(words); {
	case isWhole && relatives.Has(role):
		return keyToKeyOf(t, c, t, " names another row of the same table")
	case isWhole && superiors.Has(role):
		to = x.tableOf(t, c, "employee", "staff", "user")
	case len(words) == 2 && words[1] == "by" && strings.HasSuffix(words[0], "ed") && !doneByRows.Has(words[0]),
		people.Has(role) && (c.ending != "" || isWhole && c.family != texts):
		to = x.tableOf(t, c, "user", "person", "employee", "staff")
	}
	if to == nil {
		return nil
	}
	return keyToKeyOf(t, c, to, " names a person")
}

// tableOf returns the table of the first of nouns that has any, or nil on a tie.
func (x *index) tableOf(t *table, c *column, nouns ...string) *table {
	for _, noun := range nouns {
		found, how := x.lookUp(t, c, phrase{[]string{noun}, "id"})
		// Beside a table of people, one such as local_user only holds the logins of some.
		if people := inSchemaOf(t, x.byName["person"]); noun == "user" && how == byEnding && len(people) > 0 {
			found = people
		}
		if len(found) == 1 {
			return found[0]
		}
		if len(found) > 1 {
			break
		}
	}
	return nil
}

func keyToKeyOf(t *table, c *column, to *table, why string) *guess {
	key := to.key()
	if key == nil || key == c || !c.joinsWith(key) {
		return nil
	}
	return &guess{from: t, to: to, columns: []*column{c}, targets: []*column{key}, reason: c.name + why}
}

// namedWithKey is the guess for a table's name followed by that of its key, whatever it is: role_name.
func (x *index) namedWithKey(t *table, c *column) *guess {
	if len(c.stem) < 2 {
		return nil
	}
	found := inSchemaOf(t, x.byName[joined(c.stem[:len(c.stem)-1])])
	if len(found) != 1 || found[0] == t || found[0].key() == nil {
		return nil
	}
	if key := found[0].key(); !key.equals(c.phrase) && joined(key.words) != last(c.stem) {
		return nil
	}
	return keyToKeyOf(t, c, found[0], " is named after the key of "+found[0].ref.Name)
}

// endingInKey is the guess for a role and a key's name that have run together, as ShipToAddressID does once it is folded.
func (x *index) endingInKey(t *table, c *column) *guess {
	const shortestRole, shortestStem = 2, 4
	word := last(c.stem)
	for cut := shortestRole; cut <= len(word)-shortestStem && len(c.words) == 1; cut++ {
		if len(x.byKey[word[cut:]]) == 0 {
			continue
		}
		p := phrase{[]string{word[cut:]}, c.ending}
		found, _ := x.lookUp(t, c, p)
		if len(found) != 1 || found[0].key() == nil || !found[0].key().equals(p) || outsiders.Has(word[:cut]) {
			return nil
		}
		return keyToKeyOf(t, c, found[0], " ends in the key of "+found[0].ref.Name)
	}
	return nil
}

// pairedByTableName has the guesses for a link table that is named after two tables,
// and whose columns are only numbered or lettered: A and B in _PostToTag.
func (x *index) pairedByTableName(t *table) map[*column]*guess {
	var pair []*column
	for i := 1; i < len(t.columns) && pair == nil; i++ {
		a, b := t.columns[i-1].words, t.columns[i].words
		if marks := last(a) + last(b); (marks == "01" || marks == "12" || marks == "ab") && len(a) == len(b) && slices.Equal(a[:len(a)-1], b[:len(b)-1]) {
			pair = []*column{&t.columns[i-1], &t.columns[i]}
		}
	}
	if pair == nil || pair[0].family == texts && len(pair[0].words) > 1 {
		return nil
	}
	isFiller := func(word string) bool {
		return len(word) == 1 || word == "to" || word == "link" && len(x.byName[word]) == 0
	}
	words := slices.DeleteFunc(slices.Clone(t.words), isFiller)
	var found map[*column]*guess
	for cut := 1; cut < len(words); cut++ {
		a, b := inSchemaOf(t, x.byName[joined(words[:cut])]), inSchemaOf(t, x.byName[joined(words[cut:])])
		if len(a) != 1 || len(b) != 1 {
			continue
		}
		if found != nil {
			return nil
		}
		why := " is one of a pair in a table named after " + a[0].ref.Name + " and " + b[0].ref.Name
		found = map[*column]*guess{pair[0]: keyToKeyOf(t, pair[0], a[0], why), pair[1]: keyToKeyOf(t, pair[1], b[0], why)}
	}
	return found
}
