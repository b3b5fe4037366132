package postgres

import (
	"fmt"
	"math"
	"strings"

	"schematree/dialects/catalog"
)

// sequence is a row of sequences.sql.
type sequence struct {
	name catalog.Relation
	// regclass is the name as a default spells it.
	regclass                                  string
	typ                                       string
	start, increment, minimum, maximum, cache int64
	cycles, isIdentity                        bool
	// table and column are empty unless the sequence has an owner.
	table  catalog.Relation
	column string
}

// queueSequences reads the sequences that were asked for, and those that columns own.
func (d *detailsRead) queueSequences(p *pipeline) {
	asked := map[oid]*object{}
	var ids []oid
	for _, o := range d.objects {
		if o.Ref.Kind == catalog.Sequence {
			asked[o.id], ids = o, append(ids, o.id)
		}
	}
	if len(ids)+len(d.numbered) == 0 {
		return
	}
	p.addPrinting(query("sequences"), func(row *row) {
		id, position := row.oid(), row.int()
		s := sequence{
			name: row.relation(d.database), regclass: row.text(), typ: row.text(), start: row.int(), increment: row.int(),
			minimum: row.int(), maximum: row.int(), cache: row.int(), cycles: row.bool(), isIdentity: row.bool(),
		}
		switch o := asked[id]; {
		case position >= 1 && position <= int64(len(d.numbered)):
			d.owned = append(d.owned, ownedSequence{s, d.numbered[position-1]})
		case o != nil:
			// A sequence is always in its owner's schema.
			s.table, s.column = catalog.Relation{Schema: s.name.Schema, Name: row.text()}, row.text()
			s.describe(o, row.bool())
		}
	},
		oidArray(ids),
		numberArray(d.numbered, func(k columnKey) int64 { return int64(k.table.id) }),
		numberArray(d.numbered, func(k columnKey) int64 { return k.number }))
}

func (s sequence) describe(o *object, isLoggedUnlikeTable bool) {
	o.addOption(optionSettings, s.settings())
	if s.column != "" {
		o.addOption(optionOwnedBy, s.owner())
	}
	if !s.isIdentity {
		return
	}
	o.addOption(optionIdentity, "yes")
	if _, isUnlogged := o.Option(optionUnlogged); isLoggedUnlikeTable {
		o.addOption(optionPersistence, when(isUnlogged, "UN")+"LOGGED")
	}
}

// ownedSequence is described once its column's default has been printed.
type ownedSequence struct {
	sequence
	by columnKey
}

func (s ownedSequence) describeColumn() {
	o, column := s.by.table, s.by.column()
	s.table, s.column = o.Ref.Relation(), column.Name
	clauses := s.clauses()
	switch {
	case s.isIdentity:
		if !s.hasUsualName() {
			o.addPartOption(optionIdentitySequence, s.column, policy.Qualify(s.name))
		}
		if len(clauses) > 0 {
			column.Extra = "(" + strings.Join(clauses, " ") + ")"
		}
	case len(clauses) == 0 && s.isSerial(column, o.attributes[s.by.number-1].typ.name):
		o.addOption(optionSerial, s.column)
	default:
		o.addOption(optionSequence, policy.Qualify(s.name)+" "+s.settings())
		o.addOption(optionSequenceOwner, policy.Qualify(s.name)+" OWNED BY "+s.owner())
	}
}

func (s sequence) hasUsualName() bool {
	return s.name.Name == s.table.Name+"_"+s.column+"_seq"
}

// isSerial reports whether declaring the column serial would give it this sequence and default.
func (s sequence) isSerial(column *catalog.Column, typ string) bool {
	return s.hasUsualName() && s.typ == typ && !column.Nullable && !column.Inherited &&
		column.Default == "nextval("+s.regclass+"::regclass)"
}

func (s sequence) owner() string {
	return policy.Qualify(s.table) + "." + policy.Quote(s.column)
}

func (s sequence) settings() string {
	return strings.Join(append([]string{"AS " + s.typ}, s.clauses()...), " ")
}

// clauses leaves out whatever is as CREATE SEQUENCE would have it.
func (s sequence) clauses() []string {
	var largest int64 = math.MaxInt64
	switch s.typ {
	case "smallint":
		largest = math.MaxInt16
	case "integer":
		largest = math.MaxInt32
	}
	minimum, maximum, start := int64(1), largest, s.minimum
	if s.increment < 0 {
		minimum, maximum, start = -largest-1, -1, s.maximum
	}
	var clauses []string
	add := func(clause string, value, usual int64) {
		if value != usual {
			clauses = append(clauses, fmt.Sprint(clause, " ", value))
		}
	}
	add("START WITH", s.start, start)
	add("INCREMENT BY", s.increment, 1)
	add("MINVALUE", s.minimum, minimum)
	add("MAXVALUE", s.maximum, maximum)
	add("CACHE", s.cache, 1)
	if s.cycles {
		clauses = append(clauses, "CYCLE")
	}
	return clauses
}
