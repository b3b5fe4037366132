package mysql

import (
	"encoding/hex"
	"fmt"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/sqlrows"
)

var rowSyntax = sqlrows.Syntax{Policy: policy, Cell: cellExpression, Key: keyExpression, Compared: compared, Matched: matched, Operand: operand}

const (
	serverZone  = "@@global.time_zone"
	sessionZone = "@@session.time_zone"
	utc         = "'+00:00'"
)

// inZone leaves a zero timestamp as it is.
func inZone(value, zone string) string {
	return fmt.Sprintf("IF(%[1]s = 0, %[1]s, CONVERT_TZ(%[1]s, %s, %s))", value, sessionZone, zone)
}

func matched(column catalog.Column, value string) string {
	switch base := baseType(column.Type); {
	case spatialTypes.Has(base):
		return "ST_AsText(" + value + ")"
	case base == "bit":
		return "CONCAT('b''', BIN(" + value + "), '''')"
	case base == "timestamp":
		return inZone(value, serverZone)
	default:
		return value
	}
}

func cellExpression(column catalog.Column, name string, width int) string {
	if binaryTypes.Has(baseType(column.Type)) {
		return fmt.Sprintf("LEFT(CAST(%s AS BINARY), %d)", name, width*utf8.UTFMax)
	}
	return fmt.Sprintf("LEFT(CONVERT(%s USING utf8mb4), %d)", matched(column, name), width)
}

// readable returns bytes as they are if what will be shown of them is text, and otherwise in hex.
func readable(column catalog.Column, bytes string, width int) string {
	isBinary := func(c rune) bool { return c == utf8.RuneError || unicode.IsControl(c) && !unicode.IsSpace(c) }
	if binaryTypes.Has(baseType(column.Type)) && strings.ContainsFunc(dialects.NewCell(&bytes, width).Text, isBinary) {
		return "0x" + hex.EncodeToString([]byte(bytes))
	}
	return bytes
}

// compared is text for the types that the server orders in one way and compares in another.
func compared(column catalog.Column, name string) string {
	if base := baseType(column.Type); base == "set" || base == "json" || spatialTypes.Has(base) {
		return "CONVERT(" + matched(column, name) + " USING utf8mb4)"
	}
	return name
}

func keyExpression(column catalog.Column, name string, width int) string {
	value := compared(column, name)
	switch base := baseType(column.Type); {
	case binaryTypes.Has(base):
		return fmt.Sprintf("LEFT(CAST(%s AS BINARY), %d)", value, width)
	case base == "float" || base == "double":
		// A float prints with too few digits, and so does any number of a fixed scale.
		value += " + 0e0"
	case base == "bit":
		value += " + 0"
	case base == "timestamp":
		value = inZone(value, utc)
	}
	return fmt.Sprintf("LEFT(CONVERT(%s USING utf8mb4), %d)", value, width)
}

// keyValue tells text from bytes, which the driver gives alike.
func keyValue(column catalog.Column, value dialects.Value) dialects.Value {
	if value.Form == dialects.Bytes && !binaryTypes.Has(baseType(column.Type)) {
		value.Form = dialects.Text
	}
	return value
}

var (
	bits     = regexp.MustCompile(`^b'([01]{1,64})'$`)
	duration = regexp.MustCompile(`^-?\d{1,3}:[0-5]\d(:[0-5]\d(\.\d{1,6})?)?$`)
	uuid     = regexp.MustCompile(`^(-?[[:xdigit:]]){32}$`)
)

// operand checks a value itself, since the server would take 'abc' for 0 and say nothing.
func operand(c dialects.Condition, bind func(dialects.Value) string) (string, error) {
	text, base := c.Value.Text, baseType(c.Column.Type)
	bindText := func(text string) string { return bind(dialects.Value{Form: dialects.Text, Text: text}) }
	var takes string
	switch {
	case binaryTypes.Has(base):
		if bytes, isHex := sqlrows.Unhex(c.Value); isHex {
			text = bytes.Text
		}
		return "UNHEX(" + bindText(hex.EncodeToString([]byte(text))) + ")", nil
	case numericTypes.Has(base):
		return number(c, bind)
	case base == "enum":
		return label(c, bind)
	case base == "date" || base == "datetime" || base == "timestamp":
		return moment(c, bindText)
	case base == "time" && !duration.MatchString(text):
		takes = "a time such as 23:59:00"
	case base == "uuid" && !uuid.MatchString(text):
		takes = "a UUID"
	case base == "inet4" || base == "inet6":
		if address, err := netip.ParseAddr(text); err != nil || address.Is4() != (base == "inet4") {
			takes = "an IPv" + base[len("inet"):] + " address"
		}
	}
	if takes != "" {
		return "", dialects.Misfit(c.Column, takes)
	}
	return bindText(text), nil
}

// moment is a date, with or without a time. A timestamp is typed in the server's zone, and read from a row in UTC.
func moment(c dialects.Condition, bindText func(string) string) (string, error) {
	text, zone := c.Value.Text, utc
	if c.Value.IsTyped() {
		if !isDate(text) {
			return "", dialects.Misfit(c.Column, "a date such as 2026-12-31, or 2026-12-31 23:59:00")
		}
		zone = serverZone
	}
	if baseType(c.Column.Type) != "timestamp" || strings.HasPrefix(text, "0000") {
		return bindText(text), nil
	}
	given := func() string { return "CAST(" + bindText(text) + " AS DATETIME(6))" }
	instant := func() string { return fmt.Sprintf("CONVERT_TZ(%s, %s, %s)", given(), zone, sessionZone) }
	if zone == utc || c.Operator != dialects.Equal && c.Operator != dialects.NotEqual {
		return instant(), nil
	}
	// When clocks go back, two instants show as the same time, and both are equal to it.
	name := "t." + policy.AlwaysQuote(c.Column.Name)
	either := fmt.Sprintf("IF(%s = %s, %s, %s)", inZone(name, serverZone), given(), name, instant())
	if c.Operator == dialects.NotEqual {
		return either, nil
	}
	// An index can serve only this range.
	return fmt.Sprintf("%s AND %s BETWEEN %s - INTERVAL 2 HOUR AND %s + INTERVAL 2 HOUR", either, name, instant(), instant()), nil
}

func isDate(text string) bool {
	return strings.Trim(text, "0-: .") == "" && strings.HasPrefix(text, "0000-00-00") ||
		slices.ContainsFunc([]string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05"}, func(layout string) bool {
			_, err := time.Parse(layout, text)
			return err == nil
		})
}

func number(c dialects.Condition, bind func(dialects.Value) string) (string, error) {
	const mostDigits, mostDecimals = 65, 30
	text, base := c.Value.Text, baseType(c.Column.Type)
	if match := bits.FindStringSubmatch(text); match != nil {
		n, _ := strconv.ParseUint(match[1], 2, 64) // 64 bits always fit.
		text = strconv.FormatUint(n, 10)
	} else if truth, isTruth := map[string]string{"true": "1", "false": "0"}[catalog.Lower(text)]; isTruth {
		text = truth
	}
	if size, isFloat := map[string]int{"float": 32, "double": 64}[base]; isFloat {
		if x, err := strconv.ParseFloat(text, size); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			return bind(dialects.Value{Form: dialects.Real, Text: strconv.FormatFloat(x, 'g', -1, 64)}), nil
		}
	} else if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return bind(dialects.Value{Form: dialects.Integer, Text: text}), nil
	} else if decimals := sqlrows.Decimals(text); 0 <= decimals && decimals <= mostDecimals && len(strings.Trim(text, "+-0"))-min(decimals, 1) <= mostDigits {
		// As text it would be compared as a double, which holds 15 digits.
		return fmt.Sprintf("CAST(%s AS DECIMAL(%d, %d))", bind(dialects.Value{Form: dialects.Text, Text: text}), mostDigits, decimals), nil
	}
	return "", dialects.Misfit(c.Column, "a number")
}

// label is an enum's label, or for an inequality its number, as that is what the server sorts by.
func label(c dialects.Condition, bind func(dialects.Value) string) (string, error) {
	labels := catalog.InlineLabels(c.Column.Type)
	place := slices.Index(labels, c.Value.Text)
	if place < 0 {
		place = slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, c.Value.Text) })
	}
	// A server that is not strict stores an unknown label as the empty one, whose number is 0.
	isKnown := place >= 0 || c.Value.Text == ""
	switch isEquality := c.Operator == dialects.Equal || c.Operator == dialects.NotEqual; {
	case isEquality && (isKnown || !c.Value.IsTyped()):
		return bind(dialects.Value{Form: dialects.Text, Text: c.Value.Text}), nil
	case isKnown:
		return bind(dialects.Value{Form: dialects.Integer, Text: strconv.Itoa(place + 1)}), nil
	default:
		return "", dialects.Misfit(c.Column, "one of "+strings.Join(labels, ", "))
	}
}

var rowRules = sqlrows.Syntax{
	Policy: policy, Compared: compared, Matched: matched,
	Operand: func(c dialects.Condition, write func(dialects.Value) string) (string, error) {
		// A person's session is in the server's zone already.
		if c.Value.IsTyped() && baseType(c.Column.Type) == "timestamp" {
			return write(c.Value), nil
		}
		return operand(c, write)
	},
}.Rules("", func(value dialects.Value) string {
	if value.Form == dialects.Integer || value.Form == dialects.Real {
		return value.Text
	}
	return literal(value.Text)
})
