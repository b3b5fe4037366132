package disk

import (
	"path/filepath"
	"time"
)

// index is the one record whose replacement commits anything.
type index struct {
	// Generation rises with every clear.
	Generation uint64 `cbor:"1,keyasint,omitempty"`
	// Revision rises with every commit and clear.
	Revision  uint64 `cbor:"2,keyasint,omitempty"`
	NextFence uint64 `cbor:"3,keyasint,omitempty"`
	// AllClearedAt is the generation of the last clear of everything.
	AllClearedAt uint64            `cbor:"4,keyasint,omitempty"`
	Connections  map[ID]indexEntry `cbor:"5,keyasint,omitempty"`

	// rebuilt says that the file was lost. What it named is then a guess, so a commit sweeps nothing.
	rebuilt bool
}

// indexEntry is one connection. It has no manifest after a clear of its own.
type indexEntry struct {
	Manifest string `cbor:"1,keyasint,omitempty"`
	// Generation is that of the last clear that took this connection.
	Generation uint64  `cbor:"2,keyasint,omitempty"`
	Fence      uint64  `cbor:"3,keyasint,omitempty"`
	Summary    Summary `cbor:"4,keyasint,omitzero"`
	// Scrubbed says that no label in its manifests holds a secret.
	Scrubbed bool `cbor:"5,keyasint,omitempty"`
}

// Summary is what a list of cached connections says of one.
type Summary struct {
	Identity Identity `cbor:"1,keyasint" json:"identity"`
	Label    Label    `cbor:"2,keyasint" json:"label"`
	// ReadAt is the time of the last full read, or zero for a checkpoint.
	ReadAt    time.Time `cbor:"3,keyasint,omitzero" json:"read_at,omitzero"`
	CheckedAt time.Time `cbor:"4,keyasint,omitzero" json:"checked_at,omitzero"`
	Objects   int       `cbor:"5,keyasint,omitempty" json:"objects"`
}

// Head says what is committed for one connection. Heads differ just when a
// process must follow.
type Head struct {
	Generation uint64
	// Manifest is empty when nothing is stored.
	Manifest string
}

func (x *index) head(id ID) Head {
	entry := x.Connections[id]
	return Head{Generation: max(x.AllClearedAt, entry.Generation), Manifest: entry.Manifest}
}

func (s *Store) writeIndex(x *index) error {
	return writeRecord(s, filepath.Join(s.dir, indexFile), x)
}

// readIndex never fails: an index that is lost is rebuilt from the manifests.
func (s *Store) readIndex() *index {
	x, err := readRecord[index](filepath.Join(s.dir, indexFile))
	if err != nil {
		return s.rebuildIndex()
	}
	if x.Connections == nil {
		x.Connections = map[ID]indexEntry{}
	}
	return x
}

func (s *Store) rebuildIndex() *index {
	x := &index{Connections: map[ID]indexEntry{}, rebuilt: true}
	for _, id := range s.connectionIDs() {
		dir := s.connectionDir(id)
		for _, name := range filesIn(dir, leaseSuffix) {
			x.NextFence = max(x.NextFence, sequenceOf(name)+1)
		}
		names := filesIn(dir, manifestSuffix)
		if len(names) == 0 {
			continue
		}
		// The newest is the committed one, even if only an older one can say whose it is.
		entry := indexEntry{Manifest: names[len(names)-1]}
		if m := newestSoundManifest(dir, id); m != nil {
			entry.Generation, entry.Fence, entry.Summary = m.Generation, m.Fence, m.Summary
		}
		x.Connections[id] = entry
		x.Generation = max(x.Generation, entry.Generation)
		x.Revision = max(x.Revision, sequenceOf(entry.Manifest))
		x.NextFence = max(x.NextFence, entry.Fence+1)
	}
	return x
}

func (s *Store) connectionDir(id ID) string {
	return inside(s.dir, string(id))
}

// connectionIDs lists the connections that have a directory, indexed or not.
func (s *Store) connectionIDs() []ID {
	var ids []ID
	for _, name := range filesIn(s.dir, "") {
		if len(name) == 2*idBytes {
			ids = append(ids, ID(name))
		}
	}
	return ids
}
