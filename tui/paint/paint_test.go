package paint_test

import (
	"image"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"schematree/dialects/dialecttest/seeded"
	"schematree/tui/paint"
)

func TestABoxHasItsSizeOnTheTerminalWhateverItHolds(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", " ", "注", "e\u0301", "😀", "\x1b[31m", "\n", "\xff", "\u202e", "\x9b"})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 30), func(pieces []string) paint.Line { return paint.Key.Text(strings.Join(pieces, "")) })
	seeded.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(12, 40).Draw(t, "width"), 4)
		line := paint.Join(text.Draw(t, "left"), text.Draw(t, "right"))
		screen := paint.Box{Title: line, Subtitle: line, Footer: line, Body: []paint.Line{line, line.Slice(3, 99)}}.Draw(size)
		paint.Place(screen, []paint.Line{line.Fit(5)}, image.Pt(rapid.IntRange(0, 6).Draw(t, "x"), 1))
		for _, row := range screen {
			sent := paint.Dark().Render([]paint.Line{row})
			if width := ansi.StringWidthWc(sent); width != size.X || ansi.Strip(sent) != row.String() {
				t.Fatalf("%q takes %d cells", sent, width)
			}
		}
	})
}

func TestTheColourlessThemeShowsTheCursorWithoutColour(t *testing.T) {
	sent := paint.Colourless().Render([]paint.Line{paint.Join(paint.Good.Text("a"), paint.Type.Text("b").On(paint.Cursor))})
	if regexp.MustCompile(`[\[;](3[0-8]|4[0-8]|9\d)[;m]`).MatchString(sent) || !strings.Contains(sent, "7mb") {
		t.Errorf("sent %q", sent)
	}
}

func TestATableCutsItsWidestColumnFirst(t *testing.T) {
	row := func(cells ...string) (row []paint.Line) {
		for _, cell := range cells {
			row = append(row, paint.Plain.Text(cell))
		}
		return row
	}
	lines := paint.Table([][]paint.Line{row("", "a_rather_long_name", "int"), row("", "名前", "text")}, 18)
	if got := lines[0].String() + "|" + lines[1].String(); got != "a_rather_lo…  int|名前          text" {
		t.Errorf("got %q", got)
	}
}

func TestReflowBreaksBetweenWordsAndHangs(t *testing.T) {
	line := paint.Join(paint.Plain.Text("  id   "), paint.Type.Text("integer"), paint.Plain.Text(" not null check ("), paint.Key.Text("0"), paint.Plain.Text(" < id)"))
	var got []string
	for _, flowed := range paint.Reflow([]paint.Line{line}, 18) {
		got = append(got, flowed.String())
	}
	if want := "  id   integer not|      null check|      (0 < id)"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

// Inside tmux, and on many terminals, colours are rounded to a palette of 256.
func TestAnUnfocusedCursorStaysGreyIn256Colours(t *testing.T) {
	for _, theme := range []*paint.Theme{paint.Dark(), paint.Light()} {
		var rounded strings.Builder
		writer := colorprofile.Writer{Forward: &rounded, Profile: colorprofile.ANSI256}
		_, err := writer.WriteString(theme[paint.Plain][paint.InactiveCursor])
		if greys := regexp.MustCompile(`48;5;2(3[2-9]|[45]\d)m`); err != nil || !greys.MatchString(rounded.String()) {
			t.Errorf("got %q, %v", rounded.String(), err)
		}
	}
}
