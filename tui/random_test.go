package tui

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
)

func TestRandomKeysClicksAndResizesNeverBreakTheScreen(t *testing.T) {
	for seed := range uint64(5) {
		inWorld(t, func(w *world) { w.monkey(w.launch(), seed) })
		inEmptyWorld(t, func(w *world) { w.monkey(w.launch(), seed) })
		inWorld(t, func(w *world) { w.monkey(w.build(w.Server, w.crm()).start(), seed) })
		inWorld(t, func(w *world) {
			w.Flaws.IndexesKeys, w.Flaws.IsKeyless = false, nil
			w.monkey(w.build(w.crm(), w.Server, w.server("hr")).start(), seed)
		})
		inWorld(t, func(w *world) { w.monkey(w.refresh().build().start(), seed) })
	}
}

func TestRandomKeysNeverBreakAWalkOfRows(t *testing.T) {
	for seed := range uint64(3) {
		inWorld(t, func(w *world) {
			w.monkeyWith(w.launch().press("/refunds", "enter", "p", "tab"), seed, `jjklllgGsoyYzpf=1 enter enter enter enter backspace backspace tab esc left pgdown`)
		})
	}
}

func (w *world) monkey(u *user, seed uint64) {
	w.monkeyWith(u, seed, `jjjjkkhllgGz[]12345p/JHcxyYrR?eo注ssffLLnnNDDuZm enter enter enter enter esc esc esc esc tab backspace up down down left right
		pgup pgdown ctrl+r ctrl+d ctrl+u`)
}

// monkeyWith also changes and breaks the server, and lets replies arrive late.
func (w *world) monkeyWith(u *user, seed uint64, names string) {
	random := rand.New(rand.NewPCG(seed, 0))
	keys := keysOf(strings.Fields(names)...)
	objects := shop()
	for range 700 {
		size, object := u.terminal.size, objects[random.IntN(len(objects))]
		mouse := tea.Mouse{X: random.IntN(size.X + 1), Y: random.IntN(size.Y + 1), Button: tea.MouseLeft}
		switch roll := random.IntN(100); {
		case roll < 70:
			u.deliver(keys[random.IntN(len(keys))])
		case roll < 82:
			u.deliver(tea.MouseClickMsg(mouse))
		case roll < 88:
			mouse.Button = tea.MouseWheelUp + tea.MouseButton(random.IntN(4))
			u.deliver(tea.MouseWheelMsg(mouse))
		case roll < 94:
			u.deliver(tea.WindowSizeMsg{Width: 1 + random.IntN(130), Height: 1 + random.IntN(40)})
		case roll < 96:
			w.Drop(catalog.Scope{Level: catalog.LevelObject - catalog.Level(random.IntN(4)/3*2), Ref: object.Object.Ref})
		case roll < 97:
			w.Put(object)
		case roll < 98:
			w.Fail([]error{nil, nil, errDown, errPassword, errTimeout}[random.IntN(5)], fake.Open, fake.Details)
		default:
			time.Sleep(time.Second)
		}
		for u.wantSoundScreen(); random.IntN(5) > 0 && u.step(); {
			u.wantSoundScreen()
		}
	}
	u.send()
	if len(u.typedAhead) > 0 {
		w.t.Errorf("seed %d: %d inputs were never handled", seed, len(u.typedAhead))
	}
}

func (u *user) wantSoundScreen() {
	lines, _ := u.draw()
	size := u.terminal.size
	for _, line := range lines {
		if len(lines) > size.Y || line.Width() > size.X || strings.ContainsFunc(line.String(), unicode.IsControl) {
			u.t.Fatalf("%q is wrong on a screen of %v:\n%s", line, size, u.screen())
		}
	}
}
