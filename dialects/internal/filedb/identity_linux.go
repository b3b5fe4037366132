package filedb

import (
	"fmt"
	"io/fs"
	"syscall"
)

// identity tells a file from one that replaced it with the same size and timestamp.
func identity(info fs.FileInfo) string {
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(stat.Ino, stat.Ctim)
}
