package disk

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"schematree/dialects"
)

// Earlier releases took a target such as "application_name= password=…", and
// stored the password with it. No such target is accepted now.

// holdsSecret reports whether an identity is of such a target, and so can never be opened again.
func (i Identity) holdsSecret() bool {
	return slices.ContainsFunc([]string{i.Host, i.Database, i.Owner, i.Session}, dialects.HoldsSecret)
}

// concealed is an identity to show. Its ID is not that of the original.
func (i Identity) concealed() Identity {
	i.Host, i.Database, i.Owner, i.Session = withoutSecret(i.Host), withoutSecret(i.Database), withoutSecret(i.Owner), withoutSecret(i.Session)
	return i
}

func withoutSecret(text string) string {
	if dialects.HoldsSecret(text) {
		return "…"
	}
	return text
}

// scrubbedLabel drops the settings that hold a secret, or the whole target if its identity does.
func (s Summary) scrubbedLabel() Label {
	label := s.Label
	if s.Identity.holdsSecret() {
		return Label{Name: withoutSecret(label.Name), Profile: label.Profile}
	}
	if address, query, found := strings.Cut(label.Target, "?"); found && s.Identity.File == "" {
		settings := slices.DeleteFunc(strings.Split(query, "&"), func(setting string) bool {
			_, value, _ := strings.Cut(setting, "=")
			value, err := url.QueryUnescape(value)
			return err != nil || dialects.HoldsSecret(value)
		})
		label.Target = address + "?" + strings.Join(settings, "&")
	}
	return label
}

// scrub takes secrets out of the labels in x and in their manifests, once for
// each connection. To keep the writer lock short, it reads the manifests only
// of the leased connection and of those whose label in x holds a secret.
func (s *Store) scrub(x *index, leased ID) {
	for id, entry := range x.Connections {
		if entry.Scrubbed || entry.Manifest == "" {
			continue
		}
		if label := entry.Summary.scrubbedLabel(); label != entry.Summary.Label || id == leased {
			entry.Summary.Label, entry.Scrubbed = label, s.scrubManifests(s.connectionDir(id)) == nil
			x.Connections[id] = entry
		}
	}
}

// scrubManifests keeps each manifest's name, so the history stays whole. A
// reader's pin stays on the replaced file: at worst it later finds a payload
// swept, which is a miss.
func (s *Store) scrubManifests(dir string) error {
	var failure error
	for _, name := range filesIn(dir, manifestSuffix) {
		path := filepath.Join(dir, name)
		m, err := readRecord[manifest](path)
		if err != nil {
			continue
		}
		if label := m.Summary.scrubbedLabel(); label != m.Summary.Label {
			m.Summary.Label = label
			err = writeRecord(s, path, m)
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}
