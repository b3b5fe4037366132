package disk

import (
	"time"

	"schematree/metacache"
)

// Version is one state of a connection's schema. It is stored as the last
// complete manifest that was committed while the schema was in that state.
type Version struct {
	// Number counts from 1, and is never given to another version.
	Number int `cbor:"1,keyasint" json:"version"`
	// SeenAt is when this state was first read.
	SeenAt time.Time        `cbor:"2,keyasint" json:"seen_at"`
	Reason metacache.Reason `cbor:"3,keyasint,omitempty" json:"reason"`
	// Changes are from the version before. There are none where a new reader
	// or a damaged cache keeps the two from being compared.
	Changes []metacache.Tally `cbor:"4,keyasint,omitempty" json:"changes,omitempty"`

	Manifest string   `cbor:"5,keyasint,omitempty" json:"-"`
	Payloads []string `cbor:"6,keyasint,omitempty" json:"-"`
}

// History returns the stored versions, oldest first.
func (s *Slot) History() []Version {
	head := s.Head()
	if head.Manifest == "" {
		return nil
	}
	m, err := readManifest(s.dir, head.Manifest, s.id)
	if err != nil {
		// Every older manifest holds the history up to its own time.
		m = newestSoundManifest(s.dir, s.id)
		if m == nil {
			return nil
		}
	}
	return m.History
}

// LoadVersion returns a version from History as a successor of base.
func (s *Slot) LoadVersion(version Version, base *metacache.Snapshot) (*metacache.Snapshot, error) {
	// The caller read the history, then a commit with the same schema moved the version
	// to a new manifest and swept the old one. So the version is looked up again.
	for _, current := range s.History() {
		if current.Number == version.Number && current.SeenAt.Equal(version.SeenAt) {
			version = current
		}
	}
	snapshot, _, err := s.open(version.Manifest, base, nil)
	return snapshot, err
}

// extendHistory returns the history for the manifest that is about to hold commit.
func (s *Slot) extendHistory(commit Commit, payloads []string) []Version {
	history := s.History()
	if !commit.Snapshot.IsExact() {
		return history
	}
	version := Version{Number: 1, SeenAt: s.store.now(), Reason: metacache.FirstRead}
	if len(history) > 0 {
		last := history[len(history)-1]
		version.Number = last.Number + 1
		version.Reason, version.Changes = s.compare(last, commit.Snapshot)
		if version.Reason == metacache.Unchanged {
			version, history = last, history[:len(history)-1]
		}
	}
	version.Manifest, version.Payloads = "", payloads
	history = append(history, version)
	return history[max(len(history)-max(commit.KeepVersions, 1), 0):]
}

// compare says why a snapshot is another version than last, if it is.
func (s *Slot) compare(last Version, snapshot *metacache.Snapshot) (metacache.Reason, []metacache.Tally) {
	before, pin, err := s.open(last.Manifest, snapshot, nil)
	if err != nil {
		return metacache.DamagedCache, nil
	}
	defer pin.Close()
	reason, changes, err := metacache.WhyAnotherVersion(before, snapshot)
	if err != nil {
		return metacache.DamagedCache, nil
	}
	return reason, metacache.Summarize(changes)
}
