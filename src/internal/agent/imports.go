package agent

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// maxImports bounds how many paths one file can have a hook look up.
const maxImports = 200

var importPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@([\w./~-](?:[^\s\\]|\\ )*)`) })

// Imports lists the paths that a Markdown text names as @path, outside code and HTML. They are as written.
func Imports(markdown string) (paths []string) {
	if !strings.Contains(markdown, "@") {
		return nil
	}
	source := []byte(markdown)
	var prose strings.Builder
	writeProse(&prose, parser.New().Parse(source), source)
	for _, match := range importPattern().FindAllStringSubmatch(prose.String(), maxImports) {
		paths = append(paths, match[1])
	}
	return paths
}

// writeProse joins neighbouring pieces of text, since the parser splits a path at an underscore.
func writeProse(prose *strings.Builder, node ast.Node, source []byte) {
	text, isText := node.(*ast.Text)
	if isText {
		prose.WriteString(text.Value.Str(source))
		if text.SoftLineBreak() || text.HardLineBreak() {
			prose.WriteByte('\n')
		}
		return
	}
	prose.WriteByte('\n')
	for child := range node.Children() {
		writeProse(prose, child, source)
	}
	prose.WriteByte('\n')
}
