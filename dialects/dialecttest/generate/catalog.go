// Package generate makes large, lifelike catalogs from a seed, for benchmarks.
package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Shape is the size of a catalog. Tables and Views count those of one schema.
type Shape struct {
	Name                   string
	Schemas, Tables, Views int
	// Columns is every table's width. Zero varies it around twenty.
	Columns int
	// Star points every foreign key at the first table.
	Star bool
	// Keyless declares no foreign key, and names each one's column after its target.
	Keyless bool
}

// The shapes that the speed targets speak of.
var (
	Small       = Shape{Name: "200", Schemas: 1, Tables: 200, Views: 20}
	Large       = Shape{Name: "10k", Schemas: 20, Tables: 500, Views: 50}
	Huge        = Shape{Name: "100k", Schemas: 200, Tables: 500, Views: 50}
	ManySchemas = Shape{Name: "5k-schemas", Schemas: 5000, Tables: 10}
	OneSchema   = Shape{Name: "50k-in-one", Schemas: 1, Tables: 50_000}
	Wide        = Shape{Name: "1600-columns", Schemas: 1, Tables: 10, Columns: 1600}
	Star        = Shape{Name: "5k-keys", Schemas: 1, Tables: 5001, Star: true}
	Keyless1k   = Shape{Name: "1k-no-keys", Schemas: 1, Tables: 1000, Keyless: true}
	Keyless10k  = Shape{Name: "10k-no-keys", Schemas: 1, Tables: 10_000, Keyless: true}
	// Flat suits the engines that have no schemas.
	Flat = Shape{Name: "5k", Schemas: 1, Tables: 5000, Views: 500}
)

// Catalog is one shape, filled in by a seed. Any part can be made without the rest.
type Catalog struct {
	Shape
	Seed uint64
}

// Table has the key "id", and then its Own column, before the others.
type Table struct {
	Name, Comment string
	// Own is a text column that no other table has: Word, an underscore and more.
	Own, Word string
	// Parent is the table of the same schema that the column Key refers to.
	Parent, Key string

	columns []column
	// indexed, if set, has a secondary index.
	indexed  string
	identity bool
	keyless  bool
}

type column struct {
	name     string
	kind     kind
	required bool
	preset   bool
	comment  string
}

// Schema names a schema. The first is PostgreSQL's default, and sorts first.
func (Catalog) Schema(schema int) string {
	if schema == 0 {
		return "public"
	}
	return fmt.Sprintf("%s_%d", departments[schema%len(departments)], schema)
}

// SortedTables returns the first tables of a schema in the order of their names.
func (c Catalog) SortedTables(schema, most int) []Table {
	names, order := make([]string, c.Tables), make([]int, c.Tables)
	for i := range order {
		names[i], order[i] = c.tableName(schema, i), i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	var tables []Table
	for _, i := range order[:min(most, len(order))] {
		tables = append(tables, c.Table(schema, i))
	}
	return tables
}

// stride is a prime, so its multiples visit every number below a smaller limit once.
const stride = 1_000_000_007

// scatter maps the numbers below limit onto themselves, in an order that salt shifts.
func (c Catalog) scatter(n, salt, limit int) int {
	return (n*stride + rand.New(rand.NewPCG(c.Seed, uint64(salt))).IntN(limit)) % limit
}

func (c Catalog) tableName(schema, table int) string {
	n := c.scatter(table, schema, len(nouns)*len(nouns)*len(tableEndings))
	return nouns[n%len(nouns)] + "_" + nouns[n/len(nouns)%len(nouns)] + tableEndings[n/len(nouns)/len(nouns)]
}

// madeUpWord is a different word for each n, standing for a business's own jargon.
func (c Catalog) madeUpWord(n int) string {
	const consonants, vowels, syllables = "bdfgklmnprstvz", "aeiou", 14 * 5
	var word []byte
	for n = c.scatter(n, -1, syllables*syllables*syllables*syllables); len(word) < 8; n /= syllables {
		word = append(word, consonants[n%syllables/len(vowels)], vowels[n%len(vowels)])
	}
	return string(word)
}

func pick[T any](random *rand.Rand, from []T) T {
	return from[random.IntN(len(from))]
}

// Table makes one table. It refers to an earlier one, or to itself if it is the first.
func (c Catalog) Table(schema, table int) Table {
	serial := schema*c.Tables + table
	random := rand.New(rand.NewPCG(c.Seed+1, uint64(serial)))
	chance := func(percent int) bool { return random.IntN(100) < percent }
	parent := 0
	if !c.Star {
		// Squaring favours the early tables, which become hubs.
		parent = int(float64(table) * random.Float64() * random.Float64())
	}
	t := Table{Name: c.tableName(schema, table), Parent: c.tableName(schema, parent), Word: c.madeUpWord(serial), identity: chance(5), keyless: c.Keyless}
	subject, _, _ := strings.Cut(t.Name, "_")
	t.Own, t.Key = t.Word+"_code", strings.Split(t.Parent, "_")[1]+"_id"
	if t.keyless {
		t.Key = t.Parent + "_id"
	}
	t.columns = []column{{name: t.Own, kind: label}, {name: t.Key, kind: bigint, required: chance(70)}}
	if chance(25) {
		t.Comment = fmt.Sprintf(pick(random, tableComments), subject, pick(random, nouns))
	}

	width := c.Columns
	if width == 0 {
		width = 8 + random.IntN(13) + random.IntN(13)
	}
	taken := map[string]bool{}
	for len(t.columns) < width-1 {
		a := pick(random, attributes)
		switch {
		case width-len(t.columns) <= 3 && !taken["created_at"]:
			a = attribute{"created_at", moment}
		case chance(10):
			a.name = subject + "_" + a.name
		case chance(25):
			a.name = pick(random, nouns) + "_" + a.name
		}
		if taken[a.name] {
			continue
		}
		taken[a.name] = true
		added := column{name: a.name, kind: a.kind, required: chance(35), preset: chance(15)}
		if chance(3) {
			added.comment = fmt.Sprintf(pick(random, columnComments), pick(random, nouns))
		}
		t.columns = append(t.columns, added)
	}
	if chance(30) {
		t.indexed = pick(random, []string{t.Own, t.Key})
	}
	return t
}
