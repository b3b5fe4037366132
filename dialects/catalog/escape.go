package catalog

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var escapedByte = regexp.MustCompile("\x00[0-9a-f]{2}")

// EscapeBytes makes text valid UTF-8: each invalid byte becomes a NUL, which no
// name can hold, and two hex digits. So does a NUL that two hex digits follow.
func EscapeBytes(text string) string {
	var valid strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || r == 0 && escapedByte.MatchString(text[:min(len(text), 3)]) {
			fmt.Fprintf(&valid, "\x00%02x", text[0])
		} else {
			valid.WriteRune(r)
		}
		text = text[size:]
	}
	return valid.String()
}

// UnescapeBytes undoes EscapeBytes.
func UnescapeBytes(text string) string {
	if strings.IndexByte(text, 0) < 0 {
		return text
	}
	return escapedByte.ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := hex.DecodeString(escape[1:]) // The pattern admits only hex digits.
		return string(decoded)
	})
}

// Unescaping is the option by which JSON's strings are read through UnescapeBytes.
var Unescaping = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, text *string) error {
	if decoder.PeekKind() != '"' {
		return errors.ErrUnsupported
	}
	token, err := decoder.ReadToken()
	if err == nil {
		*text = UnescapeBytes(token.String())
	}
	return err
}))
