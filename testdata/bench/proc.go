package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// peakMemory is the most bytes that a running process has had resident. The
// figure in its exit status would count this process's too, from before exec.
func peakMemory(process *os.Process) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	if err != nil {
		return 0, err
	}
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(line, &kibibytes)
	return kibibytes * 1024, err
}

// watchMemory follows a process's peak until the function that it returns is called.
func watchMemory(process *os.Process) (stop func() float64) {
	result := make(chan float64)
	go func() {
		var peak float64
		for tick := time.Tick(5 * time.Millisecond); ; {
			if now, err := peakMemory(process); err == nil {
				peak = max(peak, now)
			}
			select {
			case <-tick:
			case result <- peak:
				return
			}
		}
	}()
	return func() float64 { return <-result }
}

// cpuTime is how long a process's threads have run.
func cpuTime(process *os.Process) (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", process.Pid))
	for _, thread := range threads {
		var ran time.Duration
		// A thread may end at any moment.
		if stat, err := os.ReadFile(thread); err == nil {
			_, _ = fmt.Sscan(string(stat), &ran)
		}
		total += ran
	}
	if total == 0 {
		return 0, fmt.Errorf("/proc has no CPU time for the process %d", process.Pid)
	}
	return total, nil
}
