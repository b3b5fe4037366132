package relations

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// MermaidLimit is the default of Mermaid's maxTextSize, above which it draws an error in place of the diagram.
const MermaidLimit = 50_000

// MermaidMeter measures the lines that are written to it as Mermaid does: in UTF-16 units, and without comments.
type MermaidMeter struct {
	Length     int
	unfinished []byte
}

func (m *MermaidMeter) Write(data []byte) (int, error) {
	m.unfinished = append(m.unfinished, data...)
	end := bytes.LastIndexByte(m.unfinished, '\n') + 1
	for line := range strings.Lines(string(m.unfinished[:end])) {
		if !strings.HasPrefix(line, "  %%") {
			for _, r := range line {
				m.Length += utf16.RuneLen(r)
			}
		}
	}
	m.unfinished = slices.Delete(m.unfinished, 0, end)
	return len(data), nil
}

type mermaid struct {
	out *bufio.Writer
}

func (m mermaid) begin() {
	fmt.Fprintln(m.out, "erDiagram")
}

func (m mermaid) entity(e *entity) {
	if e.comment != "" {
		// An entity has no place for a comment, so it is kept in the source.
		fmt.Fprintf(m.out, "  %%%% %s\n", mermaidText(e.comment))
	}
	fmt.Fprintf(m.out, "  %s", mermaidString(e.dotted))
	if e.remark != "" {
		fmt.Fprintf(m.out, "[%s]", mermaidString(e.dotted+" ("+e.remark+")"))
	}
	fmt.Fprintln(m.out, " {")
	for _, a := range e.attributes {
		// Types and names must be words. Where that changes more than spaces in a type, the comment has the real one.
		dataType, name := mermaidWord(cmp.Or(a.dataType, "unknown")), mermaidWord(a.name)
		typeIsPlain := a.dataType == "" || dataType == strings.ReplaceAll(a.dataType, " ", "_")
		comment := joinPresent(": ", joinPresent(" ", either(name == a.name, "", a.name), either(typeIsPlain, "", a.dataType)), a.comment)
		keys := joinPresent(", ", either(a.keys.Primary, "PK", ""), either(a.keys.Foreign, "FK", ""), either(a.keys.Unique, "UK", ""))
		fmt.Fprintf(m.out, "    %s\n", joinPresent(" ", dataType, name, keys, either(comment == "", "", mermaidString(comment))))
	}
	fmt.Fprintln(m.out, "  }")
}

func (m mermaid) relationship(r *relationship) {
	line := "}o..o{"
	if r.key != nil {
		line = either(r.single, "|o", "}o") + either(r.reason != "", "..", "--") + either(r.required, "||", "o|")
	}
	if r.reason != "" {
		fmt.Fprintf(m.out, "  %%%% inferred: %s\n", mermaidText(r.reason))
	}
	fmt.Fprintf(m.out, "  %s %s %s : %s\n", mermaidString(r.from.dotted), line, mermaidString(r.to.dotted), mermaidString(r.label()))
}

func (m mermaid) end() {}

func mermaidString(text string) string {
	return `"` + mermaidText(text) + `"`
}

// mermaidText writes as an entity code whatever Mermaid might take for syntax,
// Markdown, HTML, mathematics or a directive.
func mermaidText(text string) string {
	var safe strings.Builder
	runes := []rune(text)
	isAlphanumeric := func(i int) bool { return i >= 0 && i < len(runes) && isMermaidLetter(runes[i]) }
	for i, r := range runes {
		plain := isAlphanumeric(i) || i > 0 && strings.ContainsRune(".,()'?/-", r)
		switch r {
		case '_':
			// After a letter outside ASCII it may open emphasis.
			plain = isAlphanumeric(i-1) && runes[i-1] < unicode.MaxASCII && isAlphanumeric(i+1)
		case ' ':
			// "direction LR" is a statement wherever it stands on a line.
			const statement = "direction"
			plain = i > 0 && !strings.EqualFold(string(runes[max(i-len(statement), 0):i]), statement)
		}
		if plain {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}

// isMermaidLetter leaves out ﬂ, with which Mermaid begins its own escapes.
func isMermaidLetter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && r != 'ﬂ' && (r < unicode.MaxASCII || r >= 'À')
}

// mermaidNonWord matches what would be read as a number, as punctuation or as a key.
var mermaidNonWord = regexp.MustCompile(`^(?i:[-0-9()[\]]|[pfu]k\b)`)

func mermaidWord(text string) string {
	word := strings.Map(func(r rune) rune {
		if isMermaidLetter(r) || strings.ContainsRune("-()[]", r) {
			return r
		}
		return '_'
	}, text)
	if mermaidNonWord.MatchString(word) {
		return "_" + word
	}
	return word
}
