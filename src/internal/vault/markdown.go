package vault

import (
	"bytes"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

// markdown is CommonMark with Obsidian's additions. Link definitions are left
// out: Obsidian does not count them as links, and they would swallow footnotes.
var markdown = sync.OnceValue(func() parser.Parser {
	block, inline := util.Prioritized[parser.BlockParser], util.Prioritized[parser.InlineParser]
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			block(parser.NewSetextHeadingParser(), 100),
			block(parser.NewThematicBreakParser(), 200),
			block(parser.NewListParser(), 300),
			block(parser.NewListItemParser(), 400),
			block(parser.NewCodeBlockParser(), 500),
			block(parser.NewATXHeadingParser(), 600),
			block(parser.NewFencedCodeBlockParser(), 700),
			block(hiddenBlock(commentFence), 710),
			block(hiddenBlock("$$"), 720),
			block(parser.NewBlockquoteParser(), 800),
			block(parser.NewHTMLBlockParser(), 900),
			block(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			inline(parser.NewCodeSpanParser(), 100),
			inline(wikilinkParser{}, 150),
			inline(parser.NewLinkParser(), 200),
			inline(parser.NewAutoLinkParser(), 300),
			inline(parser.NewRawHTMLParser(), 400),
			inline(parser.NewEmphasisParser(), 500),
			inline(tagParser{}, 600),
			inline(mathParser{}, 700),
		),
	)
})

// readBody finds the tags, links and opening, and takes the comments out of the body.
func (n *Note) readBody() {
	source := []byte(n.parsable())
	document := markdown().Parse(source)
	// Obsidian counts the tags and links of a comment within a line, so they are read first.
	walk(document, func(node ast.Node) { n.addReference(node, source) })
	if strings.Contains(n.Body, commentFence) {
		n.Body = secret.Redact(withoutComments(n.Body, source)) // a comment may have parted a secret from its name
		source = []byte(n.parsable())
		document = markdown().Parse(source)
	}
	walk(document, func(node ast.Node) {
		_, isParagraph := node.(*ast.Paragraph)
		if isParagraph && n.Opening == "" {
			var b strings.Builder
			plainText(&b, node, source)
			n.Opening = memory.Clip(memory.OneLine(b.String()), maxSummary*2/3)
		}
	})
}

// walk visits a node and all below it, in the order of the text.
func walk(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

func (n *Note) addReference(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *span:
		n.addTag(node.tag)
		n.addLink(node.link.Target, node.link.Relation)
	case *ast.Link:
		n.addLink(localTarget(node.Destination.Value(source)), LinksTo)
	case *ast.Image:
		n.addLink(localTarget(node.Destination.Value(source)), Embeds)
	}
}

// parsable is as much of the body as may be parsed. Each mark can take some
// hundreds of bytes in the parser, so a file of nothing else would take gigabytes.
func (n *Note) parsable() string {
	if len(n.Body) <= maxMarks {
		return n.Body
	}
	marks := 0
	for i := range len(n.Body) {
		if strings.IndexByte("\n[>*_#`", n.Body[i]) < 0 {
			continue
		}
		marks++
		if marks > maxMarks {
			n.report("it has so much markup that tags and links are read only from its first %d KB; split it", i>>10)
			return n.Body[:i]
		}
	}
	return n.Body
}

func plainText(b *strings.Builder, parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil && b.Len() < 4*maxSummary; node = node.NextSibling() {
		switch node := node.(type) {
		case *span:
			b.WriteString(node.shown)
		case *ast.Text:
			b.WriteString(node.Value.Value(source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				b.WriteByte(' ')
			}
		case *ast.CodeSpan:
			b.WriteString(node.Value.Value(source))
		case *ast.Image:
		default:
			plainText(b, node, source)
		}
	}
}

// localTarget decodes a Markdown link's destination. For a URL it is empty.
func localTarget(destination string) string {
	file, _, _ := strings.Cut(destination, "#")
	if strings.Contains(file, ":") || strings.HasPrefix(file, "//") {
		return ""
	}
	decoded, err := url.PathUnescape(destination)
	if err != nil {
		return destination // as in 100%.md
	}
	return decoded
}

const commentFence = "%%"

// fenceFinder is CommonMark that also marks each %% outside code.
var fenceFinder = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithInlineParsers(util.Prioritized[parser.InlineParser](fenceParser{}, 600)))
})

type fenceParser struct{}

func (fenceParser) Trigger() []byte { return []byte{'%'} }

func (fenceParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if !bytes.HasPrefix(ahead(block), []byte(commentFence)) {
		return nil
	}
	_, at := block.Position()
	return (&span{offset: at.Start}).consume(block, len(commentFence))
}

// withoutComments removes Obsidian's %% comments %% from a body, of which source is the part that may be parsed.
// One that is never closed runs to the end if it opens a line, and is otherwise text.
func withoutComments(body string, source []byte) string {
	var out strings.Builder
	kept := 0
	for _, start := range fences(source) {
		if start < kept {
			continue
		}
		_, after, closed := strings.Cut(body[start+len(commentFence):], commentFence)
		before := strings.TrimRight(body[:start], " \t")
		if closed || before == "" || strings.HasSuffix(before, "\n") {
			out.WriteString(body[kept:start])
			kept = len(body) - len(after)
		}
	}
	return out.String() + body[kept:]
}

func fences(source []byte) (offsets []int) {
	walk(fenceFinder().Parse(source), func(node ast.Node) {
		fence, ok := node.(*span)
		if ok {
			offsets = append(offsets, fence.offset)
		}
	})
	return offsets
}
