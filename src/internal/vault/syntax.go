package vault

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

var spanKind = ast.NewNodeKind("Span")

// span is a piece of Obsidian's own inline syntax: a wikilink, tag, formula or comment's fence.
type span struct {
	ast.BaseInline
	link   Link
	tag    string
	shown  string
	offset int // in the source, of a comment's fence
}

func (s *span) Kind() ast.NodeKind { return spanKind }

func (s *span) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(s, nil) }

func (s *span) consume(block text.Reader, size int) ast.Node {
	s.Init(s)
	block.Advance(size)
	return s
}

// ahead is as much of the line as one span may cover. The bound keeps a long
// line of openers that never close from taking quadratic time.
func ahead(block text.Reader) []byte {
	line, _ := block.PeekLine()
	return line[:min(len(line), maxName)]
}

type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte { return []byte{'[', '!'} }

func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, embed := bytes.CutPrefix(ahead(block), []byte("!"))
	target, shown, size := wikilink(line)
	switch {
	case size == 0:
		return nil
	case embed:
		return (&span{link: Link{target, Embeds}}).consume(block, size+1)
	}
	return (&span{link: Link{target, LinksTo}, shown: shown}).consume(block, size)
}

// wikilink reads the [[link]] that starts line. Its size is 0 if there is none.
func wikilink(line []byte) (target, shown string, size int) {
	rest, opened := bytes.CutPrefix(line, []byte("[["))
	if !opened {
		return "", "", 0
	}
	inner, _, closed := bytes.Cut(rest, []byte("]]"))
	if !closed || len(inner) == 0 || bytes.Contains(inner, []byte("[[")) {
		return "", "", 0
	}
	target, shown, piped := strings.Cut(string(inner), "|")
	if !piped || target == "" {
		target, shown = string(inner), string(inner)
	}
	// In a table the pipe is written \|.
	return strings.TrimSuffix(target, `\`), shown, len(inner) + 4
}

type tagParser struct{}

func (tagParser) Trigger() []byte { return []byte{'#'} }

func (tagParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if !tagMayStart(parent, block) {
		return nil
	}
	name := ahead(block)[1:]
	end := bytes.IndexFunc(name, endsTag)
	if end >= 0 {
		name = name[:end]
	}
	if block.PrecedingCharacter() == '_' {
		name = bytes.TrimRight(name, "_") // closes the emphasis
	}
	if len(bytes.Trim(name, "0123456789")) == 0 {
		return nil
	}
	return (&span{tag: string(name), shown: "#" + string(name)}).consume(block, len(name)+1)
}

// tagMayStart reports whether the # at hand follows white space or other
// syntax. After plain text, as in C# or page#top, it is text.
func tagMayStart(parent ast.Node, block text.Reader) bool {
	last, isText := parent.LastChild().(*ast.Text)
	if !isText {
		return block.PrecedingCharacter() != '['
	}
	_, at := block.Position()
	before := block.Source()[:at.Start]
	previous, _ := utf8.DecodeLastRune(before)
	marker := string(before[max(len(before)-2, 0):])
	escape := len(marker) == 2 && marker[0] == '\\' && (unicode.IsPunct(previous) || unicode.IsSymbol(previous))
	return unicode.IsSpace(previous) || last.SoftLineBreak() || last.HardLineBreak() ||
		escape || previous == '|' || marker == "==" || marker == "~~"
}

// endsTag is true of white space and punctuation, except - _ and /. Letters
// of any script and emoji belong to a tag.
func endsTag(r rune) bool {
	if r < utf8.RuneSelf {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' && r != '/'
	}
	const joiner = 0x200d // inside composed emoji
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError ||
		r >= 0x2000 && r <= 0x206f && r != joiner || r >= 0x2e00 && r <= 0x2e7f
}

// mathParser skips $formulas$. As in Obsidian, "$5 and $6" is not one.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte{'$'} }

func (mathParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line := ahead(block)
	fence := []byte("$")
	if bytes.HasPrefix(line, []byte("$$")) {
		fence = line[:2]
	}
	formula, after, closed := bytes.Cut(line[len(fence):], fence)
	if !closed || len(formula) == 0 {
		return nil
	}
	if len(fence) == 1 && (len(bytes.TrimSpace(formula)) < len(formula) || len(after) > 0 && unicode.IsDigit(rune(after[0]))) {
		return nil
	}
	size := len(line) - len(after)
	return (&span{shown: string(line[:size])}).consume(block, size)
}

// hiddenBlock skips the lines from one that opens with this fence to the next
// that holds it: a %% comment or a $$ formula. A comment that closes on its
// own line is ordinary text to Obsidian's index.
type hiddenBlock string

func (fence hiddenBlock) Trigger() []byte { return []byte{fence[0]} }

func (fence hiddenBlock) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	rest, opens := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(fence))
	if !opens || bytes.Contains(rest, []byte(fence)) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return ast.NewThematicBreak(), parser.NoChildren // any block without content serves
}

func (fence hiddenBlock) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	reader.AdvanceToEOL()
	if bytes.Contains(line, []byte(fence)) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}

func (hiddenBlock) Close(ast.Node, text.Reader, parser.Context) {}

func (hiddenBlock) CanInterruptParagraph() bool { return true }

func (hiddenBlock) CanAcceptIndentedLine() bool { return false }
