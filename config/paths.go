package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

const (
	pathVariable  = "SCHEMATREE_CONFIG"
	cacheVariable = "SCHEMATREE_CACHE_DIR"
	appName       = "schematree"
)

// Path returns where the config file is, or would be.
func Path() string {
	return ExpandHome(cmp.Or(os.Getenv(pathVariable), filepath.Join(xdg.ConfigHome, appName, "config.toml")))
}

// CacheDir returns the cache's directory, without creating it.
func CacheDir() string {
	return ExpandHome(cmp.Or(os.Getenv(cacheVariable), filepath.Join(xdg.CacheHome, appName)))
}

// ExpandHome replaces a leading "~", for paths that no shell has seen.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// ShortenHome is the reverse of ExpandHome, for paths that people read.
func ShortenHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, home+"/") {
		return "~" + path[len(home):]
	}
	return path
}
