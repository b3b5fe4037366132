//go:build !linux && !darwin

package filedb

import "io/fs"

// identity is not known here, which leaves the size, the timestamp and the header.
func identity(fs.FileInfo) string { return "" }
