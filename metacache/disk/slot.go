package disk

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/gofrs/flock"

	"schematree/metacache"
	"schematree/metacache/pages"
)

// Slot is one connection's place in a store.
type Slot struct {
	store    *Store
	id       ID
	dir      string
	identity Identity
	label    Label
}

// Slot returns the place of a connection. It touches no file.
func (s *Store) Slot(identity Identity, label Label) *Slot {
	id := identity.ID()
	return &Slot{store: s, id: id, dir: s.connectionDir(id), identity: identity, label: label}
}

// Head reads the index to see what is committed.
func (s *Slot) Head() Head {
	return s.store.readIndex().head(s.id)
}

// Load returns the committed snapshot as a successor of base, or nil if there is
// none. It reads the index and the manifest; payloads are read as they are
// needed, and onDamage is called if one cannot be. The head is valid even with an error.
func (s *Slot) Load(base *metacache.Snapshot, onDamage func()) (*metacache.Snapshot, Head, error) {
	head := s.Head()
	for head.Manifest != "" {
		snapshot, _, err := s.open(head.Manifest, base, onDamage)
		if err == nil {
			return s.withChecks(snapshot), head, nil
		}
		// A commit may have swept the manifest since the index was read.
		latest := s.Head()
		if latest == head {
			return nil, head, err
		}
		head = latest
	}
	return nil, head, nil
}

func (s *Slot) open(name string, base *metacache.Snapshot, onDamage func()) (*metacache.Snapshot, *flock.Flock, error) {
	// The pin comes first. Otherwise we could read the manifest, another process commit and
	// sweep it with its payloads, and we be left with a snapshot whose files are gone.
	pin, err := pinManifest(inside(s.dir, name))
	if err != nil {
		return nil, nil, err
	}
	m, err := readManifest(s.dir, name, s.id)
	if err != nil {
		_ = pin.Close()
		return nil, nil, err
	}
	return base.Restore(m.Snapshot, func(payload pages.Payload) pages.PayloadReader {
		open := func() (*io.SectionReader, error) { return openPayload(inside(s.dir, payloadFile(payload))) }
		return &payloadReader{contents: sync.OnceValues(open), pin: pin, onDamage: onDamage}
	}), pin, nil
}

// pinManifest takes a shared lock that keeps the sweep from a manifest and its
// payloads. It ends when the last page that may need them is garbage, and the
// lock's file is closed with it.
func pinManifest(path string) (*flock.Flock, error) {
	pin := existingFileLock(path)
	// On a file system without locks there is no sweep to be kept from.
	if pinned, err := pin.TryRLock(); !pinned && err == nil {
		return nil, fmt.Errorf("%w: a manifest is being swept", metacache.ErrDamaged)
	}
	return pin, nil
}

// smallPayload is the most that is read whole, so that a server with a thousand
// databases does not take thousands of descriptors.
const smallPayload = 64 << 10

func openPayload(path string) (*io.SectionReader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() <= smallPayload {
		data, err := os.ReadFile(path)
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
	}
	file, err := os.Open(path)
	return io.NewSectionReader(file, 0, info.Size()), err
}

// payloadReader opens its file at the first read and keeps it until it is
// garbage, so that not even a clear can cut short a read that has begun.
type payloadReader struct {
	contents func() (*io.SectionReader, error)
	pin      *flock.Flock
	onDamage func()
}

func (p *payloadReader) Read(offset, size int64) ([]byte, error) {
	defer runtime.KeepAlive(p.pin)
	contents, err := p.contents()
	if err != nil {
		return nil, err
	}
	if offset < 0 || size < 0 || size > contents.Size()-offset {
		return nil, io.ErrUnexpectedEOF
	}
	data := make([]byte, size)
	_, err = contents.ReadAt(data, offset)
	return data, err
}

func (p *payloadReader) Damaged() {
	if p.onDamage != nil {
		p.onDamage()
	}
}
