package catalog

import "embed"

// NamingCode is the source that quotes, folds and orders names. It counts in every reader's version.
//
//go:embed name.go policy.go ref.go
var NamingCode embed.FS
