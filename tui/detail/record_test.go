package detail

import (
	"strings"
	"testing"
)

func TestJSONIsIndentedUnlessThatWouldSquareItsLength(t *testing.T) {
	deep := strings.Repeat(`{"a":[`, 500) + strings.Repeat("]}", 500)
	for text, want := range map[string]string{`{"a":1.10,"a":"\u00e9"}`: "{\n  \"a\": 1.10,\n  \"a\": \"\\u00e9\"\n}", "{1,2}": "{1,2}", deep: deep} {
		if got := laidOut(text); got != want {
			t.Errorf("%.40s gave %.40q", text, got)
		}
	}
}
