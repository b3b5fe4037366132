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
func (s *site) table(i int) generate.Table {
	return s.tables[i%len(s.tables)]
}

// screen is an explorer, ours or a peer, that shows table names.
type screen struct {
	*terminaltest.Terminal
	// launched is how long they took to show.
	launched time.Duration
}

func (s *site) launch(cmd *exec.Cmd, limit time.Duration) (*screen, error) {
	terminal, err := terminaltest.Start(cmd, terminaltest.Options{Width: screenWidth, Height: screenHeight, Timeout: limit})
	if err != nil {
		return nil, err
	}
	shown, err := terminal.WaitFor(s.tables[0].Name, s.tables[1].Name)
	if err != nil {
		terminal.Close()
		return nil, err
	}
	return &screen{terminal, shown.Sub(terminal.Started)}, nil
}

func (s *site) launches(start func() (*screen, error)) (float64, error) {
	return s.median(s.repeats, func(int) (time.Duration, error) {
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
func (s *site) explore(use func(*screen) (float64, error)) (float64, error) {
	if err := s.warm(); err != nil {
		return 0, err
	}
	screen, err := s.launch(s.schematree(s.cacheDir(), s.target), ourLimit)
	if err != nil {
		return 0, err
	}
	defer screen.Close()
	if err := cmp.Or(screen.settle(), s.db.awaitNoSession()); err != nil {
		return 0, err
	}
	return use(screen)
}

// settle waits for a period in which the program does next to nothing.
func (s *screen) settle() error {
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

var cachedLaunch = &metric{"Launch to table names, cached", seconds, func(s *site) (float64, error) {
	if err := s.warm(); err != nil {
		return 0, err
	}
	return s.launches(func() (*screen, error) { return s.launch(s.schematree(s.cacheDir(), s.target), ourLimit) })
}}

var firstLaunch = &metric{"Launch to table names, no cache", seconds, func(s *site) (float64, error) {
	return s.launches(func() (*screen, error) {
		empty, err := os.MkdirTemp(s.home, "")
		if err != nil {
			return nil, err
		}
		// The server may still be answering the last launch, which was killed in mid-read.
		if err := s.db.awaitNoSession(); err != nil {
			return nil, err
		}
		return s.launch(s.schematree(empty, s.target), ourLimit)
	})
}}

// moveTo steps from the table before, and is timed until the detail pane shows the columns.
func (s *site) moveTo(screen *screen, table int) (time.Duration, error) {
	return screen.press("j", s.tables[table].Own)
}

var keyToColumns = &metric{"Cursor move to a table's columns, cached", seconds, func(s *site) (float64, error) {
	return s.explore(func(screen *screen) (float64, error) {
		return s.median(min(s.repeats, len(s.tables)-1), func(i int) (time.Duration, error) { return s.moveTo(screen, i+1) })
	})
}}

var unfold = &metric{"Unfold a table", seconds, func(s *site) (float64, error) {
	return s.explore(func(screen *screen) (float64, error) {
		return s.median(min(s.repeats, len(s.tables)-1), func(i int) (time.Duration, error) {
			own := s.tables[i+1].Own
			if _, err := s.moveTo(screen, i+1); err != nil {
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
func (s *site) browse(screen *screen) error {
	for _, table := range s.tables[1:] {
		if _, err := screen.Send("j"); err != nil {
			return err
		}
		if _, err := screen.WaitFor(table.Own); err != nil {
			return err
		}
	}
	return nil
}

var browsingMemory = &metric{"Peak memory, browsing", size, func(s *site) (float64, error) {
	return s.explore(func(screen *screen) (float64, error) {
		if err := s.browse(screen); err != nil {
			return 0, err
		}
		return peakMemory(screen.Process())
	})
}}

var browsingTrips = &metric{"Round trips while browsing", count, func(s *site) (float64, error) {
	return s.explore(func(screen *screen) (float64, error) {
		before := s.proxy.RoundTrips()
		err := s.browse(screen)
		return float64(s.proxy.RoundTrips() - before), err
	})
}}

// idleness is what the explorer does when it is left alone.
type idleness struct{ trips, load float64 }

func (s *site) observeIdle() (idleness, error) {
	if s.idle != nil {
		return *s.idle, nil
	}
	var seen idleness
	var err error
	seen.load, err = s.explore(func(screen *screen) (float64, error) {
		before := s.proxy.RoundTrips()
		defer func() { seen.trips = float64(s.proxy.RoundTrips() - before) }()
		return screen.load(idlePeriod)
	})
	if err == nil {
		s.idle = &seen
	}
	return seen, err
}

var idleTrips = &metric{"Round trips while idle", count, func(s *site) (float64, error) {
	seen, err := s.observeIdle()
	return seen.trips, err
}}

var idleCPU = &metric{"Share of a core while idle", percent, func(s *site) (float64, error) {
	seen, err := s.observeIdle()
	return seen.load, err
}}
