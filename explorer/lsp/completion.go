package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

// Completion answers in plain text, never in snippets, where a name could be taken for syntax.
func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	return answerAt(s, params.TextDocumentPositionParams, noCompletions(), s.complete)
}

func noCompletions() *protocol.CompletionList {
	return &protocol.CompletionList{Items: []protocol.CompletionItem{}}
}

func (s *server) complete(d *document, schema *assist.Schema, offset int) (*protocol.CompletionList, error) {
	list := noCompletions()
	typing, ok := d.finder.TypingAt(schema.Policy, d.text.content, offset)
	replaced := d.text.between(typing.Start, typing.End)
	if !ok || replaced.Start.Line != replaced.End.Line {
		return list, nil
	}
	candidates, more := schema.Complete(typing, &d.session.names)
	// While the catalog loads, the next letter may find more.
	list.IsIncomplete = more || !schema.Snapshot.Complete()
	list.Items = make([]protocol.CompletionItem, len(candidates))
	for i, candidate := range candidates {
		list.Items[i] = protocol.CompletionItem{
			Label: candidate.Label, Kind: completionKind(candidate.Kind), Detail: protocol.NewOptional(candidate.Detail),
			SortText: protocol.NewOptional(fmt.Sprintf("%03d", i)), FilterText: protocol.NewOptional(filterText(typing, candidate.Name)),
			InsertTextFormat: protocol.InsertTextFormatPlainText, TextEdit: &protocol.TextEdit{Range: replaced, NewText: candidate.SQL},
		}
		if candidate.Comment != "" {
			list.Items[i].Documentation = &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: codeBlock(candidate.Comment)}
			if s.hoverAsText {
				list.Items[i].Documentation = protocol.String(candidate.Comment)
			}
		}
	}
	return list, nil
}

// filterText spells a name as it was begun, because an editor may match case where SQL does not.
func filterText(typing sqlscope.Typing, name string) string {
	if n := len(typing.Typed); n <= len(name) && strings.EqualFold(name[:n], typing.Typed) {
		name = typing.Typed + name[n:]
	}
	return typing.Quote + name
}

func completionKind(kind assist.Kind) protocol.CompletionItemKind {
	return [...]protocol.CompletionItemKind{
		assist.Column:    protocol.CompletionItemKindField,
		assist.Alias:     protocol.CompletionItemKindVariable,
		assist.Table:     protocol.CompletionItemKindClass,
		assist.View:      protocol.CompletionItemKindInterface,
		assist.Routine:   protocol.CompletionItemKindFunction,
		assist.Namespace: protocol.CompletionItemKindModule,
		assist.Join:      protocol.CompletionItemKindReference,
		assist.Label:     protocol.CompletionItemKindEnumMember,
		assist.Keyword:   protocol.CompletionItemKindKeyword,
		assist.BuiltIn:   protocol.CompletionItemKindFunction,
	}[kind]
}
