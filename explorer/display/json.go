package display

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"schematree/dialects/catalog"
)

var (
	// plainJSON reads the json tags as encoding/json does, and fails on text that is not UTF-8.
	plainJSON = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.AllowInvalidUTF8(false))
	// escapedJSON is slower, as it looks at every value.
	escapedJSON = json.JoinOptions(plainJSON, jsontext.PreserveRawStrings(true), json.WithMarshalers(json.MarshalToFunc(marshalText)))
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
	quoted, err := jsontext.AppendQuote(nil, catalog.EscapeBytes(value.String()))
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
