// Package embedded reads the files that a dialect carries in the binary: its
// queries, and the Go code that its reader's version is made from.
package embedded

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
)

//go:embed embedded.go
var code embed.FS

// Query returns the SQL of queries/NAME.sql, without its comment lines.
func Query(files fs.FS, name string) string {
	return read(files, "queries/"+name+".sql")
}

// Version hashes a reader's queries and Go code, and an embedded engine's version
// and options. Tests, blank lines and comment lines do not count.
func Version(folders []fs.FS, engine ...string) string {
	hash := xxh3.New()
	// Neither an embedded file system nor a hash can fail.
	for _, folder := range append([]fs.FS{code, catalog.NamingCode}, folders...) {
		_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
				_, _ = hash.WriteString(read(folder, name))
			}
			return nil
		})
	}
	_, _ = fmt.Fprintf(hash, "%q", engine)
	return fmt.Sprintf("%016x", hash.Sum64())
}

// read returns a file of SQL or Go without its blank lines and comment lines.
func read(files fs.FS, name string) string {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		panic(err) // Names are constants.
	}
	comment := "//"
	if path.Ext(name) == ".sql" {
		comment = "--"
	}
	var kept strings.Builder
	kept.Grow(len(text))
	for line := range strings.Lines(string(text)) {
		bare := strings.TrimSpace(line)
		isComment := strings.HasPrefix(bare, comment) && !strings.HasPrefix(bare, "//go:")
		if bare != "" && !isComment {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}
