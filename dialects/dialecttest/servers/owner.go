package servers

import (
	"os"
	"syscall"
)

// nobody runs the servers of a root process: most of them refuse to run as root.
const nobody = 65534

func credential() *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}
}

// OwnDir creates a directory, if need be, and gives it to the user that runs
// servers. That user must be able to pass through the directories above it.
func OwnDir(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return own(dir)
}

// OwnFile writes a file that only the user that runs servers may read.
func OwnFile(path string, content []byte) error {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return err
	}
	return own(path)
}

func own(path string) error {
	if credential() == nil {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
