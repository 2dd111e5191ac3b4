package web

import (
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"carryover/src/internal/search/words"
)

// longestMarkdown bounds the parser, which takes some hundreds of bytes for each mark. A longer text is shown as it is.
const longestMarkdown = 200_000

// element is a piece of rendered Markdown: a tag with children, or else text. The page builds it without ever parsing HTML.
type element struct {
	Tag      string    `json:"tag,omitempty"`
	Text     string    `json:"text,omitempty"`
	Href     string    `json:"href,omitempty"`
	Start    int       `json:"start,omitempty"`
	Children []element `json:"children,omitempty"`
}

// markdown renders one text, and marks the words that have one of the terms.
type markdown struct {
	source []byte
	terms  []string
}

func renderMarkdown(text string, terms []string) []element {
	m := markdown{source: []byte(text), terms: terms}
	if len(text) > longestMarkdown {
		return m.verbatim("pre", text)
	}
	return m.children(parser.New().Parse(m.source))
}

func (m markdown) children(parent ast.Node) (all []element) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		all = append(all, m.render(node)...)
	}
	return all
}

// render shows HTML as the text that it is, and an image as a link to it.
func (m markdown) render(node ast.Node) []element {
	switch node := node.(type) {
	case *ast.Text:
		if node.SoftLineBreak() || node.HardLineBreak() {
			return m.marked(node.Value.Value(m.source) + "\n")
		}
		return m.marked(node.Value.Value(m.source))
	case *ast.CodeSpan:
		return m.verbatim("code", node.Value.Value(m.source))
	case *ast.CodeBlock:
		return m.verbatim("pre", node.Value.Str(m.source))
	case *ast.HTMLBlock:
		return m.verbatim("pre", node.Value.Str(m.source))
	case *ast.RawHTML:
		return m.marked(node.Value.Value(m.source))
	case *ast.Link:
		return link(node.Destination.Value(m.source), m.children(node))
	case *ast.Image:
		return link(node.Destination.Value(m.source), m.children(node))
	case *ast.AutoLink:
		return link(node.Destination.Value(m.source), m.marked(node.Label.Value(m.source)))
	case *ast.Paragraph:
		return m.paragraph(node)
	case *ast.List:
		if node.IsOrdered() {
			return []element{{Tag: "ol", Start: node.Start, Children: m.children(node)}}
		}
	}
	return []element{{Tag: tagOf(node), Children: m.children(node)}}
}

func tagOf(node ast.Node) string {
	switch node.(type) {
	case *ast.Heading:
		return "h4"
	case *ast.ThematicBreak:
		return "hr"
	case *ast.Blockquote:
		return "blockquote"
	case *ast.List:
		return "ul"
	case *ast.ListItem:
		return "li"
	case *ast.Emphasis:
		return "em"
	case *ast.Strong:
		return "strong"
	}
	return "span"
}

// link leads only to the web. Any other is left as its label.
func link(destination string, label []element) []element {
	address, err := url.Parse(destination)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return label
	}
	return []element{{Tag: "a", Href: address.String(), Children: label}}
}

// paragraph also reads tables, since goldmark's extension for them would make every hook start more slowly.
func (m markdown) paragraph(node *ast.Paragraph) []element {
	var rows []string
	for _, line := range node.Source() {
		rows = append(rows, strings.TrimSpace(line.Str(m.source)))
	}
	isTable := len(rows) > 1 && strings.HasPrefix(rows[1], "|") && strings.Trim(rows[1], "|-: ") == ""
	if !isTable {
		return []element{{Tag: "p", Children: m.children(node)}}
	}
	table := element{Tag: "table", Children: []element{m.row(rows[0], "th")}}
	for _, row := range rows[2:] {
		table.Children = append(table.Children, m.row(row, "td"))
	}
	return []element{table}
}

func (m markdown) row(line, tag string) element {
	row := element{Tag: "tr"}
	line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|")
	for cell := range strings.SplitSeq(strings.ReplaceAll(line, `\|`, "¦"), "|") {
		cell = strings.TrimSpace(strings.ReplaceAll(cell, "¦", "|"))
		content := renderMarkdown(cell, m.terms)
		if len(content) != 1 || content[0].Tag != "p" { // in a cell, # or - opens no block
			content = m.verbatim("p", cell)
		}
		row.Children = append(row.Children, element{Tag: tag, Children: content})
	}
	return row
}

func (m markdown) verbatim(tag, text string) []element {
	return []element{{Tag: tag, Children: m.marked(text)}}
}

// marked cuts a text around the words that search would match.
func (m markdown) marked(text string) (parts []element) {
	sought := func(term string) bool { return slices.Contains(m.terms, term) }
	plain, at := 0, 0
	for word := range strings.FieldsSeq(text) {
		start := at + strings.Index(text[at:], word)
		at = start + len(word)
		if len(m.terms) > 0 && slices.ContainsFunc(words.Query(word), sought) {
			parts = append(parts, element{Text: text[plain:start]}, element{Tag: "mark", Children: []element{{Text: word}}})
			plain = at
		}
	}
	return append(parts, element{Text: text[plain:]})
}
