package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// AddProfile appends a profile to the file at path, which it creates if need
// be, and returns the new config. The bytes already there stay as they are.
func AddProfile(path string, profile Profile) (*Config, error) {
	if !isProfileName(profile.Name) {
		return nil, errors.New(profileNameRule)
	}
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	before, err := parse(path, content, nil)
	if err != nil {
		return nil, err
	}
	if taken, exists := before.Profile(profile.Name); exists {
		return nil, fmt.Errorf("%s:%d: there is already a profile %q; choose another name", path, taken.Line, profile.Name)
	}
	content, err = appendProfile(content, profile)
	if err != nil {
		return nil, err
	}
	after, err := parse(path, content, nil)
	if err != nil {
		return nil, fmt.Errorf("a [profiles.NAME] table cannot be appended to %s; add the profile with an editor", path)
	}
	if err := replace(path, content); err != nil {
		return nil, fmt.Errorf("cannot save the profile: %w; check the file's permissions, or name another in %s", err, pathVariable)
	}
	return after, nil
}

// appendProfile writes a profile's table in the encoding and line ends of content.
func appendProfile(content []byte, profile Profile) ([]byte, error) {
	body, err := toml.Marshal(profile)
	if err != nil {
		return nil, err
	}
	encoder := encodingOf(content).NewEncoder()
	encode := func(text string) []byte {
		encoded, _ := encoder.Bytes([]byte(text)) // Every character has a Unicode encoding.
		return encoded
	}
	table := "[" + dotted([]string{"profiles", profile.Name}) + "]\n" + string(body)
	switch {
	case bytes.HasSuffix(content, encode("\n")):
		table = "\n" + table
	case len(content) > 0:
		table = "\n\n" + table
	}
	if bytes.Contains(content, encode("\r\n")) {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	return append(content, encode(table)...), nil
}

func encodingOf(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF8
}

// replace writes a file whole or not at all. A link, as into a folder of dotfiles, stays a link.
func replace(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Opening it honours a read-only file, which renaming would not.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	info, statErr := file.Stat()
	path, linkErr := filepath.EvalSymlinks(path)
	if err := cmp.Or(statErr, linkErr); err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return renameio.WriteFile(path, content, 0o600, renameio.WithExistingPermissions())
}
