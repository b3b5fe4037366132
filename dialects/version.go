package dialects

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/zeebo/xxh3"
)

// ReaderVersion hashes a dialect's embedded SQL with whatever else decides what
// it reads: a revision for its Go code, an embedded engine's version and options.
func ReaderVersion(queries embed.FS, parts ...string) string {
	hash := xxh3.New()
	// Neither an embedded file system nor a hash can fail.
	_ = fs.WalkDir(queries, ".", func(path string, _ fs.DirEntry, _ error) error {
		text, _ := queries.ReadFile(path)
		_, _ = hash.Write(text)
		return nil
	})
	_, _ = fmt.Fprintf(hash, "%q", parts)
	return fmt.Sprintf("%016x", hash.Sum64())
}
