package disk

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"

	"schematree/metacache"
	"schematree/metacache/pages"
)

// Commit is a snapshot to be made the connection's current one.
type Commit struct {
	Snapshot *metacache.Snapshot
	// Generation is from the head that the snapshot's reads began under.
	Generation uint64
	// KeepVersions is the length of the history.
	KeepVersions int
}

// Commit stores a snapshot. If it fails, the one before is still current.
func (l *Lease) Commit(ctx context.Context, commit Commit) (Head, error) {
	slot := l.slot
	// A clear raises the generation and then removes files, both under the writer lock.
	// Without this wait: the clear raises the generation, our reads begin under the new one,
	// we write payloads, the clear removes them, and we commit a manifest that names missing
	// files. A clear that starts after the wait raises the generation again, which rejects us.
	if err := slot.store.withWriterLock(ctx, func(*index) error { return nil }); err != nil {
		return Head{}, err
	}
	stored, err := commit.Snapshot.Store(slot.writePayload)
	if err != nil {
		// If a clear, or the next holder of the lease, removed files during the write, that is the cause to report.
		if !l.mayCommit(slot.store.readIndex(), commit) {
			err = ErrRejected
		}
		return Head{}, err
	}
	m := &manifest{Summary: slot.summarize(commit.Snapshot), Generation: commit.Generation, Fence: l.fence, Snapshot: stored}
	m.History = slot.extendHistory(commit, payloadFiles(&stored))
	record, err := encodeRecord(m)
	if err != nil {
		return Head{}, err
	}

	var head Head
	err = slot.store.withWriterLock(ctx, func(x *index) error {
		if !l.mayCommit(x, commit) {
			return ErrRejected
		}
		// The manifest is written under the lock, after mayCommit: a lost index is rebuilt
		// from the newest manifest, which must never be that of a rejected commit.
		x.Revision = max(x.Revision, slot.newestRevision()) + 1
		name := sequenced(x.Revision, rand.Text()[:8]+manifestSuffix)
		if err := slot.store.write(filepath.Join(slot.dir, name), record); err != nil {
			return err
		}
		before := x.Connections[slot.id]
		x.Connections[slot.id] = indexEntry{
			Manifest: name, Generation: commit.Generation, Fence: l.fence, Summary: m.Summary, Scrubbed: before.Scrubbed || before.Manifest == "",
		}
		if err := slot.store.writeIndex(x); err != nil {
			return err
		}
		head = x.head(slot.id)
		if !x.rebuilt {
			slot.sweep(name, m)
		}
		return nil
	})
	return head, err
}

func (l *Lease) mayCommit(x *index, commit Commit) bool {
	id := l.slot.id
	return l.slot.store.isCurrent(l.path) && x.head(id).Generation == commit.Generation && l.fence >= x.Connections[id].Fence
}

// newestRevision counts manifests whose writer died before it wrote the index.
func (s *Slot) newestRevision() uint64 {
	names := filesIn(s.dir, manifestSuffix)
	if len(names) == 0 {
		return 0
	}
	return sequenceOf(names[len(names)-1])
}

// writePayload writes a table, unless its file is there already.
func (s *Slot) writePayload(table pages.Storable) (pages.Payload, error) {
	payload, opened, err := table.Payload()
	if err != nil || payload.Rows == 0 {
		return payload, err
	}
	path := filepath.Join(s.dir, payloadFile(payload))
	if _, err := os.Stat(path); err == nil && opened {
		return payload, nil
	}
	data, err := table.Bytes()
	if err != nil {
		return payload, err
	}
	// A file of that name may be the damaged one that this table was read to replace.
	if present, _ := os.ReadFile(path); bytes.Equal(present, data) {
		return payload, nil
	}
	return payload, s.store.write(path, data)
}

func (s *Slot) summarize(snapshot *metacache.Snapshot) Summary {
	summary := Summary{Identity: s.identity, Label: s.label, ReadAt: snapshot.ReadAt(), CheckedAt: snapshot.CheckedAt()}
	for _, d := range snapshot.Databases {
		objects, _ := d.Size()
		summary.Objects += objects
	}
	return summary
}
