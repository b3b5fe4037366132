package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Text that is pasted without bracketing arrives as one key after another, and
// Bubble Tea draws a frame for each before it reads the next. So that an interrupt
// behind them is seen at once, a burst is only queued until it ends, and the queue
// is then worked off a few inputs at a time.
const (
	// burstLength is how many keys must come back to back to make a burst.
	burstLength = 16
	// backToBack is how soon after a frame a key must come to have been waiting for it.
	backToBack = time.Millisecond
	// burstPause is the silence that ends a burst.
	burstPause = 5 * time.Millisecond
	// inputsPerUpdate bounds the work between two looks at the keyboard.
	inputsPerUpdate = 32
)

// burst is how the latest keys have come.
type burst struct {
	drawnAt time.Time
	keys    int
	// isHeld says that keys are queued, and no input is acted on.
	isHeld bool
	// isYielding says that the queue waits for the messages that its last inputs set off.
	isYielding bool
}

// timedModel is the model as a program runs it, which times its frames.
type timedModel struct{ *model }

func (p timedModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, command := p.model.Update(msg)
	return p, command
}

func (p timedModel) View() tea.View {
	view := p.model.View()
	p.burst.drawnAt = time.Now()
	return view
}

// holdBursts is the program's filter. A key that it queues costs no frame.
func (m *model) holdBursts(_ tea.Model, msg tea.Msg) tea.Msg {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || key.String() == interruptKey {
		return msg
	}
	if !m.burst.isHeld && time.Since(m.burst.drawnAt) > backToBack {
		m.burst.keys = 0
	}
	m.burst.keys++
	if m.burst.keys < burstLength {
		return msg
	}
	m.typedAhead = append(m.typedAhead, msg)
	if m.burst.isHeld {
		return nil
	}
	m.burst.isHeld = true
	return callback((*model).awaitPause)
}

func (m *model) awaitPause() tea.Cmd {
	keys := m.burst.keys
	return m.after(burstPause, func(m *model) tea.Cmd {
		if m.burst.keys != keys {
			return m.awaitPause()
		}
		m.burst.keys, m.burst.isHeld = 0, false
		return nil
	})
}

// drainInput acts on the queued inputs that are ready, and leaves any beyond inputsPerUpdate to another Update.
func (m *model) drainInput() (commands []tea.Cmd) {
	for taken := 0; !m.burst.isHeld && !m.burst.isYielding && len(m.typedAhead) > 0 && m.isReadyFor(m.typedAhead[0]); taken++ {
		if taken == inputsPerUpdate {
			m.burst.isYielding = true
			return append(commands, m.after(0, func(m *model) tea.Cmd {
				m.burst.isYielding = false
				return nil
			}))
		}
		commands = append(commands, m.input(m.takeInput()), m.reload())
	}
	return commands
}

// takeInput takes the next from the queue. Letters for a field go in as one edit, as each edit costs the field's length.
func (m *model) takeInput() tea.Msg {
	var text strings.Builder
	letters := 0
	for _, msg := range m.typedAhead {
		key, isKey := msg.(tea.KeyPressMsg)
		if !isKey || key.Text == "" || !m.isEditing(key) {
			break
		}
		text.WriteString(key.Text)
		letters++
	}
	next := m.typedAhead[0]
	if letters > 1 {
		next = tea.PasteMsg{Content: text.String()}
	}
	m.typedAhead = m.typedAhead[max(letters, 1):]
	return next
}
