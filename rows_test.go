//go:build unix

package main

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schematree/tui/terminaltest"
)

func TestFromAnAddressToWhatTheCustomerBought(t *testing.T) {
	t.Parallel()
	const address, enter = "einkauf@nordhafen.example", terminaltest.Enter
	home := t.TempDir()
	s := inTerminal(t, command(home, "schematree", "demo", "--log", "statements.log"))
	s.expect("● fresh")
	keys := 0
	press := func(name, after string, shows ...string) {
		s.press(name + after)
		s.expect(shows...)
		keys += len(after)
	}
	press("", "/")
	press("customers", enter+"pf", "filter ›")
	press("email", "=")
	press(address, enter+enter, "Nordhafen Kontor", "← orders (customer_id)")
	press("", "lll"+enter, "customers › orders", "customer_id = 2")
	press("", enter+"llll"+enter, "customers › orders › order_items")
	press("", "ll"+enter, "order_items › variants", "sku")
	if keys > 20 {
		t.Errorf("it took %d keys", keys)
	}

	s.press(strings.Repeat(terminaltest.Backspace, 5), "Y")
	s.expect("email = "+address, "copied the SELECT")
	s.press("fcredit_limit_cents = "+address, enter)
	s.expect("does not fit", "Nordhafen Kontor")
	s.press(terminaltest.Ctrl('c'))
	s.expectExit(0)
	// The clipboard may be set after the frame that says so.
	statement := "SELECT *\nFROM customers\nWHERE email = '" + address + "';"
	if !strings.Contains(s.Output(), base64.StdEncoding.EncodeToString([]byte(statement))) {
		t.Errorf("the clipboard was not given %q", statement)
	}

	must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if stored, _ := os.ReadFile(path); strings.Contains(strings.ToLower(string(stored)), "nordhafen") && entry.Name() != "shop.db" {
			t.Errorf("%s holds a value", path)
		}
		return err
	}))
}
