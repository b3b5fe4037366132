//go:build unix

package main

import (
	"strings"
	"testing"
	"time"
)

func TestCtrlCActsAtOnceAfterALongUnbracketedPaste(t *testing.T) {
	for _, place := range []struct{ name, keys, shows, pasted string }{
		{"tree", "", "customers", "jk"},
		{"search box", "/", "Search", "ab"},
		{"search box, with line breaks", "/", "Search", "zzzzzzzzz\r"},
		{"profile form", "cj\r", "a URL, or the path", "ab"},
	} {
		t.Run(place.name, func(t *testing.T) {
			s := inTerminal(t, command(t.TempDir(), "schematree", "demo"))
			s.expect("customers")
			s.press(place.keys)
			s.expect(place.shows)
			began := time.Now()
			s.press(strings.Repeat(place.pasted, 20_000/len(place.pasted)), "\x03")
			s.expectExit(0)
			if took := time.Since(began); took > 2*time.Second {
				t.Errorf("it took %s", took)
			}
		})
	}
}

func TestCtrlCActsAtOnceWhileAPasteIsWorkedOff(t *testing.T) {
	s := inTerminal(t, command(t.TempDir(), "schematree", "demo"))
	s.expect("customers")
	// Each of the later keys edits a long field, and starts a search.
	s.press("/", strings.Repeat("a", 4000)+"MARK", strings.Repeat("b\x7f", 8000))
	s.expect("MARK")
	began := time.Now()
	s.press("\x03")
	s.expectExit(0)
	if took := time.Since(began); took > 2*time.Second {
		t.Errorf("it took %s", took)
	}
}

func TestNoKeyOfALongUnbracketedPasteIsLost(t *testing.T) {
	s := inTerminal(t, command(t.TempDir(), "schematree", "demo"))
	s.expect("customers")
	s.press("/", strings.Repeat("ab", 500), strings.Repeat("\x7f", 1000), "customer_id")
	s.expect("orders.customer_id")
}
