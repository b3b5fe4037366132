// Package usage finds what uses a column or an object, and what dropping that would do to each.
// It reads one snapshot. Dynamic SQL and application code are beyond it.
package usage

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/metacache"
)

// Finder answers for one snapshot.
type Finder struct {
	Snapshot *metacache.Snapshot
	Policy   catalog.Policy
	Rules    dialects.DropRules
	// Resolve finds the objects that a name means in the SQL of a database.
	Resolve func(database string, name catalog.Name) ([]*catalog.Object, error)
}

// Subject is one object, several overloads of a routine, or a column of one object.
type Subject struct {
	Objects []catalog.Ref
	Column  string
}

// Use is an object, or a part of one, that uses the subject.
type Use struct {
	catalog.Place
	Effect dialects.Effect `json:"effect"`
	// Via, unless empty, is the view or other user of the subject that this one uses in its turn.
	Via string `json:"via"`
	// Line is the line of SQL that mentions it, shortened if it is long, or else what the part is.
	Line string `json:"line"`
	// LineNumber counts from one within a definition of several lines, and is otherwise zero.
	LineNumber int `json:"line_number,omitzero"`
}

// Result is all the uses that were found.
type Result struct {
	// Uses are in the order of dialects.Effects, and within each effect the direct ones come first.
	Uses []Use
	// Undescribed holds the objects whose details were needed, and are not cached.
	Undescribed []catalog.Ref
}

// Find returns what uses the subject, and what in turn uses those that would go or fail with it.
func (f Finder) Find(ctx context.Context, subject Subject) (Result, error) {
	return f.find(ctx, subject, true)
}

// Direct is Find without the uses of uses.
func (f Finder) Direct(ctx context.Context, subject Subject) (Result, error) {
	return f.find(ctx, subject, false)
}

func (f Finder) find(ctx context.Context, subject Subject, follows bool) (Result, error) {
	w := &walk{Finder: f, ctx: ctx, subject: subject, places: map[useKey]int{}, followed: map[targetKey]bool{}}
	w.follow(&target{refs: subject.Objects, column: subject.Column})
	for len(w.next) > 0 && w.err == nil {
		targets := w.next
		w.next = nil
		w.examineAll(targets)
		if !follows {
			break
		}
	}
	effects := dialects.Effects()
	slices.SortStableFunc(w.Uses, func(a, b Use) int {
		return cmp.Or(slices.Index(effects, a.Effect)-slices.Index(effects, b.Effect), min(len(a.Via), 1)-min(len(b.Via), 1), catalog.CompareRefs(a.Ref, b.Ref))
	})
	slices.SortFunc(w.Undescribed, catalog.CompareRefs)
	return Result{w.Uses, slices.Compact(w.Undescribed)}, w.err
}

// Databases returns those whose objects may use one of the named database's.
func (f Finder) Databases(name string) []*metacache.Database {
	return slices.DeleteFunc(slices.Clone(f.Snapshot.Databases), func(db *metacache.Database) bool {
		return db.Name != name && (f.Policy.Qualifier != catalog.ByDatabase || !db.Listed)
	})
}

// at says where in a text the use is.
func (u *Use) at(text string, offset int) {
	const longest, lead = 120, 40
	u.Before, u.After = text[:offset], text[offset:]
	if strings.Contains(strings.TrimSpace(text), "\n") {
		u.LineNumber = strings.Count(u.Before, "\n") + 1
	}
	before := strings.TrimLeft(u.Before[strings.LastIndexByte(u.Before, '\n')+1:], " \t")
	after, _, _ := strings.Cut(u.After, "\n")
	after = strings.TrimRight(after, " \t\r")
	if len(before) > lead && len(before)+len(after) > longest {
		before = "…" + before[runeStart(before, len(before)-lead):]
	}
	if room := longest - len(before); len(after) > room {
		after = after[:runeStart(after, room)] + "…"
	}
	u.Line = strings.ReplaceAll(before+after, "\t", " ")
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Noun says what the use is: "view", "foreign key".
func (u Use) Noun() string {
	return cmp.Or(string(u.PartKind), u.Kind.Noun())
}

// Title names the use, and is safe to show: "orders.total", "orders_pkey on orders". It has the qualifiers that differ from those of another object.
func (u Use) Title(from catalog.Ref) string {
	object := display.ShortName(u.Relation(), from) + strings.TrimPrefix(display.Name(u.Ref), display.Line(u.Name))
	switch {
	case u.PartKind == "":
		return object
	case u.PartKind.IsColumn():
		return object + "." + display.Line(u.Part)
	case u.PartKind == catalog.PartGrant:
		return "to " + display.Line(u.Part) + " on " + object
	default:
		return strings.TrimPrefix(display.Line(u.Part)+" on "+object, " ")
	}
}

// Where goes before Line: "12: ", or nothing.
func (u Use) Where() string {
	if u.LineNumber == 0 {
		return ""
	}
	return strconv.Itoa(u.LineNumber) + ": "
}
