package load

import (
	"maps"
	"time"

	"schematree/metacache"
)

// Relationships that are missing or failed get this many retries in the life of a connection.
const (
	maxLinkRetries = 2
	linkRetryGap   = 5 * time.Minute
)

// ResumeState is what one refresh leaves for the next, by database. It is never changed in place.
type ResumeState map[string]leftover

type leftover struct {
	// staged, unless nil, is a rebuild that was interrupted, and reason is why it began.
	staged *metacache.Database
	reason metacache.Reason

	linkRetries int
	// linksDue is when the next retry may be taken.
	linksDue time.Time
}

// WithoutRebuilds drops the interrupted rebuilds.
func (s ResumeState) WithoutRebuilds() ResumeState {
	s = maps.Clone(s)
	for name, left := range s {
		left.staged = nil
		s[name] = left
	}
	return s
}

// NextLinkRetry returns when the snapshot's missing or failed relationships are next due, or zero.
func (s ResumeState) NextLinkRetry(snapshot *metacache.Snapshot, now time.Time) (soonest time.Time) {
	for name, left := range s {
		db := snapshot.Database(name)
		isAhead := db != nil && db.LinksState.Status.IsRetried() && left.linkRetries < maxLinkRetries && left.linksDue.After(now)
		if isAhead && (soonest.IsZero() || left.linksDue.Before(soonest)) {
			soonest = left.linksDue
		}
	}
	return soonest
}

func (l *leftover) mayRetryLinks(now time.Time) bool {
	return l.linkRetries < maxLinkRetries && !now.Before(l.linksDue)
}
