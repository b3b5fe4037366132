package cli

import (
	"strings"
	"testing"
	"time"

	"schematree/config"
	"schematree/metacache/disk"
)

func TestADurationMayBeginWithDays(t *testing.T) {
	const refused = 0
	for text, want := range map[string]time.Duration{
		"30d": 720 * time.Hour, "1d12h": 36 * time.Hour, "90m": 90 * time.Minute, "1.5h": 90 * time.Minute,
		"": refused, "30": refused, "0d": refused, "-1d": refused, "1d-1h": refused, "d": refused, "1.5d": refused, "999999d": refused,
	} {
		var got duration
		if err := got.Set(text); time.Duration(got) != want || (err != nil) != (want == refused) {
			t.Errorf("%q gave %v, %v", text, time.Duration(got), err)
		}
	}
}

func TestOnlyAnAtThatEndsATargetBeginsAVersion(t *testing.T) {
	a := &app{config: &config.Config{Profiles: []config.Profile{{Name: "shard@7"}}}, store: disk.NewStore(t.TempDir(), time.Now)}
	for text, isVersion := range map[string]bool{
		"prod@2": true, "shard@7@2": true, "postgres://me:pw@host/db@2": true, "password=pw host=h@2": true, "host=h password='a b'@2": true,
		"shard@7": false, "@2": false, "postgres://me@10.0.0.2": false, "postgres://me:pw@2/db": false,
		"host=h password=pw@2": false, "postgres://host/db?password=pw@2": false,
	} {
		want := text
		if isVersion {
			want = strings.TrimSuffix(text, "@2")
		}
		if target, version := a.cutVersion(text); target != want || (version != nil && *version == 2) != isVersion {
			t.Errorf("%q gave %q and %v", text, target, version)
		}
	}
}
