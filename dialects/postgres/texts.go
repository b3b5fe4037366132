package postgres

import (
	"context"
	"slices"
	"strings"
	"time"
)

// textKind is a case of text.sql.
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
	statisticsText     textKind = "statistics"
	publishedText      textKind = "published tables"
)

// takesLock reports whether printing such text opens the user's tables.
func (k textKind) takesLock() bool {
	return k != defaultText && k != keyText && k != partitionBoundText
}

// keepsLocks reports whether the tables that such text names stay locked until a rollback.
func (k textKind) keepsLocks() bool {
	return k == viewText || k == routineText || k == policyText || k == ruleText
}

const (
	// chunkTexts and chunkLocks bound what is printed under one savepoint. The
	// server's table of locks is small, and shared with the writers.
	chunkTexts = 1000
	chunkLocks = 200
	// usualLocks is what a text that keeps its locks is taken to need, unless more were counted.
	usualLocks = 4
	// failuresAllowed bounds the search for the texts that cannot be printed.
	failuresAllowed = 32
)

// text is a piece of SQL for the server to print.
type text struct {
	kind textKind
	id   oid
	// part is a column's number, or a position in an index.
	part int64
	// locks is how many tables stay locked once it is printed.
	locks   int64
	owners  []*object
	deliver func(string)
	read    bool
}

func (d *detailsRead) request(o *object, kind textKind, id oid, part int64, deliver func(string)) {
	t := text{kind: kind, id: id, part: part, owners: []*object{o}, deliver: deliver}
	if kind.keepsLocks() {
		t.locks = usualLocks
	}
	d.texts = append(d.texts, t)
}

// queueLocks finds the locks that would hold up the texts, and those that the texts would take.
func (d *detailsRead) queueLocks(p *pipeline) {
	places := map[oid]int{}
	var ids []oid
	for i, t := range d.texts {
		if t.kind.keepsLocks() {
			places[t.id], ids = i, append(ids, t.id)
		}
	}
	if len(ids) > 0 {
		p.add(query("text_locks"), func(row *row) {
			t := &d.texts[places[row.oid()]]
			t.locks = row.int()
		}, oidArray(ids), number(usualLocks))
	}
	p.add(query("locks"), func(row *row) { d.locked[row.oid()] = true })
}

// printTexts prints the texts that no known lock would hold up, and then runs the
// queries of beside in the same transaction, and the transactions of after. Without
// a migration in the way, that is one round trip.
func (r *reader) printTexts(ctx context.Context, d *detailsRead, beside, after func(*pipeline)) error {
	d.texts = slices.DeleteFunc(d.texts, func(t text) bool {
		blocked := t.kind.takesLock() && d.locked[t.owners[0].id]
		if blocked {
			t.owners[0].Blocked = true
		}
		return blocked
	})
	var p pipeline
	p.beginCatalog(probing)
	queueTexts(&p, d.texts, lockTimeout)
	printed := len(p.sql)
	beside(&p)
	p.rollback()
	ended := len(p.sql)
	after(&p)
	err := r.send(ctx, d.database, &p)
	switch {
	case p.completed < printed && len(d.texts) > 0 && isObstacle(err):
		if err := r.printAround(ctx, d); err != nil {
			return err
		}
		if err := r.read(ctx, d.database, probing, beside); err != nil {
			return err
		}
	case p.completed < ended || !isRace(err):
		return err
	}
	var rest pipeline
	after(&rest)
	return r.send(ctx, d.database, &rest)
}

// isObstacle reports whether printing met a migration, or held its locks for too long.
func isObstacle(err error) bool {
	return isRace(err) || hasCode(err, queryCanceled)
}

// printAround halves the texts again and again, so that an obstacle costs only
// those that it stands in the way of. It waits for no lock.
func (r *reader) printAround(ctx context.Context, d *detailsRead) error {
	parts := [][]text{d.texts}
	for failures := 0; len(parts) > 0 && failures < failuresAllowed; {
		part := parts[0]
		parts = parts[1:]
		for half := range slices.Chunk(part, (len(part)+1)/2) {
			err := r.read(ctx, d.database, probing, func(p *pipeline) { queueTexts(p, half, time.Millisecond) })
			switch {
			case err == nil:
			case !isObstacle(err):
				return err
			case len(half) > 1:
				parts = append(parts, half)
				failures++
			}
		}
	}
	return nil
}

func queueTexts(p *pipeline, texts []text, lockWait time.Duration) {
	for len(texts) > 0 {
		size, locks := 1, texts[0].locks
		for ; size < min(len(texts), chunkTexts) && locks+texts[size].locks <= chunkLocks; size++ {
			locks += texts[size].locks
		}
		queueChunk(p, texts[:size], lockWait)
		texts = texts[size:]
	}
}

func queueChunk(p *pipeline, chunk []text, lockWait time.Duration) {
	kinds := make([]string, len(chunk))
	for i, t := range chunk {
		kinds[i] = string(t.kind)
	}
	p.addConfined(query("texts"), lockWait, func(row *row) {
		at, printed, exact := row.int()-1, row.nullable(), row.text()
		if printed != nil && at >= 0 && at < int64(len(chunk)) {
			chunk[at].deliver(keepGrouping(*printed, exact))
			chunk[at].read = true
		}
	},
		textArray(kinds),
		numberArray(chunk, func(t text) int64 { return int64(t.id) }),
		numberArray(chunk, func(t text) int64 { return t.part }))
}

// markUnread finds the objects that lost a part, or met a new lock, after their rows were read.
func (d *detailsRead) markUnread() {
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
