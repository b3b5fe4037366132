package main

import (
	"strings"
	"time"

	"schematree/tui/terminaltest"
)

// find enters a query as one paste, so that no shorter one has narrowed the
// search, and is timed until a result shows. Then it clears the query.
func (s *screen) find(keys, query, result string) (time.Duration, error) {
	elapsed, err := s.press(keys+"\x1b[200~"+query+"\x1b[201~", result)
	if err == nil {
		_, err = s.pressUntil(terminaltest.Ctrl('u'), "an empty search", func(text string) bool { return !strings.Contains(text, result) })
	}
	return elapsed, err
}

// findOwn looks for the column that only one table has.
func (f *fixture) findOwn(screen *screen, keys string, i int) (time.Duration, error) {
	return screen.find(keys, f.table(i).Word, "."+f.table(i).Own)
}

// searching is explore with the search open and its index built.
func (f *fixture) searching(use func(*screen) (float64, error)) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		if _, err := f.findOwn(screen, "/", 0); err != nil {
			return 0, err
		}
		return use(screen)
	})
}

var firstSearch = &metric{"First search after a launch", seconds, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		elapsed, err := f.findOwn(screen, "/", 0)
		return elapsed.Seconds(), err
	})
}}

var searchRare = &metric{"Key to search results, one column", seconds, func(f *fixture) (float64, error) {
	return f.searching(func(screen *screen) (float64, error) {
		return f.median(f.repeats, func(i int) (time.Duration, error) { return f.findOwn(screen, "", i+1) })
	})
}}

// findCommon looks for a column that nearly every table has.
func findCommon(screen *screen, i int) (time.Duration, error) {
	const column = "created_at"
	return screen.find("", column[:len(column)-1-i%2], "."+column)
}

var searchCommon = &metric{"Key to search results, in every table", seconds, func(f *fixture) (float64, error) {
	return f.searching(func(screen *screen) (float64, error) {
		return f.median(f.repeats, func(i int) (time.Duration, error) { return findCommon(screen, i) })
	})
}}

var searchMemory = &metric{"Peak memory, browsing and searching", size, func(f *fixture) (float64, error) {
	return f.explore(func(screen *screen) (float64, error) {
		err := f.browse(screen)
		if err == nil {
			_, err = f.findOwn(screen, "/", 0)
		}
		for i := 0; i < f.repeats && err == nil; i++ {
			_, err = findCommon(screen, i)
		}
		if err != nil {
			return 0, err
		}
		return peakMemory(screen.Process())
	})
}}
