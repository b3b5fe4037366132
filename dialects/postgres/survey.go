package postgres

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"schematree/dialects/catalog"
)

// raceAttempts is how often a read is tried while migrations get in its way.
const raceAttempts = 3

// pulse is a Stamp's Pulse. Each part that has not moved spares the next step of a survey.
type pulse struct {
	// session stands for the server, the database and the search path.
	session uint64
	// snapshot moves when any transaction ends.
	snapshot uint64
	checksum checksum
	// searched is a transaction id, or zero. Nothing older holds a constant that prints as names.
	searched uint64
}

// checksum moves when any row of the catalogs does. Its sums are as the server prints them.
type checksum struct {
	others, columns string
}

const pulseFormat = "%x %x %s %s %x"

func (p pulse) String() string {
	return fmt.Sprintf(pulseFormat, p.session, p.snapshot, p.checksum.others, p.checksum.columns, p.searched)
}

func pulseOf(known catalog.DatabaseVersion) pulse {
	var p pulse
	_, err := fmt.Sscanf(known.ChangeToken, pulseFormat, &p.session, &p.snapshot, &p.checksum.others, &p.checksum.columns, &p.searched)
	if err != nil || known.Marker == 0 {
		return pulse{}
	}
	return p
}

func (r *reader) ReadMarkers(ctx context.Context, database string, known catalog.DatabaseVersion) (catalog.Markers, error) {
	survey, err := r.survey(ctx, database, known)
	for attempt := 1; attempt < raceAttempts && hasCode(err, internalError); attempt++ {
		survey, err = r.survey(ctx, database, known)
	}
	if isLacking(err) || hasCode(err, insufficientPrivilege) {
		// The pulse, which names the server, may be what failed.
		r.identified, r.surveyed = nil, nil
		return catalog.Markers{}, r.target.readError(ctx, r.send(ctx, database, &pipeline{}))
	}
	return survey, r.target.readError(ctx, err)
}

func (r *reader) survey(ctx context.Context, database string, known catalog.DatabaseVersion) (catalog.Markers, error) {
	before := pulseOf(known)
	var now pulse
	var server, snapshot string
	var salt uint64
	var searchPath []string
	var p pipeline
	r.queuePrivileges(&p, database)
	// A pooler may have switched servers since the last pulse.
	p.add("SELECT ("+query("server")+"), * FROM ("+query("pulse")+") AS pulse", func(row *row) {
		r.scanServer(row)
		r.identified = r.conn
		server, searchPath, snapshot = row.text(), slices.DeleteFunc(row.texts(), isSystemSchema), row.text()
		salt = hashOf(server)
		for _, lack := range r.withheld(database) {
			salt = mix(salt, hashOf(string(lack.Aspect), lack.Cause))
		}
		now.session, now.snapshot = mix(salt, hashOf(searchPath...)), hashOf(snapshot)
	}, optional(r.target.settings[keySearchPath]))
	if err := r.send(ctx, database, &p); err != nil || r.withheld(database).Has(catalog.AspectMarkers) {
		return catalog.Markers{}, err
	}
	if now.session == before.session && now.snapshot == before.snapshot {
		return catalog.Markers{Version: known}, nil
	}

	// A snapshot begins with the oldest running transaction, and one past the newest that has ended. Rows
	// hold only 32 bits of an id, so they cannot be compared with one that is far behind.
	var oldest, next uint64
	_, _ = fmt.Sscanf(snapshot, "%d:%d", &oldest, &next)
	if now.session == before.session && next-before.searched < 1<<30 {
		now.searched = before.searched
	}
	var marks *markGraph
	err := r.readTwice(ctx, database, scanning, func(p *pipeline) {
		p.add(query("checksum"), func(row *row) { now.checksum = checksum{row.text(), row.text()} }, optional(before.checksum.others))
	}, func(p *pipeline) {
		if now.session != before.session || now.checksum != before.checksum {
			marks = queueMarks(p, database, uint32(now.searched))
		}
	})
	if err != nil {
		return catalog.Markers{}, err
	}
	if marks == nil {
		return catalog.Markers{Version: catalog.DatabaseVersion{ChangeToken: now.String(), Marker: known.Marker}}, nil
	}
	now.checksum.columns = marks.columns
	if !marks.hasNamingConstants {
		now.searched = oldest
	}
	objects, sum := marks.finish(salt)
	r.surveyed = newBaseline(marks, server, snapshot)
	return catalog.Markers{
		Version: catalog.DatabaseVersion{ChangeToken: now.String(), Marker: marker(mix(now.session, sum))},
		Schemas: catalog.Schemas{All: marks.schemas, SearchPath: searchPath},
		Objects: objects,
	}, nil
}

// hashOf joins texts with the one byte that none of them can hold.
func hashOf(texts ...string) uint64 {
	return xxh3.HashString(strings.Join(texts, "\x00"))
}

func mix(a, b uint64) uint64 {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], b)
	return xxh3.HashSeed(word[:], a)
}

func marker(hash uint64) catalog.Marker {
	return catalog.Marker(max(hash, 1))
}
