package fake

import (
	"context"
	"fmt"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/internal/sqlrows"
)

const scheme = "fake://"

// Traits implements dialects.Dialect.
func (s *Server) Traits() dialects.Traits {
	return dialects.Traits{
		Name: "fake", Title: "Fake", Policy: s.Policy, Batch: s.Batch, Parts: s.Parts, Drops: s.Drops, Flaws: s.Flaws,
		Kinds:        s.Kinds,
		DefaultKinds: []catalog.Kind{catalog.Table, catalog.View},
		System:       dialects.SystemNames{Schemas: []string{"sys"}, TablePrefixes: []string{"sys_"}, Columns: []string{"rowid"}},
		Rows:         sqlrows.Syntax{Policy: s.Policy}.Rules("", sqlrows.Literal),
	}
}

// Parse implements dialects.Dialect. The one target it knows is the server itself.
func (s *Server) Parse(target string) (dialects.Target, error) {
	if target != s.Redacted() {
		return nil, dialects.ErrOtherDialect
	}
	return s, nil
}

// ReaderVersion implements dialects.Dialect.
func (s *Server) ReaderVersion() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.version
}

// DDL implements dialects.Dialect.
func (s *Server) DDL(object catalog.Description) string {
	if object.Details.Definition != "" {
		return object.Details.Definition
	}
	var columns []string
	for _, column := range object.Details.Columns {
		columns = append(columns, "\n    "+s.Policy.Quote(column.Name)+" "+column.Type)
	}
	ref := object.Object.Ref
	return fmt.Sprintf("CREATE %s %s (%s\n);", strings.ToUpper(ref.Kind.Noun()), s.Policy.QualifyRef(ref), strings.Join(columns, ","))
}

// DatabaseSteps implements dialects.Scripter.
func (s *Server) DatabaseSteps([]catalog.Schema) dialects.Steps {
	return dialects.Steps{}
}

// Steps implements dialects.Scripter.
func (s *Server) Steps(object catalog.Description) dialects.Steps {
	return dialects.Steps{Create: s.DDL(object)}
}

// Dialect implements dialects.Target.
func (s *Server) Dialect() dialects.Dialect {
	return s
}

// Address implements dialects.Target.
func (s *Server) Address() dialects.Address {
	return s.Where
}

// Redacted implements dialects.Target.
func (s *Server) Redacted() string {
	return scheme + s.Where.Host + "/" + s.Where.Database
}

// Open implements dialects.Target.
func (s *Server) Open(ctx context.Context, access dialects.Access) (dialects.Reader, error) {
	if err := s.serve(ctx, Call{Method: Open, Password: access.Password}, func() error { return nil }); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions++
	r := &reader{server: s, trace: access.Trace}
	if s.RowBytes > 0 {
		return sizeReader{r}, nil
	}
	return r, nil
}

// serve logs a call, works out its answer, and lets the hook delay or spoil it.
func (s *Server) serve(ctx context.Context, call Call, answer func() error) error {
	s.mu.Lock()
	s.calls = append(s.calls, call)
	hook, err := s.hook, answer()
	s.mu.Unlock()
	if hook != nil && err == nil {
		err = hook(ctx, call)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
