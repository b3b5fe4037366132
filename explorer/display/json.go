package display

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// JSON escapes those of the characters that Line would, which JSON lets stand.
// The result means the same, and is safe to print.
func JSON(encoded []byte) []byte {
	standsUnsafe := func(r rune) bool { return r >= unicode.MaxASCII && isUnsafe(r) }
	var safe []byte
	for {
		at := bytes.IndexFunc(encoded, standsUnsafe)
		switch {
		case at < 0 && safe == nil:
			return encoded
		case at < 0:
			return append(safe, encoded...)
		}
		r, size := utf8.DecodeRune(encoded[at:])
		safe = fmt.Appendf(append(safe, encoded[:at]...), `\u%04x`, r)
		encoded = encoded[at+size:]
	}
}
