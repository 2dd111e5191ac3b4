package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"carryover/src/internal/project/textfile"
)

const (
	maxSettingsBytes = 1 << 20
	noBreakSpace     = "\u00a0"
)

// entry is one value of a settings file, under its dotted key.
type entry struct {
	project    string // the section under projects, if any
	key, value string
	line       int
	listed     bool // it is an item of a list
	quoted     bool
}

// readEntries reads a settings file, which need not exist. Beside an error it
// returns the entries that could be read.
func readEntries(path string) ([]entry, error) {
	text, readErr := readText(path)
	if errors.Is(readErr, syscall.ENOTDIR) {
		return nil, nil
	}
	if errors.Is(readErr, fs.ErrNotExist) {
		return nil, checkMisnamed(path)
	}
	entries, err := parseEntries(path, text)
	return entries, cmp.Or(readErr, err)
}

// readText reads a settings file. Text copied from a web page has no-break spaces, which YAML takes for letters.
func readText(path string) (string, error) {
	text, err := textfile.Read(path, maxSettingsBytes)
	return strings.ReplaceAll(text, noBreakSpace, " "), err
}

// checkMisnamed reports a file that was meant to be the one at path.
func checkMisnamed(path string) error {
	for _, misnamed := range []string{strings.TrimSuffix(path, "yaml") + "yml", path + ".txt"} {
		_, err := os.Stat(misnamed)
		if err == nil {
			return fmt.Errorf("%s is not read; rename it to config.yaml", misnamed)
		}
	}
	return nil
}

func parseEntries(path, text string) ([]entry, error) {
	tokens := lexer.Tokenize(text + "\n")
	file, err := parser.Parse(tokens, 0)
	var syntax yaml.Error
	if errors.As(err, &syntax) {
		at := syntax.GetToken()
		advice := "correct that line"
		switch {
		case strings.HasPrefix(at.Value, "-") && at.Value != "-":
			advice = "put a space after each dash of the list"
		case strings.Contains(syntax.GetMessage(), "\t"):
			advice = "indent with spaces, not tabs"
		}
		return nil, fmt.Errorf("%s, line %d: %s; %s", path, at.Position.Line, syntax.GetMessage(), advice)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var found flattener
	// The parser drops a tag that has no value, which is what `- !keep/` is to it.
	for _, t := range tokens {
		if t.Type == token.TagType && !strings.HasPrefix(t.Value, "!!") {
			found.err = fmt.Errorf("line %d: a value cannot start with !, and there are no exceptions to an exclude", t.Position.Line)
		}
	}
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
		f.walkPair(n, at)
	case *ast.SequenceNode:
		at.listed = true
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
		f.fail(n, "a value that starts with * needs quotes around it")
	default:
		f.addValue(n, at)
	}
}

func (f *flattener) walkPair(pair *ast.MappingValueNode, at entry) {
	name := unquote(pair.Key.GetToken().Value)
	switch {
	case keyName(at.key) == "exclude":
		f.fail(pair.Key, fmt.Sprintf("exclude is a list, with no braces or colons; write exclude: [%s]", name))
		return
	case keyName(at.key) == "projects" && at.project == "":
		at = entry{project: forwardSlashes(name)}
	default:
		at.key = strings.TrimPrefix(at.key+"."+name, ".")
	}
	f.walk(pair.Value, at)
}

func (f *flattener) addValue(node ast.Node, at entry) {
	value := node.GetToken()
	at.value = value.Value
	at.line = value.Position.Line
	at.quoted = value.Type == token.SingleQuoteType || value.Type == token.DoubleQuoteType
	if keyName(at.key) == "exclude" && !at.quoted && strings.Contains(strings.TrimSpace(value.Origin), "\n") {
		at.value = value.Origin // YAML joins these lines, and each is an entry
	}
	switch {
	case at.key == "":
		f.fail(node, fmt.Sprintf("expected `key: value`, with a space after the colon, and found %q", at.value))
	case at.quoted && strings.ContainsAny(at.value, "\a\b\f\n\r\t\v\x1b\x00"):
		f.fail(node, `between double quotes, \t or \n is one invisible character; write paths with /`)
	default:
		f.entries = append(f.entries, at)
	}
}

func (f *flattener) fail(node ast.Node, cause string) {
	if f.err == nil {
		f.err = fmt.Errorf("line %d: %s", node.GetToken().Position.Line, cause)
	}
}
