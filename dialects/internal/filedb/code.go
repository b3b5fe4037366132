package filedb

import "embed"

// Code is this package's source, which counts in the version of each reader that uses it.
//
//go:embed *.go
var Code embed.FS
