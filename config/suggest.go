package config

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that word is likely a misspelling of, or "".
func Nearest(word string, names []string) string {
	nearest, limit := "", max(2, len(word)/3)
	for _, name := range names {
		if len(word) > len(name)+limit {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name))
		if distance <= limit && distance < len(name) {
			nearest, limit = name, distance-1
		}
	}
	return nearest
}
