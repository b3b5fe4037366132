package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"schematree/dialects/catalog"
)

func TestNamesThatDifferOnlyInInvalidBytesAreToldApartInJSON(t *testing.T) {
	s := newShell(t)
	s.want("refresh DB", exitOK, "")
	s.Put(object(catalog.Table, "caf\xe8", "id"), object(catalog.Table, "caf\xe9", "id"), object(catalog.Table, "café", "id"))
	for _, line := range []string{"refresh DB --json", "dump DB", "search DB caf --json", "erd DB --json", "diff DB --json"} {
		_, stdout, _ := s.run(line)
		for _, name := range []string{`"caf\u0000e8"`, `"caf\u0000e9"`, `"café"`} {
			if !json.Valid([]byte(stdout)) || !strings.Contains(stdout, name) {
				t.Errorf("%s lacks %s:\n%s", line, name, stdout)
			}
		}
	}
}
