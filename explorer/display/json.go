package display

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

var (
	// plainJSON reads the json tags as encoding/json does, and fails on text that is not UTF-8.
	plainJSON = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.AllowInvalidUTF8(false))
	// escapedJSON is slower, as it looks at every value.
	escapedJSON = json.JoinOptions(plainJSON, jsontext.PreserveRawStrings(true), json.WithMarshalers(json.MarshalToFunc(marshalText)))

	escapedByte = regexp.MustCompile("\x00[0-9a-f]{2}")
)

// JSON encodes a value so that it is safe to print, and so that no two texts become one.
func JSON(value any, layout ...json.Options) ([]byte, error) {
	encoded, err := json.Marshal(value, plainJSON, json.JoinOptions(layout...))
	if err == nil && !bytes.Contains(encoded, []byte(`\u0000`)) && !hasUnsafeRune(encoded) {
		return encoded, nil
	}
	return json.Marshal(value, escapedJSON, json.JoinOptions(layout...))
}

// hasUnsafeRune looks for what Line would escape, and JSON lets stand.
func hasUnsafeRune(encoded []byte) bool {
	// All such runes begin with one of these bytes, and a search for a byte is far quicker than one for a rune.
	for _, first := range []byte{0x7f, 0xc2, 0xd8, 0xe2, 0xef} {
		if bytes.IndexByte(encoded, first) >= 0 {
			return bytes.ContainsFunc(encoded, standsUnsafe)
		}
	}
	return false
}

func standsUnsafe(r rune) bool {
	return r >= unicode.MaxASCII && isUnsafe(r)
}

// marshalText takes any value, as names also come in string types of their own.
func marshalText(encoder *jsontext.Encoder, pointer any) error {
	value := reflect.ValueOf(pointer).Elem()
	if value.Kind() != reflect.String {
		return errors.ErrUnsupported
	}
	quoted, err := jsontext.AppendQuote(nil, EscapeBytes(value.String()))
	if err != nil {
		return err
	}
	var safe []byte
	for _, r := range string(quoted) {
		if standsUnsafe(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return encoder.WriteValue(safe)
}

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
	return escapedByte.ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := hex.DecodeString(escape[1:]) // The pattern admits only hex digits.
		return string(decoded)
	})
}
