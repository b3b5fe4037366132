package sqlite

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha3"
	"errors"
	"fmt"
	"hash"
	"math/big"
	"regexp"
	"strings"

	"github.com/mattn/go-sqlite3"

	"schematree/dialects/catalog"
)

// The functions of the sqlite3 shell that are declared, so that views have their columns, but cannot be run.
const (
	absentFunctions = `base64 base85 is_base85 decimal decimal_add decimal_cmp decimal_exp decimal_mul decimal_pow2 decimal_sub
		dtostr strtod ieee754 ieee754_exponent ieee754_from_blob ieee754_from_int ieee754_inc ieee754_mantissa
		ieee754_to_blob ieee754_to_int lsmode sha1b sqlar_compress sqlar_uncompress stmtrand
		geopoly_area geopoly_bbox geopoly_blob geopoly_ccw geopoly_contains_point geopoly_json geopoly_overlap
		geopoly_regular geopoly_svg geopoly_within geopoly_xform`
	absentAggregates = "decimal_sum geopoly_group_bbox sha3_agg"
)

// addShellFunctions supplies what the sqlite3 shell adds to the engine, since views are made there.
// Those that reach files are left out: the shell refuses them in a view too.
func addShellFunctions(conn *sqlite3.SQLiteConn) error {
	errs := []error{
		conn.RegisterFunc("regexp", matcher("(?s)"), true),
		conn.RegisterFunc("regexpi", matcher("(?si)"), true),
		conn.RegisterFunc("soundex", soundex, true),
		conn.RegisterFunc("sha1", sha1Hex, true),
		conn.RegisterFunc("sha3", func(value any) (any, error) { return sha3Sum(value, 256) }, true),
		conn.RegisterFunc("sha3", sha3Sum, true),
		conn.RegisterCollation("uint", compareNaturally),
		conn.RegisterCollation("decimal", func(a, b string) int { return decimalOf(a).Cmp(decimalOf(b)) }),
	}
	for name := range strings.FieldsSeq(absentFunctions) {
		errs = append(errs, conn.RegisterFunc(name, func(...any) (any, error) { return absent(name).Done() }, true))
	}
	for name := range strings.FieldsSeq(absentAggregates) {
		errs = append(errs, conn.RegisterAggregator(name, func() *absent { return new(absent(name)) }, true))
	}
	return errors.Join(errs...)
}

// absent is a function, by its name, that fails when it is run.
type absent string

func (absent) Step(...any) {}
func (name absent) Done() (any, error) {
	return nil, fmt.Errorf("%s() is run by the sqlite3 shell alone", string(name))
}

// textOf casts an argument to text. The driver gives NULL as a nil slice.
func textOf(value any) (text string, isNull bool) {
	if blob, ok := value.([]byte); ok {
		return string(blob), blob == nil
	}
	if fraction, ok := value.(float64); ok && fraction == float64(int64(fraction)) {
		return fmt.Sprintf("%.1f", fraction), false
	}
	return fmt.Sprint(value), false
}

// matcher keeps the last pattern compiled, as it is nearly always a constant.
func matcher(flags string) func(pattern, subject any) (any, error) {
	var (
		source   string
		compiled *regexp.Regexp
	)
	return func(pattern, subject any) (_ any, err error) {
		wanted, noPattern := textOf(pattern)
		text, noSubject := textOf(subject)
		if noPattern || noSubject {
			return nil, nil
		}
		if compiled == nil || wanted != source {
			source = wanted
			inGoSyntax := regexp.MustCompile(`\\u([[:xdigit:]]{4})|(\\.)`).ReplaceAllStringFunc(wanted, func(escape string) string {
				if len(escape) == len(`\u0000`) {
					return `\x{` + escape[2:] + "}"
				}
				return escape
			})
			if compiled, err = regexp.Compile(flags + inGoSyntax); err != nil {
				return nil, err
			}
		}
		return compiled.MatchString(text), nil
	}
}

func soundex(value any) string {
	const digits = "01230120022455012623010202"
	text, _ := textOf(value)
	code, previous := "", byte('0')
	for _, letter := range []byte(catalog.Lower(text)) {
		digit := byte('0')
		isLetter := 'a' <= letter && letter <= 'z'
		if isLetter {
			digit = digits[letter-'a']
		}
		switch {
		case code == "" && isLetter:
			code = strings.ToUpper(string(letter))
		case digit != '0' && digit != previous && len(code) < 4:
			code += string(digit)
		}
		previous = digit
	}
	return (cmp.Or(code, "?") + "000")[:4]
}

func sha1Hex(value any) any {
	text, isNull := textOf(value)
	if isNull {
		return nil
	}
	return fmt.Sprintf("%x", sha1.Sum([]byte(text)))
}

func sha3Sum(value any, bits int) (any, error) {
	begin := map[int]func() *sha3.SHA3{224: sha3.New224, 256: sha3.New256, 384: sha3.New384, 512: sha3.New512}[bits]
	if begin == nil {
		return nil, errors.New("sha3 takes a size of 224, 256, 384 or 512")
	}
	text, isNull := textOf(value)
	if isNull {
		return nil, nil
	}
	var sum hash.Hash = begin()
	sum.Write([]byte(text))
	return sum.Sum(nil), nil
}

// compareNaturally compares runs of digits as numbers, and the rest byte by byte.
func compareNaturally(a, b string) int {
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		order := cmp.Compare(a[0], b[0])
		if len(restA) < len(a) && len(restB) < len(b) {
			x, y := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		} else {
			restA, restB = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

func decimalOf(text string) *big.Rat {
	if value, ok := new(big.Rat).SetString(strings.TrimSpace(text)); ok {
		return value
	}
	return new(big.Rat)
}
