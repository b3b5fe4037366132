package explorer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
	"schematree/metacache/disk"
)

// LookUpPatience is how long a look-up waits for the database before it answers from the cache.
const LookUpPatience = 3 * time.Second

const previewTimeout = 15 * time.Second

// Answer runs the change check, unless offline, and then calls use with the
// snapshot. If use meets damage, Answer repairs the cache and calls it again, so
// use must keep its output until it has succeeded.
//
// With Patience set, a database that is out of reach is no failure as long as
// something is cached: Report.Unreached then says why the answer is unchecked.
func (c *Connection) Answer(ctx context.Context, request Request, use func(*metacache.Snapshot) error) (Report, error) {
	for repairs := 0; ; repairs++ {
		report, err := c.snapshotFor(ctx, request)
		if err != nil {
			return report, err
		}
		if err = use(report.Snapshot); !errors.Is(err, metacache.ErrDamaged) {
			return report, err
		}
		c.follow()
		canRepair := !c.options.Offline && report.Unreached == nil
		if repairs == maxRepairs || !canRepair && c.State().Snapshot == report.Snapshot {
			return report, fmt.Errorf("%w; run `schematree refresh` once the database is in reach", err)
		}
		// An asked refresh verifies every page, so one round finds all the damage.
		request.Asked = true
	}
}

func (c *Connection) snapshotFor(ctx context.Context, request Request) (Report, error) {
	state := c.State()
	if c.options.Offline {
		return Report{Snapshot: state.Snapshot}, state.Err
	}
	if !state.best().Listed {
		request.Patience = 0
	}
	report, err := c.Refresh(ctx, request)
	if class := dialects.ClassOf(err); request.Patience > 0 && (class.Transient() || class == dialects.Missing || class == dialects.Invalid) {
		report.Unreached, err = err, nil
	}
	return report, err
}

// Preview reads the first rows of a table or view, on a connection of its own.
// They are not kept anywhere.
func (c *Connection) Preview(ctx context.Context, ref catalog.Ref, columns []catalog.Column) ([][]dialects.Cell, error) {
	if c.options.Offline {
		return nil, errors.New("rows are never cached, and the connection is offline")
	}
	own := newLine(c.login)
	defer own.hold()()
	return ask(ctx, own, func(ctx context.Context, reader dialects.Reader) ([][]dialects.Cell, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, previewTimeout, &dialects.Error{
			Class: dialects.TimedOut, Cause: fmt.Sprintf("the preview took longer than %s", previewTimeout),
		})
		defer cancel()
		rows, err := reader.Preview(ctx, ref, columns)
		return rows, orCause(ctx, err)
	})
}

// History reads the list of the schema's stored versions, oldest first.
func (c *Connection) History() []disk.Version {
	if c.keeper.slot == nil {
		return nil
	}
	return c.keeper.slot.History()
}

// Version loads one of the versions that History returned.
func (c *Connection) Version(version disk.Version) (*metacache.Snapshot, error) {
	return c.keeper.slot.LoadVersion(version, c.State().Snapshot)
}

// SavedView reads what SaveView stored in an earlier run, or nil.
func (c *Connection) SavedView() []byte {
	if c.keeper.slot == nil {
		return nil
	}
	return c.keeper.slot.View()
}

// SaveView stores a front end's place in the tree beside the cache, if it can.
func (c *Connection) SaveView(state []byte) {
	if c.keeper.slot != nil {
		_ = c.keeper.slot.SaveView(state) // The worst is a start at the top of the tree.
	}
}
