package sqlite

import (
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/mattn/go-sqlite3"
	"github.com/zeebo/xxh3"
)

var (
	//go:embed demo/schema.sql
	demoSchema string
	//go:embed demo/rows.sql
	demoRows string
)

// Demo writes the sample database into dir, unless it is there already, and returns its target.
func Demo(dir string) (target string, err error) {
	path, err := filepath.Abs(filepath.Join(dir, "shop.db"))
	if err == nil {
		err = writeDemo(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the demo database: %w", err)
	}
	return "sqlite:" + path, nil
}

func writeDemo(path string) error {
	// The header's user version says which sample a file holds.
	const versionOffset = 60
	version := uint32(xxh3.HashString(demoSchema+demoRows) >> 33)
	if image, err := os.ReadFile(path); err == nil && len(image) > versionOffset+4 && binary.BigEndian.Uint32(image[versionOffset:]) == version {
		return nil
	}
	image, err := imageOf(fmt.Sprintf("%s%s PRAGMA user_version = %d", demoSchema, demoRows, version))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, image, 0o600); err != nil {
		return err
	}
	// A reader waits for the clock to move on from a file that was only just written.
	return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute))
}

// imageOf returns the bytes of the database that a script makes.
func imageOf(script string) ([]byte, error) {
	opened, err := connector(":memory:").Connect(context.Background())
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	conn := opened.(*sqlite3.SQLiteConn)
	if _, err := conn.ExecContext(context.Background(), script, nil); err != nil {
		return nil, err
	}
	return conn.Serialize(mainName)
}
