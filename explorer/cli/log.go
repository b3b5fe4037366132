package cli

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"schematree/dialects"
	"schematree/explorer/display"
)

// openLog returns a tracer that appends one line for each statement to a private file.
func openLog(path string) (dialects.Tracer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write the log %s: %w", display.Typed(path), errors.Unwrap(err))
	}
	if holdsBinary(path) {
		_ = file.Close()
		return nil, fmt.Errorf("%s is not a text file, and may be a database; give --log a file of its own", display.Typed(path))
	}
	// The logger writes each line at once, so the file needs no flush and is closed by the exit.
	logger := log.New(file, "", 0)
	return func(s dialects.Statement) {
		fields := []string{
			time.Now().Add(-s.Elapsed).Format("2006-01-02T15:04:05.000Z07:00"),
			fmt.Sprintf("%.1fms", s.Elapsed.Seconds()*1000),
			display.Line(s.Database),
			display.Inline(s.SQL),
		}
		if s.Err != nil {
			fields = append(fields, display.Inline(s.Err.Error()))
		}
		logger.Print(strings.Join(fields, "\t"))
	}, nil
}

// holdsBinary guards against `--log shop.db`, which is one forgotten word away from a right command.
func holdsBinary(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 512)
	n, _ := file.Read(head)
	return strings.Contains(string(head[:n]), "\x00")
}
