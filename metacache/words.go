package metacache

import (
	"iter"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

var withheldTag = pages.TagOf("tagged as", "withheld")

// mentionWords tags a page of details with each word of its SQL text, so that a search for a name decodes few.
func mentionWords(d *catalog.Details, mention func(pages.Tag)) {
	if d.IsWithheld() {
		mention(withheldTag)
	}
	eachWord(d, func(word string) { mention(pages.TagOf(word)) })
}

// eachWord visits the words of each text in which an object may name another.
func eachWord(d *catalog.Details, visit func(string)) {
	add := func(texts ...string) {
		for _, text := range texts {
			for word := range words(text) {
				visit(word)
			}
		}
	}
	if d.Ref.Kind != catalog.Table { // Its parts say it all.
		add(d.Definition)
	}
	add(d.Returns, d.PartitionKey)
	for i := range d.Columns {
		add(d.Columns[i].Type, d.Columns[i].Default, d.Columns[i].Generated)
	}
	for i := range d.Constraints {
		add(d.Constraints[i].Definition)
	}
	for i := range d.Indexes {
		add(d.Indexes[i].Predicate)
		for _, part := range d.Indexes[i].Parts {
			add(part.Expression)
		}
	}
	for i := range d.Triggers {
		add(d.Triggers[i].Definition)
	}
	for i := range d.Policies {
		add(d.Policies[i].Using, d.Policies[i].Check)
	}
	for i := range d.Rules {
		add(d.Rules[i].Definition)
	}
	for _, option := range d.Options {
		add(option.Value)
	}
}

// words yields the runs of letters, digits and underscores, in lower case. However SQL quotes a name, its words stay.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := range len(text) + 1 {
			if i < len(text) && isWordByte(text[i]) {
				continue
			}
			if i > start && !yield(strings.ToLower(text[start:i])) {
				return
			}
			start = i + 1
		}
	}
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// ScanNaming visits, in order, the details whose SQL text may hold some of the names, with the indexes of those.
func (d *Database) ScanNaming(names []string, visit func(details *catalog.Details, named []int)) error {
	// A name is looked for by its longest word. One that has none may be anywhere.
	byWord := map[string][]int{}
	for i, name := range names {
		longest := ""
		for word := range words(name) {
			if len(word) > len(longest) {
				longest = word
			}
		}
		byWord[longest] = append(byWord[longest], i)
	}
	var tags []pages.Tag
	for word := range byWord {
		tags = append(tags, pages.TagOf(word))
	}
	if byWord[""] != nil {
		tags = nil
	}
	return d.scanDetails(tags, func(details *catalog.Details) {
		named := slices.Clone(byWord[""])
		eachWord(details, func(word string) { named = append(named, byWord[word]...) })
		if len(named) > 0 {
			slices.Sort(named)
			visit(details, slices.Compact(named))
		}
	})
}

// PartlyWithheld returns, in order, the objects of whose definition the role may not see all.
func (d *Database) PartlyWithheld() (refs []catalog.Ref, err error) {
	if d.NoneWithheld {
		return nil, nil
	}
	err = d.scanDetails([]pages.Tag{withheldTag}, func(details *catalog.Details) {
		if details.IsWithheld() {
			refs = append(refs, details.Ref)
		}
	})
	return refs, err
}

// scanDetails visits at least the rows of the pages that have any of some tags, and with no tags all rows.
func (d *Database) scanDetails(tags []pages.Tag, visit func(*catalog.Details)) error {
	if d.DetailsTagged && tags != nil {
		slices.Sort(tags)
		return d.details.ScanMentioning(tags, visit)
	}
	return d.details.Scan(func(details *catalog.Details) error {
		visit(details)
		return nil
	})
}
