package postgres

import (
	"slices"
	"strings"
)

// textKind is a case of texts.sql.
type textKind string

const (
	defaultText        textKind = "default"
	generatedText      textKind = "generated"
	keyText            textKind = "key"
	constraintText     textKind = "constraint"
	indexText          textKind = "index"
	predicateText      textKind = "predicate"
	triggerText        textKind = "trigger"
	policyText         textKind = "policy"
	ruleText           textKind = "rule"
	partitionKeyText   textKind = "partition key"
	partitionBoundText textKind = "partition bound"
	viewText           textKind = "view"
	routineText        textKind = "routine"
)

// takesLock reports whether printing such text opens the user's tables.
func (k textKind) takesLock() bool {
	return k != defaultText && k != keyText && k != partitionBoundText
}

// cost is a text's share of a transaction. Queries keep their tables locked to
// its end, and the server's table of locks is small and shared with the writers.
func (k textKind) cost() int {
	if k == viewText || k == routineText || k == policyText || k == ruleText {
		return transactionBudget / 50
	}
	return 1
}

const transactionBudget = 1000

// text is a piece of SQL for the server to print.
type text struct {
	kind textKind
	id   oid
	// part is a column's number, or a position in an index.
	part    int64
	owners  []*object
	deliver func(string)
	read    bool
}

func (d *reading) request(o *object, kind textKind, id oid, part int64, deliver func(string)) {
	d.texts = append(d.texts, text{kind: kind, id: id, part: part, owners: []*object{o}, deliver: deliver})
}

// queueTexts asks, in short transactions, for the texts that no known lock would hold up.
func (d *reading) queueTexts(p *pipeline) {
	d.texts = slices.DeleteFunc(d.texts, func(t text) bool {
		blocked := t.kind.takesLock() && d.locked[t.owners[0].id]
		if blocked {
			t.owners[0].Blocked = true
		}
		return blocked
	})
	start, spent := 0, 0
	for i, t := range d.texts {
		if spent += t.kind.cost(); spent >= transactionBudget || i == len(d.texts)-1 {
			queueChunk(p, d.texts[start:i+1])
			start, spent = i+1, 0
		}
	}
}

func queueChunk(p *pipeline, chunk []text) {
	kinds := make([]string, len(chunk))
	for i, t := range chunk {
		kinds[i] = string(t.kind)
	}
	p.beginCatalog(probing)
	p.addHeld(query("texts"), []string{showPublic}, func(row *row) {
		at, printed := row.int()-1, row.nullable()
		if printed != nil && at >= 0 && at < int64(len(chunk)) {
			chunk[at].deliver(*printed)
			chunk[at].read = true
		}
	},
		textArray(kinds),
		numberArray(chunk, func(t text) int64 { return int64(t.id) }),
		numberArray(chunk, func(t text) int64 { return t.part }))
}

// markUnread finds the objects that lost a part, or met a new lock, after their rows were read.
func (d *reading) markUnread() {
	for _, t := range d.texts {
		for _, o := range t.owners {
			o.raced = o.raced || !t.read
		}
	}
	for _, o := range d.objects {
		o.raced = o.raced || o.lostAType()
	}
}

// trimQuery drops the server's leading space and closing semicolon.
func trimQuery(text string) string {
	return strings.TrimSuffix(strings.TrimSpace(text), ";")
}
