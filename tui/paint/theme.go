package paint

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Style is the part that a piece of text plays.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Strong
	Muted
	// Rule draws borders and connecting lines.
	Rule
	Accent
	Heading
	// Active is the tab that is showing.
	Active
	// Match marks the letters that a search found.
	Match
	Type
	Key
	Link
	Keyword
	Literal
	Good
	Warning
	Bad
	styleCount
)

// Background is what lies behind a piece of text.
type Background uint8

// The backgrounds.
const (
	NoBackground Background = iota
	// Cursor is the row that keys act on.
	Cursor
	// InactiveCursor is the cursor of a pane that does not have the focus.
	InactiveCursor
	backgroundCount
)

// Theme holds the escape sequence for each style on each background. It sets no
// background of its own, so it sits on the terminal's.
type Theme [styleCount][backgroundCount]string

type palette struct {
	muted, rule, accent, teal, gold, violet, green, orange, red, cursor, inactiveCursor ansi.Color
}

// Dark is the theme for a dark background.
func Dark() *Theme {
	return coloured(palette{
		muted: ansi.HexColor("#8a93a8"), rule: ansi.HexColor("#4b5368"), accent: ansi.HexColor("#7aa2f7"),
		teal: ansi.HexColor("#6cc7bd"), gold: ansi.HexColor("#e5b567"), violet: ansi.HexColor("#bb9af7"),
		green: ansi.HexColor("#9ece6a"), orange: ansi.HexColor("#ff9e64"), red: ansi.HexColor("#f7768e"),
		cursor: ansi.HexColor("#323c58"), inactiveCursor: ansi.HexColor("#2d2d2f"),
	})
}

// Light is the theme for a light background.
func Light() *Theme {
	return coloured(palette{
		muted: ansi.HexColor("#666e7e"), rule: ansi.HexColor("#b4bac6"), accent: ansi.HexColor("#1f5fc9"),
		teal: ansi.HexColor("#0b7a72"), gold: ansi.HexColor("#946200"), violet: ansi.HexColor("#7b42c9"),
		green: ansi.HexColor("#2f7a26"), orange: ansi.HexColor("#b8500a"), red: ansi.HexColor("#c62842"),
		cursor: ansi.HexColor("#d5e2fb"), inactiveCursor: ansi.HexColor("#ebedf1"),
	})
}

// Basic is the theme for a terminal of sixteen colours, whatever its background.
func Basic() *Theme {
	return themeOf(attributesOf(palette{
		muted: ansi.BrightBlack, rule: ansi.BrightBlack, accent: ansi.Blue, teal: ansi.Cyan, gold: ansi.Yellow,
		violet: ansi.Magenta, green: ansi.Green, orange: ansi.Yellow, red: ansi.Red,
	}), byAttributes)
}

// Colourless is the theme for NO_COLOR.
func Colourless() *Theme {
	var plain ansi.Style
	return themeOf([styleCount]ansi.Style{
		Strong: plain.Bold(), Muted: plain.Faint(), Rule: plain.Faint(), Heading: plain.Bold(), Keyword: plain.Bold(),
		Active: plain.Bold().Underline(true), Match: plain.Bold().Underline(true), Warning: plain.Bold(), Bad: plain.Bold(),
	}, byAttributes)
}

func byAttributes(style ansi.Style, background Background) ansi.Style {
	if background == Cursor {
		return style.ForegroundColor(nil).Reverse(true)
	}
	return style.Underline(true)
}

func coloured(p palette) *Theme {
	return themeOf(attributesOf(p), func(style ansi.Style, background Background) ansi.Style {
		if background == Cursor {
			return style.BackgroundColor(p.cursor)
		}
		return style.BackgroundColor(p.inactiveCursor)
	})
}

func attributesOf(p palette) [styleCount]ansi.Style {
	var plain ansi.Style
	in := plain.ForegroundColor
	return [styleCount]ansi.Style{
		Strong: plain.Bold(), Muted: in(p.muted), Rule: in(p.rule), Accent: in(p.accent), Heading: in(p.accent).Bold(),
		Active: in(p.accent).Bold().Underline(true), Match: in(p.orange).Bold(), Type: in(p.teal), Key: in(p.gold),
		Link: in(p.violet), Keyword: in(p.accent), Literal: in(p.green), Good: in(p.green), Warning: in(p.orange), Bad: in(p.red),
	}
}

func themeOf(styles [styleCount]ansi.Style, on func(ansi.Style, Background) ansi.Style) *Theme {
	var theme Theme
	for style, attributes := range styles {
		if len(attributes) > 0 {
			theme[style][NoBackground] = attributes.String()
		}
		theme[style][Cursor], theme[style][InactiveCursor] = on(attributes, Cursor).String(), on(attributes, InactiveCursor).String()
	}
	return &theme
}

// Render turns lines into what a terminal is sent.
func (t *Theme) Render(lines []Line) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range line {
			if sequence := t[s.style][s.background]; sequence == "" {
				out.WriteString(s.text)
			} else {
				out.WriteString(sequence + s.text + ansi.ResetStyle)
			}
		}
	}
	return out.String()
}
