package dialects

import (
	"fmt"
	"os"
	"path/filepath"
)

// maxLinks ends a cycle of symbolic links.
const maxLinks = 40

// ResolvePath returns the absolute path of a database file with its links
// resolved. A file that has gone keeps the path it had, and so its cache.
func ResolvePath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", fmt.Errorf("cannot resolve %q: %w", path, err)
		}
		// Joining would cancel "link/.." before the link is followed.
		path = dir + string(filepath.Separator) + path
	}
	return resolveLinks(path, maxLinks), nil
}

func resolveLinks(path string, linksLeft int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	dir = resolveLinks(dir, linksLeft)
	target, err := os.Readlink(path)
	if err != nil || linksLeft == 0 {
		return filepath.Join(dir, filepath.Base(path))
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return resolveLinks(target, linksLeft-1)
}
