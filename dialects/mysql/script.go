package mysql

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

const setNames = "SET NAMES utf8mb4;\n"

// DatabaseSteps implements dialects.Scripter. It sets all that would change how the server
// reads a table. With the checks off a key may precede its target, so cycles need no care.
func (Dialect) DatabaseSteps([]catalog.Schema) dialects.Steps {
	return dialects.Steps{
		Create: setNames + "SET sql_mode = 'NO_ENGINE_SUBSTITUTION', foreign_key_checks = 0\n" +
			"  /*M!101000 , explicit_defaults_for_timestamp = 1 */ /*!80018 , explicit_defaults_for_timestamp = 1 */;\n",
		Finish: "SET sql_mode = DEFAULT, foreign_key_checks = 1;\n",
	}
}

// CreateDatabase implements dialects.DatabaseSwitcher. One that was made beforehand keeps its default collation.
func (Dialect) CreateDatabase(name string) string {
	statement := "CREATE DATABASE IF NOT EXISTS " + policy.AlwaysQuote(name) + ";\n"
	if !isASCII(name) {
		return setNames + statement
	}
	return statement
}

// UseDatabase implements dialects.DatabaseSwitcher.
func (Dialect) UseDatabase(name string) string {
	return "USE " + policy.AlwaysQuote(name) + ";\n"
}

// Steps implements dialects.Scripter.
func (Dialect) Steps(object catalog.Description) dialects.Steps {
	steps := stepsOf(&object, inOwnCharset)
	if object.Object.Ref.Kind == catalog.View && strings.Contains(object.Details.Error, "references invalid table") {
		// The server will refuse it, and the client stop there.
		return dialects.Steps{Finish: steps.Create}
	}
	// The order of kinds meets every other need.
	for _, used := range object.Links.Uses {
		steps.Needs = append(steps.Needs, dialects.Need{Name: used, Kinds: []catalog.Kind{catalog.View}})
	}
	return steps
}

// encoder returns a program's text as the client is to send it, and the character set that it is then in.
type encoder func(text, ownCharset string) (encoded, charset string)

// inUTF8 keeps the text as it is, and the program's own character set if the text is the same in that.
func inUTF8(text, ownCharset string) (encoded, charset string) {
	if isASCII(text) || strings.HasPrefix(ownCharset, "utf8") || ownCharset == "binary" {
		return text, ownCharset
	}
	return text, "utf8mb4"
}

// inOwnCharset also gives a program that came from a latin1 client its first bytes, as a dump does.
func inOwnCharset(text, ownCharset string) (encoded, charset string) {
	if ownCharset != "latin1" {
		return inUTF8(text, ownCharset)
	}
	var bytes []byte
	for _, char := range text {
		b, ok := charmap.Windows1252.EncodeRune(char)
		if char <= 0xff {
			b, ok = byte(char), true // The server's latin1 fills the gaps of Windows-1252.
		}
		if !ok {
			return inUTF8(text, ownCharset)
		}
		bytes = append(bytes, b)
	}
	return string(bytes), ownCharset
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(char rune) bool { return char >= utf8.RuneSelf })
}

// statements creates a program under its own settings, and then puts the session's back.
func (p program) statements(encode encoder) string {
	if p.text == "" {
		return notShown + "\n"
	}
	text, settings := withDefiner(p.text, p.owner), slices.Clone(p.options)
	if i := slices.IndexFunc(settings, func(o catalog.Option) bool { return o.Name == clientCharset }); i >= 0 {
		text, settings[i].Value = encode(text, settings[i].Value)
	}
	if strings.ContainsAny(text, ";#") || strings.Contains(text, "--") {
		return under(settings, "DELIMITER ;;\n"+text+"\n;;\nDELIMITER ;\n")
	}
	return under(settings, text+";\n")
}

// under runs statements with some settings changed. Options that are no settings are passed over.
func under(options []catalog.Option, statements string) string {
	var set, restore []string
	var before, after string
	for _, option := range options {
		switch name := string(option.Name); option.Name {
		case sqlMode, timeZone, clientCharset, connectionCollation:
			set = append(set, "@"+name+" = @@"+name+", "+name+" = "+literal(option.Value))
			restore = append(restore, name+" = @"+name)
		case databaseCollation:
			// A program takes this one from its database alone.
			before = "ALTER DATABASE COLLATE " + literal(option.Value) + ";\n"
		case laterCollation:
			after = "ALTER DATABASE COLLATE " + literal(option.Value) + ";\n"
		}
	}
	if len(set) > 0 {
		statements = "SET " + strings.Join(set, ",\n  ") + ";\n" + statements + "SET " + strings.Join(restore, ", ") + ";\n"
	}
	return before + statements + after
}
