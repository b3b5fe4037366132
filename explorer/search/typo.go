package search

import (
	"context"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// shortestMistyped keeps a few letters from being taken for any others. So few must also be a whole name.
const shortestMistyped = 4

// partInError finds the part that an engine's error message names.
var partInError = regexp.MustCompile("(?i)(?:constraint|for key|index|policy|trigger) (\"[^\"]+\"|`[^`]+`|'[^']+')")

// corrections returns what may have been meant by a name: the part in an error message
// that was pasted whole, or the name with one typo mended. worst bounds how well a mended name must match.
func (x *Index) corrections(ctx context.Context, name string, worst tier) (meant []string) {
	if found := partInError.FindStringSubmatch(name); found != nil {
		return []string{bare(found[1])}
	}
	names := strings.Split(name, ".")
	for i, typed := range slices.Backward(names) {
		if len(names) > maxParts || utf8.RuneCountInString(typed) < shortestMistyped || strings.ContainsAny(typed, quotes) {
			continue
		}
		if mended := x.mend(ctx, fold(typed), worst); mended != "" {
			meant = append(meant, strings.Join(slices.Replace(slices.Clone(names), i, i+1, mended), "."))
		}
	}
	return meant
}

// mend returns the start of a name, or of a word in one, that is one typo from what was typed.
func (x *Index) mend(ctx context.Context, typed string, worst tier) (mended string) {
	if utf8.RuneCountInString(typed) == shortestMistyped {
		worst = exact
	}
	least, needed := costOf(worst+1, 0), maskOf(typed)
	for _, d := range x.databases {
		for _, names := range []*dictionary{&d.objects.names, &d.columns.names, &d.objects.schemas, &d.columns.parts.rests} {
			for id, has := range names.masks {
				if id%checkEvery == 0 && ctx.Err() != nil {
					return ""
				}
				if bits.OnesCount64(uint64(needed&^has)) > 1 {
					continue
				}
				if found, c := nearlyIn(names.text(textID(id)), typed); c != noMatch && c < least {
					mended, least = found, c
				}
			}
		}
	}
	return mended
}

// nearlyIn returns the first text in name that starts a word and is one typo from typed, and how well that would match.
func nearlyIn(name text, typed string) (string, cost) {
	for at := range name.folded {
		if !name.startsWord(at) {
			continue
		}
		switch length := afterTypo(typed, name.folded[at:]); {
		case length == 0:
		case length == len(name.folded):
			return name.spelled, costOf(exact, 0)
		case at == 0:
			return name.spelled[:length], costOf(prefix, len(name.folded)-length)
		default:
			return name.spelled[at : at+length], costOf(word, len(name.folded)-length)
		}
	}
	return "", noMatch
}

// afterTypo returns how much of name is what was typed, but for two letters swapped or one
// that is wrong or extra. It is zero if there is no such typo. Search forgives a missing letter anyway.
func afterTypo(typed, name string) int {
	firstLetter := func(text string) (letter, rest string) {
		_, size := utf8.DecodeRuneInString(text)
		return text[:size], text[size:]
	}
	for same := 0; same < len(typed); {
		wrong, rest := firstLetter(typed[same:])
		right, _ := firstLetter(name[same:])
		if wrong == right {
			same += len(right)
			continue
		}
		next, afterNext := firstLetter(rest)
		for _, mended := range [][3]string{{next, wrong, afterNext}, {"", right, rest}, {"", "", rest}} {
			left, isMatch := name[same:], true
			for _, piece := range mended {
				var hasPiece bool
				left, hasPiece = strings.CutPrefix(left, piece)
				isMatch = isMatch && hasPiece
			}
			if isMatch {
				return len(name) - len(left)
			}
		}
		break
	}
	return 0
}
