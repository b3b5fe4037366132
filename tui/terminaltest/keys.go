package terminaltest

// What a terminal sends for keys that are no characters, and for gaining focus.
// A key sent straight after Escape is read as that key with alt.
const (
	Enter     = "\r"
	Tab       = "\t"
	ShiftTab  = "\x1b[Z"
	Escape    = "\x1b"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	PageUp    = "\x1b[5~"
	PageDown  = "\x1b[6~"
	Focus     = "\x1b[I"
)

// Ctrl is a letter typed with the control key.
func Ctrl(letter rune) string {
	return string(letter & 0x1f)
}
