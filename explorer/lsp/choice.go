package lsp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/display"
)

// The commands. Each takes a document's URI and a name, where "" is the default.
const (
	useProfile  = "schematree.useProfile"
	useDatabase = "schematree.useDatabase"
)

// maxOffered bounds the databases among the code actions. A header can name any.
const maxOffered = 50

// choice is a document's profile and database. Either may be "", for the default.
type choice struct {
	profile, database string
}

func (c choice) withProfile(profile string) choice {
	if profile == c.profile {
		return c
	}
	return choice{profile: profile}
}

// header is a comment such as `-- schematree: profile=prod database=shop` before the first statement.
type header struct {
	choice
	start, end int
	mistake    error
}

func readHeader(content string) header {
	const mark = "schematree:"
	start := len(content) - len(strings.TrimPrefix(content, "\ufeff"))
	for token := range sqltext.Scan(catalog.Policy{}, content[start:]) {
		if token.Kind != sqltext.Comment {
			break
		}
		if settings, ok := strings.CutPrefix(strings.TrimLeft(token.Text, "- \t"), mark); ok {
			found := header{start: start + token.Start, end: start + token.End()}
			found.choice, found.mistake = readSettings(settings)
			return found
		}
	}
	return header{}
}

func readSettings(settings string) (choice, error) {
	var chosen choice
	setting := regexp.MustCompile(`^\s*(profile|database)\s*=\s*("(?:[^"]|"")*"|[^\s",]+)[\s,]*`)
	for strings.TrimSpace(settings) != "" {
		match := setting.FindStringSubmatch(settings)
		if match == nil {
			return chosen, errors.New("cannot read this line: write `-- schematree: profile=NAME database=NAME`")
		}
		value := match[2]
		if value[0] == '"' {
			value, _, _ = catalog.CutQuoted(value)
		}
		settings = settings[len(match[0]):]
		if match[1] == "profile" {
			chosen.profile = value
		} else {
			chosen.database = value
		}
	}
	return chosen, nil
}

// CodeAction offers the other profiles and databases.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[params.TextDocument.URI]
	actions := []protocol.CommandOrCodeAction{}
	// Requests for certain kinds come from such things as fixing on save.
	if d == nil || len(params.Context.Only) > 0 {
		return actions, nil
	}
	offer := func(title, command, name string) {
		document, _ := protocol.Marshal(d.uri)
		if argument, err := protocol.Marshal(catalog.EscapeBytes(name)); err == nil {
			actions = append(actions, &protocol.Command{Title: display.Line(title), Command: command, Arguments: []protocol.LSPAny{document, argument}})
		}
	}
	if standard := s.sessions[""]; standard != nil && d.session != standard {
		offer("Use the default, "+standard.connection.Source().Name, useProfile, "")
	}
	for _, profile := range s.options.Workspace.ProfileNames() {
		if profile != s.profileOf(d.choice.profile) && profile != s.options.Target {
			offer("Use profile "+profile, useProfile, profile)
		}
	}
	if d.session != nil {
		schema, most := d.session.schema(d.choice.database), len(actions)+maxOffered
		for _, db := range schema.Snapshot.Databases {
			if db.Name != schema.Database && !db.System && db.Denied == "" && len(actions) < most {
				offer("Use database "+db.Name, useDatabase, db.Name)
			}
		}
	}
	return actions, nil
}

// profileOf gives the default its name, if it is a profile.
func (s *server) profileOf(chosen string) string {
	if standard := s.sessions[""]; chosen == "" && standard != nil {
		return standard.connection.Source().Profile
	}
	return chosen
}

// ExecuteCommand changes a document's choice until it is closed or its header changes.
func (s *server) ExecuteCommand(_ context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var document uri.URI
	var name string
	if len(params.Arguments) != 2 || protocol.Unmarshal(params.Arguments[0], &document) != nil || protocol.Unmarshal(params.Arguments[1], &name) != nil {
		return nil, fmt.Errorf("%s takes a document's URI and a name", params.Command)
	}
	name = catalog.UnescapeBytes(name)
	d := s.documents[document]
	switch {
	case d == nil:
		return nil, fmt.Errorf("%s is not open", document)
	case !slices.Contains([]string{useProfile, useDatabase}, params.Command):
		return nil, fmt.Errorf("no command %q", params.Command)
	}
	before, chosen := d.choice, choice{d.choice.profile, name}
	if params.Command == useProfile {
		chosen = choice{s.profileOf(before.profile), before.database}.withProfile(s.profileOf(name))
	}
	s.bind(d, chosen)
	if err := d.mistakenChoice(); err != nil {
		s.bind(d, before)
		return nil, err
	}
	s.refresh(d)
	s.recheck()
	return protocol.LSPAny("null"), nil
}

// mistakenChoice is the error of a document's profile that cannot be opened, or of a database that does not exist.
func (d *document) mistakenChoice() error {
	if d.session == nil || d.choice.database == "" {
		return d.bindErr
	}
	schema := d.session.schema(d.choice.database)
	if schema.Snapshot.Listed && schema.Snapshot.Database(schema.Database) == nil {
		return fmt.Errorf("no database %q in %s", dialects.ConcealName(d.choice.database), d.session.connection.Source().Name)
	}
	return nil
}
