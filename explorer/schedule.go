package explorer

import (
	"time"

	"schematree/dialects"
)

const (
	// NudgeGap is the least time between a check and one that Nudge starts.
	NudgeGap = 10 * time.Second

	// A refresh that fails for a passing reason is retried with a doubling wait.
	firstRetry   = time.Second
	longestRetry = time.Minute
	maxRetries   = 20
)

// check is a background refresh that has been asked for.
type check struct {
	asked bool
	full  bool
	// only, if set, is the one database to rebuild.
	only string
}

// Check looks for changes in the background, at the user's request.
func (c *Connection) Check() {
	c.checks.add(check{asked: true})
}

// Rebuild reads everything again from empty, in the background.
func (c *Connection) Rebuild() {
	c.checks.add(check{asked: true, full: true})
}

// Nudge looks for changes unless that was done in the last ten seconds. It is
// for moments such as a terminal regaining focus or an editor saving a file.
func (c *Connection) Nudge() {
	if last := c.lastCheck.Load(); last != nil && c.now().Sub(*last).Abs() >= NudgeGap {
		c.checks.add(check{})
	}
}

func (c *Connection) scheduleChecks() {
	var due <-chan time.Time
	for failures := 0; ; {
		select {
		case <-c.life.Done():
			return
		case <-c.checks.ready:
		case <-due:
		}
		work := c.work.Load()
		// The rebuild of one database must not take the place of a retry of all.
		if c.State().Err != nil {
			c.checks.add(check{})
		}
		checks := merged(c.checks.take())
		if wait := c.untilSettled(); wait > 0 && !checks[0].asked {
			due = time.After(wait)
			continue
		}
		var err error
		for _, next := range checks {
			_, err = c.Refresh(work, Request{Asked: next.asked, Full: next.full, only: next.only})
		}

		wait := sooner(c.options.Watch, c.unfinished.nextSliceRetry(c.State().Snapshot, c.now()))
		if failures++; err == nil || checks[0].asked {
			failures = 0
		}
		if dialects.ClassOf(err).Transient() && failures <= maxRetries {
			wait = min(firstRetry<<max(failures-1, 0), longestRetry)
			c.publish(func(s *State) { s.RetryAt = c.now().Add(wait) })
		}
		if due = nil; wait > 0 {
			due = time.After(wait)
		}
	}
}

// merged returns the refreshes that do the work of all the checks: at least one.
func merged(checks []check) []check {
	var whole check
	var single []check
	for _, next := range checks {
		if next.only != "" {
			single = append(single, next)
		} else {
			whole.asked, whole.full = whole.asked || next.asked, whole.full || next.full
		}
	}
	if len(single) > 0 && len(single) == len(checks) {
		return single
	}
	return append(single, whole)
}

// untilSettled is how long a check that nobody asked for must leave a file to its writer.
func (c *Connection) untilSettled() time.Duration {
	if settler, ok := c.source.Target.(dialects.Settler); ok && c.State().Snapshot.Complete() {
		return settler.SettlesIn(c.now())
	}
	return 0
}

// sooner returns the shorter of two waits, where one that is not positive means never.
func sooner(a, b time.Duration) time.Duration {
	if a <= 0 || b <= 0 {
		return max(a, b, 0)
	}
	return min(a, b)
}
