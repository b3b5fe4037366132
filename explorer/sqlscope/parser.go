package sqlscope

import (
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// maxDepth bounds the nesting that is followed, far above what people write.
const maxDepth = 200

// span is the tokens from one index up to another.
type span struct{ from, to int }

func (s span) isEmpty() bool { return s.from >= s.to }

func (s span) after(i int) span { return span{i + 1, s.to} }

type parser struct {
	policy catalog.Policy
	tokens sqltext.Tokens
	// closers holds, for each bracket that opens a group, where the group ends. Others have zero.
	closers []int
	// outer is the scope around the statement, if any.
	outer   *Scope
	queries []*Query
	// embedded is where the query of another statement begins. The AS or FOR before it is that statement's.
	embedded int
	Statement
}

func parse(policy catalog.Policy, tokens sqltext.Tokens) *Statement {
	p := &parser{policy: policy, tokens: tokens, Statement: Statement{Understood: true}}
	if p.matchBrackets() {
		p.statement(span{0, len(tokens)})
	}
	return &p.Statement
}

// matchBrackets reports whether the nesting is within bounds. A subquery that
// is not closed runs to the end. Any other such bracket opens no group, so
// that the clauses after it are still found.
func (p *parser) matchBrackets() bool {
	p.closers = make([]int, len(p.tokens))
	var open []int
	for i := range p.tokens {
		switch token := &p.tokens[i]; {
		case token.Unclosed, p.beginsTemplate(i):
			p.Understood = false
		case token.Kind != sqltext.Punctuation:
		case token.IsAny(")", "]", "}") && len(open) == 0:
			p.Understood = false
		case token.IsAny(")", "]", "}"):
			p.closers[open[len(open)-1]], open = i, open[:len(open)-1]
		}
		if token := &p.tokens[i]; token.Kind == sqltext.Punctuation && token.IsAny("(", "[", "{") {
			open = append(open, i)
			if len(open) > maxDepth {
				p.Understood, p.ChangesResolution = false, true
				return false
			}
		}
	}
	for _, i := range open {
		p.Understood = false
		if p.beginsQuery(i+1) || !p.isSelecting(i) {
			p.closers[i] = len(p.tokens)
		}
	}
	return true
}

// isSelecting reports whether a FROM that belongs to an outer SELECT may follow token i.
func (p *parser) isSelecting(i int) bool {
	for ; i < len(p.tokens); i = p.next(i) {
		if p.at(i).IsAny("from", "select", "values") {
			return p.is(i, "from")
		}
	}
	return false
}

// beginsTemplate finds the marks of Jinja and of shell variables.
func (p *parser) beginsTemplate(i int) bool {
	if p.tokens[i].Text != "{" {
		return false
	}
	before := p.at(i - 1)
	return p.touches(i, i+1) && p.at(i+1).IsAny("{", "%", "#") || p.touches(i-1, i) && before.Text[len(before.Text)-1] == '$'
}

func (p *parser) at(i int) sqltext.Token { return p.tokens.At(i) }

// is reports whether the given keywords or punctuation begin at token i.
func (p *parser) is(i int, texts ...string) bool {
	for n, text := range texts {
		if !p.at(i + n).Is(text) {
			return false
		}
	}
	return true
}

// touches reports whether two tokens exist and have nothing between them.
func (p *parser) touches(i, j int) bool {
	return i >= 0 && j < len(p.tokens) && p.tokens[i].End() == p.tokens[j].Start
}

func (p *parser) isGroup(i int) bool { return i < len(p.closers) && p.closers[i] > 0 }

func (p *parser) inside(group int) span { return span{group + 1, p.closers[group]} }

// next steps over one token or one group.
func (p *parser) next(i int) int {
	if p.isGroup(i) {
		return min(p.closers[i]+1, len(p.tokens))
	}
	return i + 1
}

// find returns the first token of s, outside groups, that passes a test, or the end of s.
func (p *parser) find(s span, test func(int) bool) int {
	for i := s.from; i < s.to; i = p.next(i) {
		if test(i) && !p.is(i-1, ".") {
			return i
		}
	}
	return s.to
}

func (p *parser) findAny(s span, texts ...string) int {
	return p.find(s, func(i int) bool { return p.at(i).IsAny(texts...) })
}

// skip returns the first token from i on that is none of the given words.
func (p *parser) skip(i int, words ...string) int {
	for p.at(i).IsAny(words...) {
		i++
	}
	return i
}

// isName reports whether token i can begin a name.
func (p *parser) isName(i int) bool {
	token := p.at(i)
	return token.Kind == sqltext.Quoted || token.Kind == sqltext.Word && !p.policy.Reserved.Has(token.Text)
}

// dotted reads the name that begins at token i, and returns the token after it.
func (p *parser) dotted(i int) (parts sqltext.Tokens, end int) {
	parts = p.tokens[i : i+1 : i+1]
	for ; p.is(i+1, ".") && p.at(i+2).IsName(); i += 2 {
		parts = append(parts, p.tokens[i+2])
	}
	return parts, i + 1
}

// names returns the first name of each item in a group, as in a list of columns.
func (p *parser) names(group int) sqltext.Tokens {
	var names sqltext.Tokens
	for item := range p.tokens[group+1 : p.closers[group]].Items() {
		names = append(names, item.At(0))
	}
	return names
}

// refer records the name in s, which ends with its last part.
func (p *parser) refer(s span, reference Reference) {
	reference.Doubtful = reference.Doubtful || p.isFragment(s)
	if reference.Role == Call && p.isGroup(s.to) {
		for list := p.inside(s.to); !list.isEmpty(); list = list.after(p.findAny(list, ",")) {
			reference.Arguments++
		}
	}
	p.References = append(p.References, reference)
}

// takeAll records that all the columns of some items are used, from token i on, without being named.
func (p *parser) takeAll(i int, items ...*FromItem) {
	p.queries = append(p.queries, &Query{Outputs: []Output{{Star: true, Start: p.at(i).Start}}, Scope: &Scope{FromItems: items}})
}

// isFragment reports whether a name is unfinished, or part of a longer one as
// in `orders_%s`, `"orders_"{n}` or `U&"x"`.
func (p *parser) isFragment(s span) bool {
	for i := s.from + 1; i < s.to; i++ {
		if !p.touches(i-1, i) {
			return true
		}
	}
	next := p.at(s.to)
	return next.Is(".") || p.touches(s.to-1, s.to) &&
		(next.IsAny("{", "%", "&", "#", "@", ":", "\\") || next.Kind != sqltext.Punctuation)
}
