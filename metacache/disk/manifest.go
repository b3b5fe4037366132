package disk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"schematree/metacache"
	"schematree/metacache/pages"
)

const (
	manifestSuffix = ".manifest"
	payloadSuffix  = ".payload"
)

// manifest is one committed snapshot. Once written it never changes, but for scrubManifests.
type manifest struct {
	Summary    Summary          `cbor:"1,keyasint"`
	Generation uint64           `cbor:"2,keyasint,omitempty"`
	Fence      uint64           `cbor:"3,keyasint,omitempty"`
	Snapshot   metacache.Stored `cbor:"4,keyasint"`
	// History is oldest first. A version with no manifest named is this one.
	History []Version `cbor:"5,keyasint,omitempty"`
}

// sequenced makes a file name that sorts by number, and is unique by its tail.
func sequenced(number uint64, tail string) string {
	return fmt.Sprintf("%016x-%s", number, tail)
}

func sequenceOf(name string) uint64 {
	digits, _, _ := strings.Cut(name, "-")
	number, _ := strconv.ParseUint(digits, 16, 64) // A foreign name counts as zero.
	return number
}

func payloadFile(payload pages.Payload) string {
	return fmt.Sprintf("%016x%s", payload.Hash, payloadSuffix)
}

func payloadFiles(snapshot *metacache.Stored) []string {
	var names []string
	for _, payload := range snapshot.Payloads() {
		names = append(names, payloadFile(payload))
	}
	return names
}

// readManifest accepts only a manifest of the given connection.
func readManifest(dir, name string, id ID) (*manifest, error) {
	m, err := readRecord[manifest](inside(dir, name))
	if err != nil {
		return nil, err
	}
	if m.Summary.Identity.ID() != id {
		return nil, fmt.Errorf("%w: a manifest belongs to another connection", metacache.ErrDamaged)
	}
	for i := range m.History {
		if m.History[i].Manifest == "" {
			m.History[i].Manifest = name
		}
	}
	return m, nil
}

func newestSoundManifest(dir string, id ID) *manifest {
	for _, name := range slices.Backward(filesIn(dir, manifestSuffix)) {
		if m, err := readManifest(dir, name, id); err == nil {
			return m
		}
	}
	return nil
}
