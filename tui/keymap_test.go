package tui

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualListsTheKeysOfTheTable(t *testing.T) {
	const path = "../docs/usage.md"
	var reference strings.Builder
	reference.WriteString("<!-- keys -->\n| Keys | Does | Action |\n|---|---|---|\n")
	for _, topic := range topics() {
		for _, action := range topic.actions {
			fmt.Fprintf(&reference, "| `%s` | %s | `%s` |\n", strings.Join(action.keys, "` `"), action.help, action.name)
		}
	}
	manual, err := os.ReadFile(path)
	section := regexp.MustCompile(`(?s)<!-- keys -->.*<!-- /keys -->`)
	if err != nil || !section.Match(manual) {
		t.Fatalf("the manual has no key reference (%v)", err)
	}
	wantFile(t, path, section.ReplaceAllLiteralString(string(manual), reference.String()+"<!-- /keys -->"))
}

func TestNoTwoActionsShareAKey(t *testing.T) {
	k := newKeymap(nil)
	for _, action := range k.byName {
		for _, key := range action.keys {
			if k.byKey[key] != action {
				t.Errorf("%s is both %s and %s", key, action.name, k.byKey[key].name)
			}
		}
	}
}

func TestRemappedKeysReplaceTheDefaultsEverywhere(t *testing.T) {
	inWorld(t, func(w *world) {
		w.config.Keys = map[string][]string{"search": {"q", "ctrl+p"}, "cancel": {"x", "esc"}, "rebuild": {}}
		u := w.launch().sees("q search").press("/").misses("Search").press("q", "x").sees("› x").press("esc", "?")
		u.resize(120, 50).sees("q ctrl+p").misses("Rebuild").misses("Quit")
		if u.hasQuit {
			t.Error("q still quits")
		}
		if !u.press("ctrl+c").hasQuit {
			t.Error("ctrl+c does not quit")
		}
	})
}
