package likely

import (
	"slices"
	"strings"
	"unicode"

	"schematree/dialects/catalog"
)

// The conventions of naming, as words in lower case.
var (
	// surrogateEndings mean a table's key, whatever that is called: customer_id, customer_sk.
	surrogateEndings = catalog.NewWords("id key sk fk pk ref")
	// naturalEndings mean a unique column of that name: country_code, order_no.
	naturalEndings = catalog.NewWords("uuid guid uid code cd no nr num number slug")
	// identifiers are natural keys that need no table in their name.
	identifiers = catalog.NewWords("isbn issn sku upc ean gtin iban vin")
	// decorations say what sort of table it is, and not what it holds: dim_customer, tblOrders.
	decorations = catalog.NewWords("dim dimension d tbl tb t lookup lkp lu mst master")
	copyMarks   = catalog.NewWords("bak backup bkp bk old orig copy tmp temp new archive archived")
	// typeEndings end the column that tells which table a polymorphic id points into.
	typeEndings = catalog.NewWords("type kind class model table")
	// counters begin the name of a quantity, and outsiders that of another system's id.
	counters  = catalog.NewWords("num n nb number count total sum max min avg is has")
	outsiders = catalog.NewWords("external ext remote foreign legacy third provider stripe paypal github gitlab google facebook twitter slack jira aws")
	// measures are more often a number than a reference, even beside a table of that name.
	measures = catalog.NewWords(`order position sequence rank level priority version revision score rating weight size length
		duration amount quantity price cost balance rate count total year month week day hour date time status state type value`)
	// placeholders stand for a row of any table.
	placeholders = catalog.NewWords("object entity record row target source reference parent type")

	// people are the roles that a user plays, and superiors those that one employee plays for another.
	people = catalog.NewWords(`author creator owner assignee reviewer approver editor updater modifier moderator sender recipient
		inviter uploader requester reporter actor subscriber follower commenter voter assignedto`)
	superiors = catalog.NewWords("manager supervisor boss reportsto")
	// relatives are roles within one table.
	relatives = catalog.NewWords("parent replyto inreplyto duplicateof mergedinto replacedby supersededby")
	// doneByRows are verbs whose agent is no person, as in blocked_by.
	doneByRows = catalog.NewWords("replaced superseded blocked caused followed preceded sorted ordered grouped used referenced")

	abbreviations = map[string]string{
		"acct": "account", "addr": "address", "app": "application", "cust": "customer", "dept": "department", "doc": "document", "emp": "employee",
		"lang": "language", "msg": "message", "org": "organization", "prod": "product", "repo": "repository", "txn": "transaction", "usr": "user",
	}
	irregularPlurals = map[string]string{
		"people": "person", "children": "child", "men": "man", "women": "woman", "media": "medium", "criteria": "criterion",
		"indices": "index", "matrices": "matrix", "vertices": "vertex", "analyses": "analysis", "diagnoses": "diagnosis", "quizzes": "quiz",
	}
)

// wordsOf splits a name at punctuation, numbers and changes of case: OrderID2 is order, id, 2.
func wordsOf(name string) []string {
	words := make([]string, 0, strings.Count(name, "_")+1)
	start, previous, previousAt := 0, '_', 0
	cut := func(end, next int) {
		if start < end {
			words = append(words, strings.ToLower(name[start:end]))
		}
		start = next
	}
	for at, r := range name {
		switch {
		case r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r):
			cut(at, at+1)
		case unicode.IsDigit(r) != unicode.IsDigit(previous), unicode.IsUpper(r) && unicode.IsLower(previous):
			cut(at, at)
		case unicode.IsLower(r) && unicode.IsUpper(previous) && name[at:] != "s":
			// The last capital of an acronym begins the next word, as in APIKey but not in URLs.
			cut(previousAt, previousAt)
		}
		previous, previousAt = r, at
	}
	cut(len(name), len(name))
	return words
}

// singulars returns the word, and all that it may be the plural of.
func singulars(word string) []string {
	forms := []string{word}
	if singular, isIrregular := irregularPlurals[word]; isIrregular {
		return append(forms, singular)
	}
	stem, isPlural := strings.CutSuffix(word, "s")
	if !isPlural || len(stem) < 2 || strings.HasSuffix(stem, "s") {
		return forms
	}
	forms = append(forms, stem)
	for _, rule := range [...]struct{ plural, singular string }{
		{"ies", "y"}, {"ves", "f"}, {"ives", "ife"}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"}, {"oes", "o"},
	} {
		if stem, matches := strings.CutSuffix(word, rule.plural); matches {
			forms = append(forms, stem+rule.singular)
		}
	}
	return forms
}

// abbreviates reports whether the letters of short are in long, in order.
func abbreviates(short, long string) bool {
	for _, letter := range short {
		_, rest, isThere := strings.Cut(long, string(letter))
		if !isThere {
			return false
		}
		long = rest
	}
	return true
}

func isNumber(word string) bool {
	return strings.Trim(word, "0123456789") == ""
}

func joined(words []string) string {
	return strings.Join(words, "")
}

func last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// phrase is a column's name, read as what it refers to and an ending such as id.
type phrase struct {
	stem []string
	// ending is empty in a bare name.
	ending string
}

func (p phrase) equals(other phrase) bool {
	return p.ending == other.ending && (slices.Equal(p.stem, other.stem) || len(p.stem) != len(other.stem) && joined(p.stem) == joined(other.stem))
}

// phraseOf reads customer_id, CustomerID, customerid, id_customer, fk_customer and customer2_id alike.
func phraseOf(words []string) phrase {
	withoutNumber := func(words []string) []string {
		if len(words) > 1 && isNumber(last(words)) {
			return words[:len(words)-1]
		}
		return words
	}
	words = withoutNumber(words)
	var p phrase
	if len(words) > 1 && (words[0] == "id" || words[0] == "fk") {
		words, p.ending = words[1:], "id"
	}
	p.stem = words
	end := last(words)
	if surrogateEndings.Has(end) || naturalEndings.Has(end) {
		return phrase{withoutNumber(words[:len(words)-1]), end}
	}
	for _, ending := range [...]string{"id", "key", "code"} {
		// A shorter rest is more likely part of a word such as paid or grid.
		if rest, isGlued := strings.CutSuffix(end, ending); isGlued && len(rest) > 2 && p.ending == "" {
			return phrase{append(slices.Clone(words[:len(words)-1]), rest), ending}
		}
	}
	return p
}
