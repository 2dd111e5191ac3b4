package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"carryover/src/internal/textfile"
)

const maxSettingsBytes = 1 << 20

// entry is one value of a settings file, under its dotted key.
type entry struct {
	project    string // the section under projects, if any
	key, value string
	line       int
}

func readEntries(path string) ([]entry, error) {
	if _, err := os.Stat(path); errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	}
	text, err := textfile.Read(path, maxSettingsBytes)
	if err != nil {
		return nil, err
	}
	return parseEntries(path, text)
}

func parseEntries(path, text string) ([]entry, error) {
	file, err := parser.ParseBytes([]byte(text), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, fmt.Errorf("%s, line %d: %s; correct that line", path, syntax.GetToken().Position.Line, syntax.GetMessage())
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var found flattener
	for _, doc := range file.Docs {
		found.walk(doc.Body, entry{})
	}
	if found.err != nil {
		return found.entries, fmt.Errorf("%s, %w", path, found.err)
	}
	return found.entries, nil
}

// flattener turns YAML's tree into entries that remember their lines.
type flattener struct {
	entries []entry
	err     error
}

func (f *flattener) walk(node ast.Node, at entry) {
	switch n := node.(type) {
	case nil, *ast.NullNode, *ast.CommentGroupNode, *ast.DirectiveNode:
	case *ast.MappingNode:
		for _, pair := range n.Values {
			f.walk(pair, at)
		}
	case *ast.MappingValueNode:
		name := n.Key.GetToken().Value
		if keyName(at.key) == "projects" && at.project == "" {
			at = entry{project: name}
		} else {
			at.key = strings.TrimPrefix(at.key+"."+name, ".")
		}
		f.walk(n.Value, at)
	case *ast.SequenceNode:
		for _, item := range n.Values {
			f.walk(item, at)
		}
	case *ast.AnchorNode:
		f.walk(n.Value, at)
	case *ast.TagNode:
		f.walk(n.Value, at)
	case *ast.LiteralNode:
		f.walk(n.Value, at)
	case *ast.AliasNode:
		f.err = fmt.Errorf("line %d: a value that starts with * needs quotes around it", n.GetToken().Position.Line)
	default:
		at.value, at.line = n.GetToken().Value, n.GetToken().Position.Line
		if at.key == "" {
			f.err = fmt.Errorf("line %d: expected `key: value`, found %q", at.line, at.value)
			return
		}
		f.entries = append(f.entries, at)
	}
}
