package config

import (
	"regexp"
	"slices"
	"strings"
)

// keystroke matches a key as Bubble Tea spells it. Any other spelling would never be pressed.
var keystroke = regexp.MustCompile(`^(ctrl\+)?(alt\+)?(shift\+)?(meta\+)?(hyper\+)?(super\+)?` +
	`(\S|f[1-9][0-9]?|enter|tab|backspace|esc|space|up|down|left|right|insert|delete|pgup|pgdown|home|end)$`)

// bindings reads the [keys] table.
func (e entry) bindings(actions []string) (map[string][]string, error) {
	bindings := map[string][]string{}
	return bindings, e.each(func(action entry) error {
		if len(actions) > 0 && !slices.Contains(actions, action.name()) {
			return action.unknown(actions)
		}
		keys, err := action.texts()
		for i, key := range keys {
			keys[i] = spellKey(key)
			if !keystroke.MatchString(keys[i]) {
				return action.mistake(`%q is not a key; write it like "x", "X", "ctrl+p", "shift+tab", "pgdown" or "f5"`, key)
			}
		}
		bindings[action.name()] = keys
		return err
	})
}

// spellKey accepts the other ways in which people write a key.
func spellKey(key string) string {
	if key == " " {
		return "space"
	}
	// Case tells apart characters, alone or with alt.
	if len([]rune(strings.TrimPrefix(key, "alt+"))) == 1 {
		return key
	}
	key = strings.NewReplacer("ctrl-", "ctrl+", "alt-", "alt+", "shift-", "shift+",
		"escape", "esc", "return", "enter", "pageup", "pgup", "pagedown", "pgdown").Replace(strings.ToLower(key))
	if letter, shifted := strings.CutPrefix(key, "shift+"); shifted && len([]rune(letter)) == 1 {
		return strings.ToUpper(letter)
	}
	return key
}
