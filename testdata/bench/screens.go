package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"time"

	"schematree/dialects/dialecttest/generate"
	"schematree/tui/terminaltest"
)

const (
	screenWidth, screenHeight = 160, 45

	// browsedTables is how many tables count as browsing.
	browsedTables = 100
	idlePeriod    = 3 * time.Second
	// ourLimit is how long schematree may take to show anything.
	ourLimit = 2 * time.Minute
)

// table picks one of the first tables for a sample.
func (f *fixture) table(i int) generate.Table {
	return f.tables[i%len(f.tables)]
}

// screen is an explorer, ours or a peer, that shows table names.
type screen struct {
	*terminaltest.Terminal
	// launched is how long they took to show.
	launched time.Duration
}

func (f *fixture) launch(cmd *exec.Cmd, limit time.Duration) (*screen, error) {
	terminal, err := terminaltest.Start(cmd, terminaltest.Options{Width: screenWidth, Height: screenHeight, Timeout: limit})
	if err != nil {
		return nil, err
	}
	shown, err := terminal.WaitFor(f.tables[0].Name, f.tables[1].Name)
	if err != nil {
		terminal.Close()
		return nil, err
	}
	return &screen{terminal, shown.Sub(terminal.Started)}, nil
}

func (f *fixture) launches(start func() (*screen, error)) (float64, error) {
	return f.median(f.repeats, func(int) (time.Duration, error) {
		screen, err := start()
		if err != nil {
			return 0, err
		}
		screen.Close()
		return screen.launched, nil
	})
}

// press times a key until some text shows.
func (s *screen) press(key, text string) (time.Duration, error) {
	return s.pressUntil(key, text, func(screen string) bool { return strings.Contains(screen, text) })
}

// pressUntil first pauses for an uneven time, or each key would meet the same point of a frame.
func (s *screen) pressUntil(key, what string, holds func(screen string) bool) (time.Duration, error) {
	time.Sleep(20*time.Millisecond + rand.N(33*time.Millisecond))
	if text := s.Text(); holds(text) {
		return 0, fmt.Errorf("%s shows before its key is pressed:\n%s", what, text)
	}
	sent, err := s.Send(key)
	if err != nil {
		return 0, err
	}
	shown, err := s.WaitUntil(what, holds)
	return shown.Sub(sent), err
}

// explore uses our explorer on a complete cache, once its check at launch is over.
func (f *fixture) explore(use func(*screen) (float64, error)) (float64, error) {
	if err := f.warm(); err != nil {
		return 0, err
	}
	screen, err := f.launch(f.schematree(f.cacheDir(), f.target), ourLimit)
	if err != nil {
		return 0, err
	}
	defer screen.Close()
	if err := screen.awaitIdle(); err != nil {
		return 0, err
	}
	if err := f.db.awaitNoSession(); err != nil {
		return 0, err
	}
	return use(screen)
}

// awaitIdle waits for a period in which the program does next to nothing.
func (s *screen) awaitIdle() error {
	const period = 250 * time.Millisecond
	for deadline := time.Now().Add(ourLimit); time.Now().Before(deadline); {
		if load, err := s.load(period); err != nil || load < 3 {
			return err
		}
	}
	return errors.New("the explorer never came to rest")
}

// load is the percentage of a core that the program uses over a period.
func (s *screen) load(period time.Duration) (float64, error) {
	before, err := cpuTime(s.Process())
	time.Sleep(period)
	after, laterErr := cpuTime(s.Process())
	return 100 * (after - before).Seconds() / period.Seconds(), cmp.Or(err, laterErr)
}

var cachedLaunch = &metric{"Launch to table names, cached", seconds, func(f *fixture) (float64, error) {
	if err := f.warm(); err != nil {
		return 0, err
	}
	return f.launches(func() (*screen, error) { return f.launch(f.schematree(f.cacheDir(), f.target), ourLimit) })
}}

var firstLaunch = &metric{"Launch to table names, no cache", seconds, func(f *fixture) (float64, error) {
	return f.launches(func() (*screen, error) {
		empty, err := os.MkdirTemp(f.home, "")
		if err != nil {
			return nil, err
		}
		// The server may still be answering the last launch, which was killed in mid-read.
		if err := f.db.awaitNoSession(); err != nil {
			return nil, err
		}
		return f.launch(f.schematree(empty, f.target), ourLimit)
	})
}}

// moveTo steps from the table before, and is timed until the detail pane shows the columns.
func (f *fixture) moveTo(screen *screen, table int) (time.Duration, error) {
	return screen.press("j", f.tables[table].Own)
}

var keyToColumns = &metric{"Cursor move to a table's columns, cached", seconds, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		return f.median(min(f.repeats, len(f.tables)-1), func(i int) (time.Duration, error) { return f.moveTo(screen, i+1) })
	})
}}

var unfold = &metric{"Unfold a table", seconds, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		return f.median(min(f.repeats, len(f.tables)-1), func(i int) (time.Duration, error) {
			own := f.tables[i+1].Own
			if _, err := f.moveTo(screen, i+1); err != nil {
				return 0, err
			}
			// The detail pane shows the column once already.
			inTree := func(text string) bool { return strings.Count(text, own) > 1 }
			elapsed, err := screen.pressUntil("l", "the unfolded table", inTree)
			if err == nil {
				_, err = screen.pressUntil("h", "the folded table", func(text string) bool { return !inTree(text) })
			}
			return elapsed, err
		})
	})
}}

// browse walks down the tables as fast as they show.
func (f *fixture) browse(screen *screen) error {
	for _, table := range f.tables[1:] {
		if _, err := screen.Send("j"); err != nil {
			return err
		}
		if _, err := screen.WaitFor(table.Own); err != nil {
			return err
		}
	}
	return nil
}

var browsingMemory = &metric{"Peak memory, browsing", size, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		if err := f.browse(screen); err != nil {
			return 0, err
		}
		return peakMemory(screen.Process())
	})
}}

var browsingTrips = &metric{"Round trips while browsing", count, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		before := f.proxy.RoundTrips()
		err := f.browse(screen)
		return float64(f.proxy.RoundTrips() - before), err
	})
}}

// idleness is what the explorer does when it is left alone.
type idleness struct{ trips, load float64 }

func (f *fixture) observeIdle() (idleness, error) {
	if f.idle != nil {
		return *f.idle, nil
	}
	var seen idleness
	var err error
	seen.load, err = f.explore(func(screen *screen) (float64, error) {
		before := f.proxy.RoundTrips()
		defer func() { seen.trips = float64(f.proxy.RoundTrips() - before) }()
		return screen.load(idlePeriod)
	})
	if err == nil {
		f.idle = &seen
	}
	return seen, err
}

var idleTrips = &metric{"Round trips while idle", count, func(f *fixture) (float64, error) {
	seen, err := f.observeIdle()
	return seen.trips, err
}}

var idleCPU = &metric{"Share of a core while idle", percent, func(f *fixture) (float64, error) {
	seen, err := f.observeIdle()
	return seen.load, err
}}
