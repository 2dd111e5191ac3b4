package vault

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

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
