package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"go.lsp.dev/uri"
)

// longestStem bounds the part of a file's name that comes from the object's.
const longestStem = 60

// ddlFiles are the read-only files that definitions open in. They are in a
// directory that only the user can enter, which goes when the server does.
type ddlFiles struct {
	mu      sync.Mutex
	dir     string
	removed bool
	// origins is keyed by file name, as editors may spell the directory in their own way.
	origins map[string]choice
}

// write returns a file that holds the DDL of an object of the given choice.
func (f *ddlFiles) write(origin choice, object, ddl string) (uri.URI, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.removed {
		return "", errors.New("the server is shutting down")
	}
	// The system may clear out temporary files under an editor that stays open.
	if _, err := os.Stat(f.dir); err != nil {
		if f.dir, err = os.MkdirTemp("", "schematree-ddl-"); err != nil {
			return "", fmt.Errorf("cannot write the DDL to a temporary file: %w", err)
		}
		f.origins = map[string]choice{}
	}
	// A file never changes, so no editor is left showing an old one under the new name.
	name := fmt.Sprintf("%s.%012x.sql", safeStem(object), xxh3.HashString(fmt.Sprintf("%q %q %s", origin.profile, origin.database, ddl))>>16)
	path := filepath.Join(f.dir, name)
	if _, err := os.Stat(path); err != nil {
		if err := os.WriteFile(path, []byte(ddl), 0o400); err != nil {
			return "", fmt.Errorf("cannot write the DDL to a temporary file: %w", errors.Join(err, os.RemoveAll(path)))
		}
	}
	f.origins[name] = origin
	return uri.File(path), nil
}

func safeStem(name string) string {
	stem := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	return stem[:min(len(stem), longestStem)]
}

// origin returns the choice that a file was written for, if it is one of these.
func (f *ddlFiles) origin(file uri.URI) (choice, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	origin, ok := f.origins[uri.Basename(file)]
	return origin, ok
}

func (f *ddlFiles) remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.removed = true
	// Nobody is left to tell of a failure.
	_ = os.RemoveAll(f.dir)
}
