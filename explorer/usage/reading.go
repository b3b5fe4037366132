package usage

import (
	"slices"
	"strings"
	"unicode"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlbind"
	"schematree/explorer/sqlscope"
)

// mention is one place where a part uses a target, or may. The zero mention is a certain one that has no text.
type mention struct {
	text   string
	offset int
	// role, unless zero, is more exact than that of the part.
	role dialects.Role
	// isDoubtful says that the name may mean something else, or that there is only a star.
	isDoubtful bool
	// isBeside says that the part uses the table of a column, but not the column.
	isBeside bool
	// passesColumn says that a view has the column too, through a star.
	passesColumn            bool
	isAssigned, mayBeString bool
}

// reading is one text, searched for one target.
type reading struct {
	*walk
	*sqlscope.Definition
	owner    catalog.Ref
	part     part
	target   *target
	binder   *sqlbind.Binder
	resolver *sqlbind.Resolver
	// transitions name the changed rows of resolver.Own.
	transitions []catalog.Ident
	// isAmbiguous says that the target's name may mean a namesake, depending on the caller's search path.
	isAmbiguous bool
	// references holds them by the offset of each part.
	references map[int]sqlscope.NamePart
}

func (w *walk) reading(owner catalog.Ref, p part, definition *sqlscope.Definition, t *target) *reading {
	r := &reading{walk: w, Definition: definition, owner: owner, part: p, target: t, transitions: definition.Transitions, references: map[int]sqlscope.NamePart{}}
	r.binder = &sqlbind.Binder{Snapshot: w.Snapshot, Policy: w.Policy, Resolve: r.resolve, Undescribed: func(ref catalog.Ref) { w.Undescribed = append(w.Undescribed, ref) }}
	r.resolver = r.binder.Resolver()
	if owner.Kind.IsRelation() {
		r.resolver.Own = w.object(owner)
	}
	for _, reference := range definition.References {
		for i, token := range reference.Parts {
			r.references[token.Start] = sqlscope.NamePart{Reference: reference, Part: i}
		}
	}
	return r
}

// resolve finds what a name means where the text stands.
func (r *reading) resolve(name catalog.Name) ([]*catalog.Object, error) {
	isBare := name.Schema == nil && name.Database == nil
	switch {
	case isBare && r.resolver.Own != nil && slices.ContainsFunc(r.transitions, func(id catalog.Ident) bool { return r.binder.Same(id, name.Object) }):
		return []*catalog.Object{r.resolver.Own}, nil
	case !isBare || r.Policy.Qualifier != catalog.BySchema:
		return r.lookUp(name), nil
	case r.isPrinted():
		return r.firstIn(r.Rules.PrintedPath, name), nil
	case r.SearchPath != nil:
		return r.firstIn(r.SearchPath, name), nil
	}
	// The path is that of whoever runs it, which is likely to be ours or to begin with its own schema.
	var path []catalog.Ident
	for _, schema := range r.Snapshot.Database(r.owner.Database).SearchPath {
		path = append(path, catalog.Exactly(schema))
	}
	beside := r.firstIn([]catalog.Ident{catalog.Exactly(r.owner.Schema)}, name)
	if len(beside) > 0 && r.owner.Kind.IsRelation() {
		return beside, nil
	}
	likely := [][]*catalog.Object{beside, r.firstIn(path, name)}
	if len(likely[0])+len(likely[1]) == 0 {
		likely = [][]*catalog.Object{r.lookUp(name), r.firstIn([]catalog.Ident{catalog.Exactly(r.target.refs[0].Schema)}, name)}
	}
	likely = slices.DeleteFunc(likely, func(found []*catalog.Object) bool { return len(found) == 0 })
	if i := slices.IndexFunc(likely, r.hasTarget); i >= 0 {
		r.isAmbiguous = r.isAmbiguous || !r.hasTarget(likely[len(likely)-1-i])
		return likely[i], nil
	}
	if len(likely) == 0 {
		return nil, nil
	}
	return likely[0], nil
}

// isPrinted reports whether the engine has written the text, from what it tracks.
func (r *reading) isPrinted() bool {
	return r.Rules.PrintedPath != nil && !r.IsQuoted
}

func (r *reading) lookUp(name catalog.Name) []*catalog.Object {
	found, err := r.Resolve(r.owner.Database, name)
	r.fail(err)
	return found
}

func (r *reading) firstIn(schemas []catalog.Ident, name catalog.Name) []*catalog.Object {
	for _, schema := range schemas {
		name.Schema = &schema
		if found := r.lookUp(name); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (r *reading) isTarget(object *catalog.Object) bool {
	return object != nil && slices.Contains(r.target.refs, object.Ref)
}

func (r *reading) hasTarget(objects []*catalog.Object) bool {
	return slices.ContainsFunc(objects, r.isTarget)
}

// mentions finds the target in the text that was read.
func (r *reading) mentions(text string) []mention {
	var mentions []mention
	if r.target.column != "" {
		mentions = r.ofColumn()
	} else {
		mentions = r.ofObject(text)
	}
	for i := range mentions {
		m := &mentions[i]
		m.text, m.role, m.isDoubtful = text, r.roleAt(m.offset), m.isDoubtful || r.isAmbiguous && m.offset >= r.Header
	}
	return mentions
}

func (r *reading) roleAt(offset int) dialects.Role {
	switch role := r.part.role; {
	case role == dialects.InBody && offset < r.Header:
		return dialects.InSignature
	case role == dialects.InBody && r.IsQuoted:
		return dialects.InQuotedBody
	case role == dialects.InTrigger && offset < r.Header:
		return dialects.InTriggerEvent
	case role == dialects.InIndex:
		return dialects.InIndexExpression
	default:
		return role
	}
}

// isLeftOver reports whether token i is a name that the analyser has no account of, and that may be a use.
func (r *reading) isLeftOver(i int) bool {
	token, previous := r.Tokens[i], r.Tokens.At(i-1)
	if token.Start < r.Header {
		return false
	}
	if previous.Is(".") {
		return !slices.Contains(r.Declared, token)
	}
	// The engine's own text has no surprises, so there a name that is left over is an alias or a keyword.
	return !r.isPrinted() && !previous.IsAny("as", "@") && !r.isArgumentName(i) && !r.isDeclared(token) && (token.Kind == sqltext.Quoted || !r.Policy.Reserved.Has(token.Text))
}

// isArgumentName finds the name in f(name => 1) or f(name := 1).
func (r *reading) isArgumentName(i int) bool {
	return r.Tokens.At(i-1).IsAny("(", ",") && slices.Contains([]string{"=>", ":="}, r.Tokens.At(i+1).Text+r.Tokens.At(i+2).Text)
}

func (r *reading) isDeclared(name sqltext.Token) bool {
	return slices.ContainsFunc(r.Declared, func(declared sqltext.Token) bool {
		// The object's own name is no variable.
		return declared == name || r.binder.Same(declared.Ident(), name.Ident()) && !r.Policy.Matches(declared.Ident(), r.owner.Name)
	})
}

// inString finds a name as a word in a string that may be dynamic SQL, or an argument that names something.
func (r *reading) inString(token sqltext.Token, name string) (offset int, found bool) {
	mayRun := r.part.role == dialects.InBody || r.part.role == dialects.InTrigger || r.owner.Kind == catalog.VirtualTable
	if token.Kind != sqltext.String || !mayRun || slices.Contains(r.Messages, token) {
		return 0, false
	}
	text, name := catalog.Lower(token.Text), catalog.Lower(name)
	isWord := func(c byte) bool {
		return c == '_' || c > unicode.MaxASCII || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	for from := 1; from < len(text); {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(name)
		if !isWord(text[start-1]) && (end == len(text) || !isWord(text[end])) {
			return token.Start + start, true
		}
		from = start + 1
	}
	return 0, false
}
