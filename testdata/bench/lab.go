package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"schematree/dialects/dialecttest/generate"
	"schematree/dialects/dialecttest/servers"
)

const roundTrip = 20 * time.Millisecond

// metric is something that can be measured on a fixture.
type metric struct {
	name    string
	unit    unit
	measure func(*fixture) (float64, error)
}

// probe is a metric on one dataset, reached one way.
type probe struct {
	metric *metric
	data   dataset
	remote bool
}

type outcome struct {
	value float64
	err   error
}

// lab takes each measurement once, and starts what it needs.
type lab struct {
	options
	outcomes  map[probe]outcome
	databases map[dataset]*database
	// fixtures are keyed by probes without a metric.
	fixtures map[probe]*fixture
	cleanups []func()
}

func newLab(o options) *lab {
	return &lab{options: o, outcomes: map[probe]outcome{}, databases: map[dataset]*database{}, fixtures: map[probe]*fixture{}}
}

func (l *lab) measure(p probe) (float64, error) {
	o, known := l.outcomes[p]
	if !known {
		var f *fixture
		f, o.err = l.fixture(probe{data: p.data, remote: p.remote})
		if o.err == nil {
			o.value, o.err = p.metric.measure(f)
		}
		if _, isExpected := errors.AsType[noFigure](o.err); o.err != nil && !isExpected {
			log.Printf("%s, %s: %v", p.data, p.metric.name, o.err)
		}
		l.outcomes[p] = o
	}
	return o.value, o.err
}

func (l *lab) database(d dataset) (db *database, err error) {
	db = l.databases[d]
	if db != nil {
		return db, nil
	}
	// A row may compare with a shape that was not asked for.
	if !slices.Contains(l.datasets, d) {
		err = d.ensure(l.dir, l.seed)
	}
	if err == nil {
		db, err = d.start(l.dir, l.seed)
	}
	if err == nil {
		l.databases[d], l.cleanups = db, append(l.cleanups, db.stop)
	}
	return db, err
}

func (l *lab) fixture(key probe) (*fixture, error) {
	if f := l.fixtures[key]; f != nil {
		return f, nil
	}
	db, err := l.database(key.data)
	if err != nil {
		return nil, err
	}
	f := &fixture{options: l.options, db: db, target: db.target(db.port), tables: db.catalog.SortedTables(0, max(l.repeats+1, browsedTables))}
	if key.data.shape == manyRows {
		f.tables = []generate.Table{{Name: "entries"}, {Name: "events"}}
	} else if !slices.Contains([]dataset{small, large, huge}, key.data) {
		f.repeats = (f.repeats + 2) / 3
	}
	// Under a fixed name, what an interrupted run has left goes with the next.
	f.home = filepath.Join(l.dir, fmt.Sprintf("home-%s-%t", key.data, key.remote))
	if err := os.RemoveAll(f.home); err != nil {
		return nil, err
	}
	if err := os.Mkdir(f.home, 0o700); err != nil {
		return nil, err
	}
	l.cleanups = append(l.cleanups, func() { _ = os.RemoveAll(f.home) })
	if key.remote {
		if f.proxy, err = servers.StartProxy(db.port); err != nil {
			return nil, err
		}
		f.proxy.SetDelay(roundTrip)
		f.target, l.cleanups = db.target(f.proxy.Port), append(l.cleanups, f.proxy.Close)
	}
	l.fixtures[key] = f
	return f, nil
}

// closeFixtures stops the servers, so that the next dataset has the machine to itself.
func (l *lab) closeFixtures() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
	l.cleanups = nil
	clear(l.databases)
	clear(l.fixtures)
}

// fixture is a database behind one address, with a cache of it.
type fixture struct {
	options
	db     *database
	target string
	// proxy is set if the fixture is remote.
	proxy *servers.Proxy
	// tables are the first that a screen lists.
	tables []generate.Table
	// home stands in for the user's, and holds the cache.
	home string

	// readPeak is the most memory that a full read has taken, and zero until there has been one.
	readPeak float64
	// idle is set once it has been observed.
	idle *idleness
}

func (f *fixture) cacheDir() string {
	return filepath.Join(f.home, "cache")
}

// environment keeps the user's own settings out of a program's run.
func (f *fixture) environment(cacheDir string) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "LANG=C.UTF-8", "SCHEMATREE_CACHE_DIR=" + cacheDir}
}

// median takes up to most samples, fewer if they outlast the budget, and returns their median in seconds.
func (f *fixture) median(most int, sample func(i int) (time.Duration, error)) (float64, error) {
	const fewest = 3
	var samples []time.Duration
	hasTime := func(spent time.Duration) bool {
		return spent < f.budget || len(samples) < fewest && spent < fewest*f.budget
	}
	for start := time.Now(); len(samples) == 0 || len(samples) < most && hasTime(time.Since(start)); {
		elapsed, err := sample(len(samples))
		if err != nil {
			return 0, err
		}
		samples = append(samples, elapsed)
	}
	slices.Sort(samples)
	return (samples[len(samples)/2] + samples[(len(samples)-1)/2]).Seconds() / 2, nil
}
