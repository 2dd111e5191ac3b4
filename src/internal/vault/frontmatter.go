package vault

import (
	"errors"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
)

// The YAML parser's time and memory grow with the square of the nesting.
const (
	maxFrontmatterBytes = 64 << 10
	maxNesting          = 200
)

const fence = "---"

// split parts a note's frontmatter from its body.
func (n *Note) split(text string) (front, body string) {
	front, body, found := textfile.Frontmatter(text)
	if found {
		return front, body
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	switch {
	case strings.TrimSpace(first) != fence || !startsWithProperty(rest):
	case strings.HasPrefix(text, fence):
		n.report("its frontmatter is never closed; add a line of --- after it")
	default:
		n.report("its frontmatter is not on the first line, so Obsidian reads it as text; remove what is above it")
	}
	return "", text
}

func startsWithProperty(text string) bool {
	key, _, found := strings.Cut(text, ":")
	return found && !strings.ContainsFunc(key, unicode.IsSpace)
}

func (n *Note) readFrontmatter(front string) {
	if strings.TrimSpace(front) == "" {
		return
	}
	redacted := secret.Redact(front)
	n.Properties = redacted // searchable even if it proves invalid
	if len(front) > maxFrontmatterBytes {
		n.report("its frontmatter is over %d KB and is read as text; move the bulk into the body", maxFrontmatterBytes>>10)
		return
	}
	if nesting(front) > maxNesting {
		n.report("its frontmatter nests more than %d deep and is read as text; look for brackets left open", maxNesting)
		return
	}
	file, err := parser.ParseBytes([]byte(maskPlaceholders(front)), 0)
	syntax, isSyntax := errors.AsType[yaml.Error](err)
	if isSyntax && syntax.GetToken() != nil {
		line := syntax.GetToken().Position.Line + 1
		n.report("invalid frontmatter, line %d: %s; correct it, quoting any value that holds a colon", line, syntax.GetMessage())
		return
	}
	if err != nil {
		n.report("invalid frontmatter: %v", err)
		return
	}
	p := properties{note: n, redacted: redacted, secrets: redacted != front}
	for _, doc := range file.Docs {
		p.walk("", doc.Body)
	}
	n.Properties = p.text.String()
}

// nesting estimates how deep YAML goes, by its brackets and its lists in lists.
func nesting(front string) (deepest int) {
	open := 0
	for line := range strings.Lines(front) {
		deepest = max(deepest, strings.Count(line[:len(line)-len(strings.TrimLeft(line, "-? "))], "- "))
		for _, c := range []byte(line) {
			switch c {
			case '[', '{':
				open++
				deepest = max(deepest, open)
			case ']', '}':
				open = max(open-1, 0)
			}
		}
	}
	return deepest
}

// Private-use characters that stand for a placeholder's braces.
const maskOpen, maskClose = "\ue000", "\ue001"

// maskPlaceholders makes plain text of a template's {{date}}, which Obsidian
// accepts as a value and the YAML parser does not.
func maskPlaceholders(front string) string {
	pieces := strings.Split(front, "{{")
	for i, piece := range pieces[1:] {
		name, rest, closed := strings.Cut(piece, "}}")
		if closed && !strings.Contains(name, "\n") {
			pieces[i+1] = maskOpen + name + maskClose + rest
		} else {
			pieces[i+1] = "{{" + piece
		}
	}
	return strings.Join(pieces, "")
}

// properties gathers the values of valid frontmatter. It is parsed before it
// is redacted, because a redaction mark is YAML syntax.
type properties struct {
	note     *Note
	redacted string
	secrets  bool
	text     strings.Builder
}

// walk visits every scalar with the top-level key that it stands under.
// Aliases are not expanded, so the work is linear in the text.
func (p *properties) walk(key string, node ast.Node) {
	switch node := node.(type) {
	case *ast.MappingNode:
		for _, pair := range node.Values {
			p.walk(key, pair)
		}
	case *ast.MappingValueNode:
		if key == "" {
			p.walk(p.safe(Fold(memory.OneLine(node.Key.GetToken().Value)), node.Key.GetToken().Value), node.Value)
		} else {
			p.walk(key+".", node.Value)
		}
	case *ast.SequenceNode:
		for _, item := range node.Values {
			p.walk(key, item)
		}
	case *ast.AnchorNode:
		p.walk(key, node.Value)
	case *ast.TagNode:
		p.walk(key, node.Value)
	case *ast.LiteralNode:
		p.walk(key, node.Value)
	case *ast.NullNode:
	case *ast.StringNode:
		p.add(key, strings.ReplaceAll(strings.ReplaceAll(node.Value, maskOpen, "{{"), maskClose, "}}"))
	case ast.ScalarNode:
		if key != "tags" { // to Obsidian a number is not a tag
			p.add(key, node.GetToken().Value)
		}
	}
}

// safe returns value if its source survived redaction. Otherwise it keeps the
// words that did: a value alone may not look like the secret that its key, or
// a private section around it, shows it to be.
func (p *properties) safe(value, source string) string {
	if !p.secrets || strings.Contains(p.redacted, source) {
		return value
	}
	words := strings.Fields(secret.Redact(value))
	for i, word := range words {
		if !strings.Contains(p.redacted, word) {
			words[i] = "…"
		}
	}
	return strings.Join(words, " ")
}

func (p *properties) add(key, value string) {
	n := p.note
	value = memory.OneLine(p.safe(value, value))
	switch key {
	case "":
		n.report("its frontmatter is not a list of properties; write each as name: value")
	case "tags":
		if strings.Contains(value, " ") {
			n.report("%q is not a tag, since it holds a space; write tags as a list: [one, two]", memory.Clip(value, 60))
			break
		}
		n.addTag(strings.TrimPrefix(value, "#"))
		return
	case "aliases":
		if value != "" && len(value) <= maxName {
			n.Aliases = append(n.Aliases, value)
		}
		return
	case "summary":
		n.Summary = memory.Clip(strings.TrimSpace(n.Summary+" "+value), maxSummary)
	}
	if key != "" {
		n.addLink(propertyLink(value), memory.Clip(strings.TrimRight(key, "."), 60))
	}
	p.text.WriteString(value + "\n")
}

// propertyLink is the target of a value that is one link and nothing else, or "".
func propertyLink(value string) string {
	target, _, size := wikilink([]byte(value))
	if size == len(value) {
		return target
	}
	_, destination, found := strings.Cut(value, "](")
	if size > 0 || !found || value[0] != '[' || !strings.HasSuffix(destination, ")") || strings.Contains(destination, "](") {
		return ""
	}
	return localTarget(strings.Trim(destination[:len(destination)-1], "<>"))
}
