package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lsp/assist"
	"schematree/metacache"
)

// checkInput is everything that a document's diagnostics depend on.
type checkInput struct {
	text     *text
	choice   choice
	snapshot *metacache.Snapshot
}

func (d *document) checkInput() (checkInput, *assist.Schema) {
	if d.session == nil {
		return checkInput{text: d.text, choice: d.choice}, nil
	}
	schema := d.session.schema(d.choice.database)
	return checkInput{d.text, d.choice, schema.Snapshot}, schema
}

// recheck has the documents checked whose text, choice or snapshot is new.
func (s *server) recheck() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) publishDiagnostics() {
	for {
		select {
		case <-s.lifetime.Done():
			return
		case <-s.wake:
		}
		s.mu.Lock()
		documents := slices.Collect(maps.Values(s.documents))
		s.mu.Unlock()
		for _, d := range documents {
			s.check(d)
		}
	}
}

// check works out a document's diagnostics without holding mu. If an edit or a new snapshot
// arrives meanwhile, the result is dropped: that event has called recheck, so another check follows.
func (s *server) check(d *document) {
	s.mu.Lock()
	input, schema := d.checkInput()
	isDone, sess, problems := input == d.checked, d.session, d.headerProblems()
	s.mu.Unlock()
	if isDone {
		return
	}
	if schema != nil {
		sess.names.Prepare(schema)
	}
	// A header that cannot be read may have meant another database.
	if _, isDDL := s.ddl.origin(d.uri); schema != nil && !isDDL && len(problems) == 0 {
		var err error
		if problems, err = schema.Check(s.lifetime, input.text.content); err != nil {
			return
		}
		// The file is checked again once they are read.
		for _, ref := range sess.loadsOnDemand(schema) {
			sess.connection.Prioritize(catalog.ObjectScope(ref))
		}
	}
	diagnostics, positions := make([]protocol.Diagnostic, len(problems)), positionCounter{text: input.text}
	for i, problem := range problems {
		diagnostics[i] = protocol.Diagnostic{
			Range: positions.between(problem.Start, problem.End), Severity: protocol.DiagnosticSeverityWarning,
			Source: protocol.NewOptional("schematree"), Message: protocol.String(problem.Message),
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if latest, _ := d.checkInput(); latest == input && s.documents[d.uri] == d {
		d.checked = input
		// An editor that cannot be reached ends the read loop.
		_ = s.client.PublishDiagnostics(s.lifetime, &protocol.PublishDiagnosticsParams{URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: diagnostics})
	}
}

func (d *document) headerProblems() []assist.Problem {
	err := d.header.mistake
	if err == nil {
		err = d.mistakenChoice()
	}
	if err != nil {
		return []assist.Problem{{Start: d.header.start, End: d.header.end, Message: display.Inline(err.Error())}}
	}
	return nil
}
