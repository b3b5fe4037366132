package mysql

import (
	"encoding/hex"
	"regexp"
	"strings"
	"unicode/utf8"

	"schematree/dialects"
	"schematree/dialects/sqltext"
)

const (
	hidden = "(hidden)"
	spider = "SPIDER"
)

var (
	escaper   = strings.NewReplacer(`'`, `''`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)
	unescaper = strings.NewReplacer(`''`, `'`, `\'`, `'`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00", `\Z`, "\x1a")

	versionComment = regexp.MustCompile(`/\*M?!\d+ | \*/`)
	spiderPassword = regexp.MustCompile(`(?i)(\bpassword\s*=?\s*)("[^"]*"|''[^']*''|'[^']*')`)
)

// literal returns text as an SQL string, as the servers themselves print it.
func literal(text string) string {
	return "'" + escaper.Replace(text) + "'"
}

// unescape undoes the escapes inside a string that a server printed.
func unescape(text string) string {
	return unescaper.Replace(text)
}

// hideSpiderPassword hides the login that a Spider table may keep in its comment.
func hideSpiderPassword(text string) string {
	return spiderPassword.ReplaceAllString(text, `$1"`+hidden+`"`)
}

// sanitize makes a table's statement fit to keep: without its row counter, the
// logins of remote tables, or bytes that are not text.
func sanitize(text, engine string) (_ string, hasLogin bool) {
	var sanitized strings.Builder
	tokens, copied := sqltext.Tokenize(policy, text), 0
	replace := func(start, end int, with string) {
		sanitized.WriteString(text[copied:start] + with)
		copied = end
	}
	_, options := tokens.Group()
	for i, token := range tokens {
		option := tokens.At(i - 2)
		// The options of the table and of its partitions follow its columns.
		isValue := tokens.At(i-1).Is("=") && i >= len(tokens)-len(options)
		switch {
		case isValue && option.Is("auto_increment"):
			replace(option.Start-1, token.End(), "")
		case isValue && isLogin(option, token):
			replace(token.Start, token.End(), literal(hidden))
			hasLogin = true
		case token.Kind == sqltext.String && !token.Unclosed && !utf8.ValidString(token.Text):
			replace(token.Start, token.End(), "0x"+hex.EncodeToString([]byte(unescape(token.Text[1:len(token.Text)-1]))))
		}
	}
	text = sanitized.String() + text[copied:]
	if engine == spider && spiderPassword.MatchString(text) {
		return hideSpiderPassword(text), true
	}
	return text, hasLogin
}

// isLogin reports whether an option may hold a password. Those that an engine defines are quoted.
func isLogin(option, value sqltext.Token) bool {
	name := strings.ToUpper(option.Ident().Text)
	return name == "CONNECTION" || name == "OPTION_LIST" || name == "REMOTE_PASSWORD" ||
		option.Kind == sqltext.Quoted && dialects.HoldsSecret(name+"="+value.Text)
}
