package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"schematree/explorer/lsp/assist"
)

func acceptsMarkdown(client protocol.ClientCapabilities) bool {
	return client.TextDocument != nil && client.TextDocument.Hover != nil &&
		slices.Contains(client.TextDocument.Hover.ContentFormat, protocol.MarkupKindMarkdown)
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	return answerAt(s, params.TextDocumentPositionParams, nil, s.hover)
}

func (s *server) hover(d *document, schema *assist.Schema, offset int) (*protocol.Hover, error) {
	subject := schema.SubjectAt(&d.finder, d.text.content, offset)
	cards := schema.Cards(subject)
	if len(cards) == 0 {
		return nil, nil
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: render(cards, codeSpan, codeBlock)}
	if s.hoverAsText {
		plain := func(text string) string { return text }
		content = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: render(cards, plain, plain)}
	}
	return &protocol.Hover{Contents: content, Range: new(d.text.between(subject.Name.Start, subject.Name.End()))}, nil
}

// render puts all catalog text in code, where Markdown needs no escapes and knows no links or images.
func render(cards []assist.Card, span, block func(string) string) string {
	var paragraphs []string
	for _, card := range cards {
		paragraphs = append(paragraphs, span(card.Name)+" "+card.Kind)
		if len(card.Lines) > 0 {
			paragraphs = append(paragraphs, block(strings.Join(card.Lines, "\n")))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func codeSpan(text string) string {
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(text string) string {
	fence := fenceFor(text, 3)
	return fence + "text\n" + text + "\n" + fence
}

// fenceFor returns a run of backticks that is longer than any in text.
func fenceFor(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
