package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"schematree/dialects/catalog"
	"schematree/explorer/lsp/assist"
)

// Definition opens the DDL of an object, or goes to a name that the statement itself defines.
func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	return answerAt(s, params.TextDocumentPositionParams, protocol.LocationSlice{}, s.definitionsAt)
}

func (s *server) definitionsAt(d *document, schema *assist.Schema, offset int) (protocol.LocationSlice, error) {
	locations := protocol.LocationSlice{}
	subject := schema.SubjectAt(&d.finder, d.text.content, offset)
	if cte := subject.CTE; cte != nil {
		locations = append(locations, protocol.Location{URI: d.uri, Range: d.text.between(cte.Name.Start, cte.Name.End())})
	}
	for _, object := range subject.Objects {
		location, err := s.definition(d.session, d.choice.profile, schema, object.Ref, subject.Column)
		if err != nil {
			return nil, err
		}
		if location != nil {
			locations = append(locations, *location)
		}
	}
	return locations, nil
}

// definition returns the place of an object, or of its column, in its DDL. It
// is nil until the object's details are cached.
func (s *server) definition(sess *session, profile string, schema *assist.Schema, ref catalog.Ref, column string) (*protocol.Location, error) {
	object, err := schema.Definition(ref)
	if object == nil || !object.IsDescribed {
		return nil, err
	}
	ddl := sess.connection.Dialect().DDL(object.Description) + "\n"
	file, err := s.ddl.write(choice{profile, ref.Database}, ref.Name, ddl)
	if err != nil {
		return nil, err
	}
	name := schema.FindInDDL(ddl, ref.Name, column)
	return &protocol.Location{URI: file, Range: newText(ddl).between(name.Start, name.End())}, nil
}
