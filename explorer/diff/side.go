package diff

import (
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/metacache"
)

// side is one of two databases being compared.
type side struct {
	*metacache.Database
	which    Side
	snapshot *metacache.Snapshot
	policy   catalog.Policy
	// undescribed counts, by schema or database, the objects that both sides list and this one has no details of.
	undescribed map[catalog.Scope]int
}

func newSide(which Side, snapshot *metacache.Snapshot, d *metacache.Database, policy catalog.Policy) *side {
	return &side{Database: d, which: which, snapshot: snapshot, policy: policy, undescribed: map[catalog.Scope]int{}}
}

// isFullyKnown reports whether all is read, with nothing blocked or hidden, so that equal pages leave nothing unknown.
func (s *side) isFullyKnown() bool {
	return s.snapshot.Prefetches(s.Database) && s.Complete() && s.HasAllDetails() && s.Version.Marker != 0 &&
		s.NoneWithheld && len(s.snapshot.Hidden(s.Database)) == 0
}

// wouldList reports whether the side's lack of ref means that there is no such object.
func (s *side) wouldList(ref catalog.Ref) bool {
	schema := s.Schema(ref.Schema)
	isListed := schema == nil || schema.HasLoaded(ref.Kind)
	if ref.Kind.IsDatabaseLevel() {
		isListed = s.HasListedOwn(ref.Kind)
	}
	return isListed && !s.mayHide(catalog.ObjectScope(ref))
}

// mayHide is Snapshot.MayHide, whatever the side calls its database.
func (s *side) mayHide(scope catalog.Scope) bool {
	scope.Ref.Database = s.Name
	return s.snapshot.MayHide(scope)
}

// relation writes r without its database if that is the side's own.
func (s *side) relation(r catalog.Relation) string {
	name := s.policy.Quote(r.Name)
	if r.Schema != "" && (s.policy.Qualifier != catalog.Unqualified || s.Schema(r.Schema) == nil) {
		name = s.policy.QuoteSchema(r.Schema) + "." + name
	}
	if r.Database != s.Name {
		name = s.policy.Quote(r.Database) + "." + name
	}
	return name
}

// isOwnName reports whether token i of some SQL qualifies a name with the side's own database.
func (s *side) isOwnName(tokens sqltext.Tokens, i int) bool {
	isAlsoSchema := s.Schema(s.Name) != nil && !tokens.At(i+3).Is(".")
	return tokens[i].IsName() && s.policy.Matches(tokens[i].Ident(), s.Name) && tokens.At(i+1).Is(".") && !isAlsoSchema
}

// sameSQL reports whether two texts differ only in how each side calls its own database.
func sameSQL(before, after *side, a, b string) bool {
	tokensA, tokensB := sqltext.Tokenize(before.policy, a), sqltext.Tokenize(after.policy, b)
	doneA, doneB := 0, 0
	for i := range min(len(tokensA), len(tokensB)) {
		if before.isOwnName(tokensA, i) && after.isOwnName(tokensB, i) {
			if a[doneA:tokensA[i].Start] != b[doneB:tokensB[i].Start] {
				return false
			}
			doneA, doneB = tokensA[i].End(), tokensB[i].End()
		}
	}
	return a[doneA:] == b[doneB:]
}
