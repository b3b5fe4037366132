package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var fullRead = &metric{"Full read, stored", seconds, func(s *site) (float64, error) {
	return s.median(s.repeats, func(int) (time.Duration, error) { return s.readFully() })
}}

var readMemory = &metric{"Peak memory of a full read", size, func(s *site) (float64, error) {
	err := s.warm()
	return s.readPeak, err
}}

var cacheSize = &metric{"Cache on disk", size, func(s *site) (total float64, err error) {
	if err := s.warm(); err != nil {
		return 0, err
	}
	err = filepath.Walk(s.cacheDir(), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += float64(info.Size())
		}
		return err
	})
	return total, err
}}

var idleCheck = &metric{"Check, nothing changed", seconds, func(s *site) (float64, error) {
	return s.refreshesAfter(nil, false)
}}

// busyCheck follows a transaction that changed no schema, which only a scan of the catalogs can tell.
var busyCheck = &metric{"Check, nothing changed, busy server", seconds, func(s *site) (float64, error) {
	return s.refreshesAfter(func() string { return "SELECT pg_current_xact_id()" }, false)
}}

var oneTableRefresh = &metric{"Refresh, one table changed", seconds, func(s *site) (float64, error) {
	table := s.tables[0]
	return s.refreshesAfter(func() string {
		return fmt.Sprintf("ALTER TABLE %s ALTER %s SET DEFAULT '%s'", table.Name, table.Own, rand.Text())
	}, true)
}}

// refreshesAfter times refreshes that each follow a statement, and holds that they notice just what they should.
func (s *site) refreshesAfter(statement func() string, changes bool) (float64, error) {
	if err := s.warm(); err != nil {
		return 0, err
	}
	return s.median(s.repeats, func(int) (time.Duration, error) {
		if statement != nil {
			if err := s.db.exec(databaseName, statement()); err != nil {
				return 0, err
			}
		}
		done, err := s.refresh()
		if err == nil && strings.Contains(done.output, s.tables[0].Name) != changes {
			err = fmt.Errorf("an unexpected report: %s", done.output)
		}
		return done.elapsed, err
	})
}

// warm leaves the site's cache complete and up to date.
func (s *site) warm() (err error) {
	if s.readPeak == 0 {
		_, err = s.readFully()
	} else {
		_, err = s.refresh()
	}
	return err
}

func (s *site) readFully() (time.Duration, error) {
	done, err := s.refresh("--full")
	if err == nil {
		s.readPeak = max(s.readPeak, done.peak)
	}
	return done.elapsed, err
}

func (s *site) refresh(flags ...string) (finished, error) {
	return finish(s.schematree(s.cacheDir(), append([]string{"refresh", s.target}, flags...)...), true)
}

func (s *site) schematree(cacheDir string, args ...string) *exec.Cmd {
	cmd := exec.Command(s.binary, args...)
	cmd.Env = s.environment(cacheDir)
	return cmd
}

// finished is a command that has run.
type finished struct {
	elapsed time.Duration
	peak    float64
	output  string
}

func finish(cmd *exec.Cmd, keepOutput bool) (done finished, err error) {
	var output, complaints strings.Builder
	if cmd.Stderr = &complaints; keepOutput {
		cmd.Stdout = &output
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return done, err
	}
	peak := watchMemory(cmd.Process)
	if err = cmd.Wait(); err != nil {
		err = errors.Join(err, errors.New(complaints.String()))
	}
	return finished{elapsed: time.Since(start), peak: peak(), output: output.String()}, err
}
