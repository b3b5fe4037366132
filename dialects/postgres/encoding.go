package postgres

import (
	"bytes"
	"context"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// The server converts text to and from UTF-8, and fails a whole statement over one
// byte that stands for no character. A connection that meets one goes on in the
// database's own encoding, which is converted here, and such a byte stays as it is.

const noEncoding = "SQL_ASCII"

// The SQLSTATE codes of text that cannot be converted.
const (
	invalidBytes            = "22021"
	untranslatableCharacter = "22P05"
)

// stopConverting reports whether the server was converting text, and no longer is.
// Poolers keep client_encoding for each client.
func (r *reader) stopConverting(ctx context.Context, database string) bool {
	// On a slow link the server ends the session of a preview that has failed.
	if err := r.enter(ctx, database); err != nil {
		return false
	}
	conn := r.conn
	own := conn.ParameterStatus("server_encoding")
	if conn.ParameterStatus("client_encoding") == own {
		return false
	}
	return conn.Exec(ctx, "SET client_encoding = "+argumentLiteral([]byte(own))).Close() == nil
}

// layout is how an encoding uses the bytes beyond ASCII.
type layout uint8

const (
	// windows has a character in one byte.
	windows layout = iota
	// iso is as windows, with the control characters U+0080 to U+009F, which x/text leaves out.
	iso
	// euc has a character in two bytes, or in three after 0x8f.
	euc
)

type charset struct {
	encoding.Encoding
	layout layout
}

// charsets are the encodings that have gaps, as far as x/text knows them.
var charsets = map[string]charset{
	"WIN874": {charmap.Windows874, windows}, "WIN1250": {charmap.Windows1250, windows}, "WIN1251": {charmap.Windows1251, windows},
	"WIN1252": {charmap.Windows1252, windows}, "WIN1253": {charmap.Windows1253, windows}, "WIN1254": {charmap.Windows1254, windows},
	"WIN1255": {charmap.Windows1255, windows}, "WIN1257": {charmap.Windows1257, windows}, "WIN1258": {charmap.Windows1258, windows},
	"LATIN3": {charmap.ISO8859_3, iso}, "ISO_8859_6": {charmap.ISO8859_6, iso},
	"ISO_8859_7": {charmap.ISO8859_7, iso}, "ISO_8859_8": {charmap.ISO8859_8, iso},
	"EUC_JP": {japanese.EUCJP, euc}, "EUC_KR": {korean.EUCKR, euc}, "EUC_CN": {simplifiedchinese.GBK, euc},
}

// codec converts a connection's text, so that what it decodes encodes to the same bytes. Nil converts nothing.
type codec struct {
	decoder *encoding.Decoder
	encoder *encoding.Encoder
	layout  layout
}

func codecOf(conn *pgconn.PgConn) *codec {
	charset, ok := charsets[conn.ParameterStatus("client_encoding")]
	if !ok {
		return nil
	}
	return &codec{charset.NewDecoder(), charset.NewEncoder(), charset.layout}
}

func (c *codec) decode(text []byte) []byte {
	if c == nil {
		return text
	}
	return mapCharacters(text, c.width, func(raw []byte) ([]byte, bool) {
		if control := rune(raw[0]); c.layout == iso && unicode.IsControl(control) {
			return utf8.AppendRune(nil, control), true
		}
		decoded, _ := c.decoder.Bytes(raw)
		again, _ := c.encoder.Bytes(decoded)
		return decoded, bytes.Equal(again, raw)
	})
}

func (c *codec) encode(text []byte) []byte {
	if c == nil {
		return text
	}
	runeWidth := func(text []byte) int {
		_, width := utf8.DecodeRune(text)
		return width
	}
	return mapCharacters(text, runeWidth, func(character []byte) ([]byte, bool) {
		if control, _ := utf8.DecodeRune(character); c.layout == iso && unicode.IsControl(control) {
			return []byte{byte(control)}, true
		}
		raw, err := c.encoder.Bytes(character)
		return raw, err == nil && utf8.Valid(character)
	})
}

// width is that of the character beyond ASCII with which text begins.
func (c *codec) width(text []byte) int {
	switch {
	case c.layout != euc:
		return 1
	case text[0] == 0x8f:
		return min(3, len(text))
	default:
		return min(2, len(text))
	}
}

// mapCharacters replaces those of the characters beyond ASCII that can be converted. Nil stays nil.
func mapCharacters(text []byte, width func([]byte) int, convert func([]byte) ([]byte, bool)) []byte {
	mapped := text[:0:0]
	for len(text) > 0 {
		if text[0] < utf8.RuneSelf {
			mapped, text = append(mapped, text[0]), text[1:]
			continue
		}
		character := text[:width(text)]
		text = text[len(character):]
		if converted, ok := convert(character); ok {
			character = converted
		}
		mapped = append(mapped, character...)
	}
	return mapped
}

func (c *codec) decodeAll(values [][]byte) [][]byte {
	return c.each(values, (*codec).decode)
}

func (c *codec) encodeAll(values [][]byte) [][]byte {
	return c.each(values, (*codec).encode)
}

func (c *codec) each(values [][]byte, convert func(*codec, []byte) []byte) [][]byte {
	if c == nil {
		return values
	}
	converted := make([][]byte, len(values))
	for i, value := range values {
		converted[i] = convert(c, value)
	}
	return converted
}
