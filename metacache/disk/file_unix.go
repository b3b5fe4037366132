//go:build unix

package disk

import (
	"path/filepath"

	"github.com/google/renameio/v2"
)

// replaceFile syncs before it renames, so that a power cut cannot put an empty
// file in the place of a sound one.
func replaceFile(path string, data []byte) error {
	return renameio.WriteFile(path, data, fileMode, renameio.WithTempDir(filepath.Dir(path)))
}
