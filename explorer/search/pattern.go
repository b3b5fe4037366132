package search

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// pattern is what was typed for one name. An empty one matches every name.
type pattern struct {
	text
	words []string
	// letters are those of words, one rune each.
	letters []string
	needed  mask
	// quoted patterns match unbroken text only.
	quoted bool
}

func patternOf(id catalog.Ident) *pattern {
	p := &pattern{text: textOf(id.Text), quoted: id.Quoted}
	p.words = strings.Fields(p.folded)
	if id.Quoted && id.Text != "" {
		p.words = []string{p.folded}
	}
	unspaced := strings.Join(p.words, "")
	p.letters, p.needed = strings.Split(unspaced, ""), maskOf(unspaced)
	return p
}

// matchedBytes has an entry for each byte of a text, set where it matched. Nil records nothing.
type matchedBytes []bool

func (m matchedBytes) set(start, length int) {
	for i := start; i < min(start+length, len(m)); i++ {
		m[i] = true
	}
}

func (p *pattern) nameCost(name text) cost {
	return p.matchName(name, nil)
}

// unbrokenCost is nameCost for names that are too many, or matter too little, to be matched by their letters.
func (p *pattern) unbrokenCost(name text) cost {
	if at := strings.Index(name.folded, p.folded); at >= 0 && p.folded != "" {
		return p.matchUnbroken(name, at, nil)
	}
	return noMatch
}

func (p *pattern) commentCost(comment text) cost {
	return p.matchComment(comment, nil)
}

func (p *pattern) matchName(name text, matched matchedBytes) cost {
	if p.folded == "" {
		return costOf(exact, 0)
	}
	if at := strings.Index(name.folded, p.folded); at >= 0 {
		return p.matchUnbroken(name, at, matched)
	}
	end := p.earliestEnd(name.folded)
	if end < 0 || p.quoted {
		return noMatch
	}
	if p.abbreviates(name, matched) {
		return costOf(near, len(name.folded))
	}
	clear(matched)
	const mostSkipped = 2
	skipped := p.tighten(name.folded[:end], matched)
	if skipped <= mostSkipped {
		return costOf(near, skipped+len(name.folded))
	}
	return costOf(scattered, 4*skipped+len(name.folded))
}

func (p *pattern) matchUnbroken(name text, at int, matched matchedBytes) cost {
	tier, penalty := inside, len(name.folded)
	switch {
	case name.spelled == p.spelled:
		tier, penalty = exact, 0
	case name.folded == p.folded:
		tier, penalty = exact, 1
	case at == 0:
		tier = prefix
	default:
		if start := name.indexWord(p.folded, at); start >= 0 {
			tier, at = word, start
		}
	}
	matched.set(at, len(p.folded))
	return costOf(tier, penalty)
}

// earliestEnd is where name has shown all the letters in order, or -1.
func (p *pattern) earliestEnd(name string) (end int) {
	for _, letter := range p.letters {
		at := strings.Index(name[end:], letter)
		if at < 0 {
			return -1
		}
		end += at + len(letter)
	}
	return end
}

// abbreviates reports whether the letters are beginnings of words: "ordit" for order_items.
func (p *pattern) abbreviates(name text, matched matchedBytes) bool {
	at := 0
	for _, letter := range p.letters {
		if !strings.HasPrefix(name.folded[at:], letter) {
			at = name.indexWord(letter, at)
			if at < 0 {
				return false
			}
		}
		matched.set(at, len(letter))
		at += len(letter)
	}
	return true
}

// tighten matches backwards from the end of name, and counts the bytes between the letters.
func (p *pattern) tighten(name string, matched matchedBytes) (skipped int) {
	for _, letter := range slices.Backward(p.letters) {
		at := strings.LastIndex(name, letter)
		matched.set(at, len(letter))
		skipped += len(name) - at - len(letter)
		name = name[:at]
	}
	return skipped
}

// matchComment wants every word unbroken, since scattered letters are found in any long text.
func (p *pattern) matchComment(comment text, matched matchedBytes) cost {
	if len(p.words) == 0 {
		return noMatch
	}
	if at := strings.Index(comment.folded, p.folded); at >= 0 {
		matched.set(at, len(p.folded))
		return costOf(commented, 0)
	}
	for _, word := range p.words {
		at := strings.Index(comment.folded, word)
		if at < 0 {
			return noMatch
		}
		matched.set(at, len(word))
	}
	return costOf(commented, 1)
}

// indexWord is the first offset, from the given one on, where a word starts with folded, or -1.
func (t text) indexWord(folded string, from int) int {
	for {
		at := strings.Index(t.folded[from:], folded)
		if at < 0 {
			return -1
		}
		from += at
		if t.startsWord(from) {
			return from
		}
		from++
	}
}

func (t text) startsWord(at int) bool {
	if at == 0 {
		return true
	}
	isLetter := func(i int) bool { return 'a' <= t.folded[i] && t.folded[i] <= 'z' }
	isDigit := func(i int) bool { return '0' <= t.folded[i] && t.folded[i] <= '9' }
	isCapital := func(i int) bool { return t.spelled[i] != t.folded[i] }
	if isLetter(at-1) && isLetter(at) {
		return isCapital(at) && !isCapital(at-1)
	}
	return !isDigit(at-1) || !isDigit(at)
}
