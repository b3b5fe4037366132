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

// changeToken is a DatabaseVersion's. Each part that has not moved spares the next step of ReadMarkers.
type changeToken struct {
	// session stands for the server, the database and the search path.
	session uint64
	// snapshot moves when any transaction ends.
	snapshot uint64
	checksum checksum
	// searched is a transaction id, or zero. Older defaults and rules have been searched for
	// constants that print as names, such as a regclass[], and hold none.
	searched uint64
}

// checksum moves when any row of the catalogs does. Its sums are as the server prints them.
type checksum struct {
	others, columns string
	rare            uint64
}

const changeTokenFormat = "%x %x %s %s %x %x"

func (p changeToken) String() string {
	return fmt.Sprintf(changeTokenFormat, p.session, p.snapshot, p.checksum.others, p.checksum.columns, p.checksum.rare, p.searched)
}

func changeTokenOf(known catalog.DatabaseVersion) changeToken {
	var p changeToken
	_, err := fmt.Sscanf(known.ChangeToken, changeTokenFormat, &p.session, &p.snapshot, &p.checksum.others, &p.checksum.columns, &p.checksum.rare, &p.searched)
	if err != nil || known.Marker == 0 {
		return changeToken{}
	}
	return p
}

func (r *reader) ReadMarkers(ctx context.Context, database string, known catalog.DatabaseVersion) (catalog.Markers, error) {
	markers, err := r.tryMarkers(ctx, database, known)
	for attempt := 1; attempt < raceAttempts && hasCode(err, internalError); attempt++ {
		markers, err = r.tryMarkers(ctx, database, known)
	}
	if isLacking(err) || hasCode(err, insufficientPrivilege) {
		// The change token, which names the server, may be what failed.
		r.identified, r.baseline = nil, nil
		return catalog.Markers{}, r.target.readError(ctx, r.send(ctx, database, &pipeline{}))
	}
	return markers, r.target.readError(ctx, err)
}

func (r *reader) tryMarkers(ctx context.Context, database string, known catalog.DatabaseVersion) (catalog.Markers, error) {
	before := changeTokenOf(known)
	var now changeToken
	var server, snapshot string
	var salt uint64
	var searchPath []string
	var p pipeline
	r.queuePrivileges(&p, database)
	// A pooler may have switched servers since the last check.
	p.add("SELECT ("+query("server")+"), * FROM ("+query("change_token")+") AS token", func(row *row) {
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
	var graph *markerGraph
	var survey *rareSurvey
	err := r.readTwice(ctx, database, scanning, func(p *pipeline) {
		p.add(query("checksum"), func(row *row) { now.checksum = checksum{others: row.text(), columns: row.text()} }, optional(before.checksum.others))
		survey = r.queueRareSurvey(p, catalog.Selection{Database: database})
	}, func(p *pipeline) {
		now.checksum.rare = survey.sum
		if now.session != before.session || now.checksum != before.checksum {
			graph = r.queueMarkerGraph(p, database, survey.present, uint32(now.searched))
		}
	})
	if err != nil {
		return catalog.Markers{}, err
	}
	if graph == nil {
		return catalog.Markers{Version: catalog.DatabaseVersion{ChangeToken: now.String(), Marker: known.Marker}}, nil
	}
	now.checksum.columns = graph.columns
	if !graph.hasNamingConstants {
		now.searched = oldest
	}
	objects, sum := graph.finish(salt)
	r.baseline = newBaseline(graph, server, snapshot)
	return catalog.Markers{
		Version: catalog.DatabaseVersion{ChangeToken: now.String(), Marker: marker(mix(now.session, sum))},
		Schemas: catalog.Schemas{All: graph.schemas, SearchPath: searchPath, Release: r.release()},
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
