package usage

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
)

// ofObject finds where the text names the target's object.
func (r *reading) ofObject(text string) (mentions []mention) {
	ref := r.target.refs[0]
	for i, token := range r.Tokens {
		offset, isInString := r.inString(token, ref.Name)
		switch {
		case token.Kind == sqltext.String && r.isObjectLiteral(i):
			mentions = append(mentions, mention{offset: token.Start})
		case isInString:
			mentions = append(mentions, mention{offset: offset, isDoubtful: true})
		case token.IsName() && r.Policy.Matches(token.Ident(), ref.Name):
			if isUse, isSure := r.namesObject(i); isUse {
				mentions = append(mentions, mention{offset: token.Start, isDoubtful: !isSure})
			}
		}
	}
	switch ref.Kind {
	case catalog.Operator:
		// The operands' types choose among namesakes.
		at := strings.Index(text, r.Policy.QuoteSchema(ref.Schema)+"."+ref.Name+")")
		if at < 0 && !r.Rules.BuiltIn.Has(ref.Name) {
			at = strings.Index(text, " "+ref.Name+" ")
		}
		if at >= 0 && r.owner.Kind != catalog.Operator {
			mentions = append(mentions, mention{offset: at, isDoubtful: !r.isPrinted() || len(r.lookUp(nameOf(ref))) > len(r.target.refs)})
		}
	case catalog.Type:
		if spelled := spelledOut(r.details(ref)); spelled != "" && strings.Contains(text, spelled) {
			mentions = append(mentions, mention{offset: strings.Index(text, spelled), isDoubtful: true})
		}
	}
	return mentions
}

func nameOf(ref catalog.Ref) catalog.Name {
	return catalog.Name{Schema: new(catalog.Exactly(ref.Schema)), Object: catalog.Exactly(ref.Name)}
}

// spelledOut is the text that stands in columns for an enum or a struct, on an engine that copies a type rather than name it.
func spelledOut(typ *catalog.Details) string {
	if _, spelled, found := strings.Cut(typ.Definition, " AS "); found && len(typ.Labels)+len(typ.Columns) > 0 {
		return spelled
	}
	return ""
}

// isObjectLiteral reports whether the string at token i names the target, as in nextval('orders_id_seq') or 'orders'::regclass.
func (r *reading) isObjectLiteral(i int) bool {
	isCast := r.Tokens.At(i+1).Is("::") && strings.HasPrefix(catalog.Lower(r.Tokens.At(i+2).Text), "reg")
	if !isCast && !r.isSequenceArgument(i) {
		return false
	}
	name, err := r.Policy.ParseName(r.Tokens[i].Ident().Text)
	if err != nil || !r.Policy.Matches(name.Object, r.target.refs[0].Name) {
		return false
	}
	found, _ := r.resolve(name)
	return r.hasTarget(found)
}

func (r *reading) isSequenceArgument(i int) bool {
	first, second := r.Tokens.At(i-2), r.Tokens.At(i-1)
	return first.IsAny("nextval", "currval", "lastval", "setval") && second.Is("(") || first.Is("value") && second.Is("for")
}

// namesObject reports whether the dotted name that ends at token i may mean the target, and whether it must.
func (r *reading) namesObject(i int) (isUse, isSure bool) {
	token, kind := r.Tokens[i], r.target.refs[0].Kind
	start, parts := i, sqltext.Tokens{token}
	for ; r.Tokens.At(start-1).Is(".") && r.Tokens.At(start-2).IsName(); start -= 2 {
		parts = slices.Insert(parts, 0, r.Tokens[start-2])
	}
	name, isName := r.binder.Name(parts)
	if !isName || slices.Contains(r.Declared, token) {
		return false, false
	}
	found, _ := r.resolve(name)
	if r.Rules.PrintedPath != nil && token.Start < r.Header && len(parts) == 1 { // A signature is printed even where the body is not.
		found = r.firstIn(r.Rules.PrintedPath, name)
	}
	if !r.hasTarget(found) {
		return false, false
	}
	mayBeBuiltIn := len(parts) == 1 && r.Rules.BuiltIn.Has(token.Ident().Text)
	reference, isKnown := r.references[token.Start]
	isLast := isKnown && reference.Part == len(reference.Parts)-1
	switch {
	case slices.ContainsFunc(r.Types, func(typ sqltext.Tokens) bool { return typ[len(typ)-1] == token }),
		isLast && reference.Role == sqlscope.Value && r.Tokens.At(i+1).Kind == sqltext.String:
		return (kind == catalog.Type || kind.IsRelation()) && !mayBeBuiltIn, true
	case r.isSequenceArgument(start):
		return kind == catalog.Sequence, true
	case isLast && reference.Role == sqlscope.Table:
		return (kind.IsRelation() || kind == catalog.Sequence || kind == catalog.Type) && reference.FromItem.CTE == nil, !reference.Doubtful
	case isLast && reference.Role == sqlscope.Call && kind.IsRoutine():
		isUse, isSure = r.callsTarget(found, reference.Arguments)
		return isUse, isSure && !mayBeBuiltIn
	case isLast && reference.Role == sqlscope.Call:
		// A cast may be written like a call.
		return kind == catalog.Type && !mayBeBuiltIn, false
	case isKnown, r.Tokens.At(i + 1).Is("."), r.isAliasOrType(token):
		return false, false
	case r.IsClauses && r.isPrinted():
		isUse, isSure = r.namesInClause(i, found)
		return isUse && !r.Tokens.At(i+1).Is("=") && (kind.IsRoutine() || !mayBeBuiltIn), isSure && !mayBeBuiltIn
	default:
		return r.isLeftOver(i), false
	}
}

// namesInClause is for a name that the engine has printed outside any query, as in `sfunc = f` or `FUNCTION f(integer)`.
func (r *reading) namesInClause(i int, namesakes []*catalog.Object) (isUse, isSure bool) {
	if r.target.refs[0].Kind.IsRoutine() && r.Tokens.At(i+1).Is("(") {
		list, _ := r.Tokens.From(i).Group()
		return r.callsTarget(namesakes, len(slices.Collect(list.Items())))
	}
	// Keywords are printed in capitals.
	isOther := func(o *catalog.Object) bool { return !r.isTarget(o) }
	return r.Tokens[i].Text != strings.ToUpper(r.Tokens[i].Text) || r.Tokens[i].Kind == sqltext.Quoted, !slices.ContainsFunc(namesakes, isOther)
}

// callsTarget tells overloads apart by the number of arguments alone.
func (r *reading) callsTarget(namesakes []*catalog.Object, arguments int) (isUse, isSure bool) {
	routines := slices.DeleteFunc(slices.Clone(namesakes), func(o *catalog.Object) bool { return !o.Ref.Kind.IsRoutine() })
	fitting := slices.DeleteFunc(slices.Clone(routines), func(o *catalog.Object) bool { return len(routines) > 1 && !r.takes(o.Ref, arguments) })
	if len(fitting) == 0 {
		fitting = routines
	}
	return r.hasTarget(fitting), !slices.ContainsFunc(fitting, func(o *catalog.Object) bool { return !r.isTarget(o) })
}

func (r *reading) takes(routine catalog.Ref, arguments int) bool {
	most := len(slices.Collect(sqltext.Tokenize(r.Policy, routine.Signature).Items()))
	least := most
	parameters, _ := sqltext.Tokenize(r.Policy, r.details(routine).Definition).Group()
	for _, token := range parameters {
		switch {
		case token.IsAny("default", "="):
			least--
		case token.IsAny("variadic", "out"):
			most = max(most, arguments)
		}
	}
	return least <= arguments && arguments <= most
}
