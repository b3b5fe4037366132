package servers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Program says where to find a server's program, and how to get it.
type Program struct {
	Name string
	// Variable, if set in the environment, names the only directory to look in.
	Variable string
	// Dirs are patterns to try after PATH. Of a pattern's matches the last wins.
	Dirs []string
	// Package is the Debian package that holds the program.
	Package string
}

// MissingError says that a program is not installed.
type MissingError struct {
	Program Program
}

func (e *MissingError) Error() string {
	message := fmt.Sprintf("%s is not installed: run `apt-get install %s`", e.Program.Name, e.Program.Package)
	if e.Program.Variable != "" {
		message += ", or set " + e.Program.Variable + " to its directory"
	}
	return message
}

// Find returns the program's path, or a *MissingError.
func (p Program) Find() (string, error) {
	if dir := os.Getenv(p.Variable); dir != "" {
		path, err := exec.LookPath(filepath.Join(dir, p.Name))
		if err != nil {
			return "", fmt.Errorf("%s: %w", p.Variable, err)
		}
		return filepath.Abs(path)
	}
	if path, err := exec.LookPath(p.Name); err == nil {
		return path, nil
	}
	for _, dir := range p.Dirs {
		if paths, _ := filepath.Glob(filepath.Join(dir, p.Name)); len(paths) > 0 {
			return slices.Max(paths), nil
		}
	}
	return "", &MissingError{p}
}
