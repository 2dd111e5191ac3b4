package brief

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	commonmark "github.com/yuin/goldmark/v2/parser"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// written is the text, in lower case, of each file that the client gives its model by itself.
type written []string

var withoutEmphasis = strings.NewReplacer("**", "", "`", "")

func (r *request) readWritten() *written {
	client := r.client
	if client == nil {
		client = known.Default()
	}
	var files written
	for _, file := range client.Instructions(r.w.Env, r.w.Project.Root, r.w.Project.Main) {
		files = append(files, strings.ToLower(file.Text)+"\n")
	}
	return &files
}

// alreadyWritten reports whether the client's own files have a memory word for word. A pin is told regardless,
// and so is a subagent, since some kinds of those are not given the files.
func (r *request) alreadyWritten(h Hit) bool {
	if h.Pinned || r.inSubagent || !h.Lasting() && !h.Guess() && h.Kind != memory.Command {
		return false
	}
	if r.written == nil {
		r.written = r.readWritten()
	}
	if h.Kind == memory.Command {
		return r.written.hasCommand(strings.ToLower(h.Text))
	}
	return slices.ContainsFunc(*r.written, func(file string) bool { return HasRule(file, h.Text) })
}

// Unwritten is the memories without those that the client's own files have already.
func Unwritten(w *workspace.Workspace, memories []memory.Memory) []memory.Memory {
	r := &request{w: w}
	return slices.DeleteFunc(slices.Clone(memories), func(m memory.Memory) bool {
		m.Pinned = false
		return r.alreadyWritten(Hit{Memory: m})
	})
}

// HasRule looks for a paragraph or a list's item that is the text and no more. Words around it could weaken or undo it.
func HasRule(markdown, text string) bool {
	rule := plainRule(text)
	return strings.Contains(plainRule(markdown), rule) && slices.Contains(rulesIn(markdown), rule)
}

func plainRule(text string) string {
	return strings.TrimRight(withoutEmphasis.Replace(strings.ToLower(memory.OneLine(text))), ".")
}

// rulesIn lists what stands by itself in Markdown: not in a quotation, code or a comment, nor above or below another item,
// nor after a paragraph that leads up to it, with a colon or as a list's introduction.
func rulesIn(markdown string) (rules []string) {
	source := []byte(markdown)
	ledUpTo, afterProse := false, false
	for block := range commonmark.New().Parse(source).Children() {
		text, isProse := proseOf(block, source)
		if isProse && !ledUpTo {
			rules = append(rules, text)
		}
		if _, isList := block.(*ast.List); isList && !afterProse {
			for item := range block.Children() {
				if text, isProse := proseOf(item.FirstChild(), source); isProse && item.ChildCount() == 1 {
					rules = append(rules, text)
				}
			}
		}
		ledUpTo = strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
		afterProse = isProse
	}
	return rules
}

func proseOf(block ast.Node, source []byte) (text string, isProse bool) {
	paragraph, isProse := block.(*ast.Paragraph)
	if !isProse {
		return "", false
	}
	lines := paragraph.Source()
	return plainRule(string(source[lines[0].Start:lines[len(lines)-1].Stop])), true
}

// hasCommand looks for a command line that is not just the start of a longer one.
func (w written) hasCommand(command string) bool {
	for _, end := range []string{"`", "\n", "\r", " #", "  ", " &&"} {
		if slices.ContainsFunc(w, func(file string) bool { return strings.Contains(file, command+end) }) {
			return true
		}
	}
	return false
}
