package workspace

import (
	"testing"
	"time"

	"schematree/config"
)

func TestARememberedPasswordExpires(t *testing.T) {
	now := time.Now()
	command := newProfileTarget(nil, config.Profile{PasswordCommand: "echo $$"}, &terminal{}).password
	command.now = func() time.Time { return now }
	tokens := map[string]bool{}
	for range 3 {
		token, err := command.get(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		tokens[token] = true
		now = now.Add(passwordLife * 2 / 3)
	}
	if len(tokens) != 2 {
		t.Errorf("got the tokens %v", tokens)
	}
}
