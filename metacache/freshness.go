package metacache

import "time"

// Freshness is how far a snapshot or a database may be trusted. Greater is worse.
type Freshness uint8

// The degrees of freshness.
const (
	// Fresh lasts for the TTL after a full read.
	Fresh Freshness = iota
	// Stale lasts until twice the TTL. It is served while it is rebuilt.
	Stale
	// Incomplete is a checkpoint, or nothing at all: usable, but never fresh.
	Incomplete
	// Expired is shown only when the database is out of reach.
	Expired
)

func (f Freshness) String() string {
	return [...]string{"fresh", "stale", "incomplete", "expired"}[f]
}

// clockSlack is how far ahead a timestamp may be before it counts as of unknown age.
const clockSlack = time.Minute

// FreshnessAt judges a full read by its age alone. Zero means that there was none.
func FreshnessAt(readAt, now time.Time, ttl time.Duration) Freshness {
	switch age := now.Sub(readAt); {
	case readAt.IsZero():
		return Incomplete
	case age/2 >= ttl:
		return Expired
	case age >= ttl || age < -clockSlack:
		return Stale
	default:
		return Fresh
	}
}

// Freshness judges one database.
func (d *Database) Freshness(now time.Time, ttl time.Duration) Freshness {
	freshness := FreshnessAt(d.ReadAt, now, ttl)
	if !d.isWhole() || d.objects.Damaged() {
		return max(freshness, Incomplete)
	}
	return freshness
}

// Freshness is that of the worst prefetched database that can be entered.
func (s *Snapshot) Freshness(now time.Time, ttl time.Duration) Freshness {
	if !s.Listed {
		return Incomplete
	}
	worst := Fresh
	for _, d := range s.enterable() {
		worst = max(worst, d.Freshness(now, ttl))
	}
	return worst
}

// ReadAt is the oldest last full read among the prefetched databases, or zero if one had none.
func (s *Snapshot) ReadAt() time.Time {
	return s.oldest(func(d *Database) time.Time { return d.ReadAt })
}

// CheckedAt is when the prefetched databases were last all known to be as cached, or zero.
func (s *Snapshot) CheckedAt() time.Time {
	return s.oldest(func(d *Database) time.Time { return d.CheckedAt })
}

func (s *Snapshot) oldest(timeOf func(*Database) time.Time) time.Time {
	var oldest time.Time
	for i, d := range s.enterable() {
		if i == 0 || timeOf(d).Before(oldest) {
			oldest = timeOf(d)
		}
	}
	return oldest
}

// WithoutExpired blanks the prefetched databases that have expired.
func (s *Snapshot) WithoutExpired(now time.Time, ttl time.Duration) *Snapshot {
	return s.withEach(func(d *Database) *Database {
		if s.isEnterable(d) && d.Freshness(now, ttl) == Expired {
			return d.Blank()
		}
		return d
	})
}

// Reason is why a database was read.
type Reason string

// The reasons for a read. Stored history holds these words.
const (
	Unchanged     Reason = ""
	FirstRead     Reason = "first read"
	SchemaChanged Reason = "schema changed"
	ReaderChanged Reason = "reader changed"
	TTLPassed     Reason = "TTL"
	DamagedCache  Reason = "damaged cache"
	AnotherServer Reason = "another server"
	// PrivilegesChanged is for a version whose differences a grant or a revoke may explain.
	PrivilegesChanged Reason = "privileges changed"
	// MayHaveChanged is for a version in which the marker has moved of an object whose columns were not read.
	MayHaveChanged Reason = "may have changed"
	AskedFor       Reason = "asked for"
)

// RebuildReason says why what is held cannot be the base of a merge, so that
// the database must be read from empty. It is Unchanged if it can be.
func (d *Database) RebuildReason(now time.Time, ttl time.Duration, readerVersion string) Reason {
	switch freshness := FreshnessAt(d.ReadAt, now, ttl); {
	case d.Damaged():
		return DamagedCache
	case d.ReaderVersion != "" && d.ReaderVersion != readerVersion:
		return ReaderChanged
	case freshness == Stale || freshness == Expired:
		return TTLPassed
	default:
		return Unchanged
	}
}

// ReadBy records the reader version that salts the database's markers.
func (d *Database) ReadBy(readerVersion string, now time.Time) *Database {
	next := d.clone()
	next.ReaderVersion = readerVersion
	if next.CheckedAt.IsZero() {
		next.CheckedAt = now
	}
	return next
}

// Finish ends a read. It counts as a full one only if all that is prefetched is
// there. A database that already had a full read keeps that one's time.
func (d *Database) Finish(now time.Time) *Database {
	next := d.clone()
	next.CheckedAt = now
	if d.ReadAt.IsZero() && d.isWhole() {
		next.ReadAt = now
	}
	return next
}
