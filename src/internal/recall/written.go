package recall

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// maxWritten bounds what is read of one file of instructions.
const maxWritten = 256 << 10

// written is the text, in lower case, of the files that the client gives its model by itself.
type written struct{ text string }

func (r *request) readWritten() *written {
	client := r.client
	if client == nil {
		client = known.Default()
	}
	var all []byte
	for _, file := range client.InstructionFiles(r.w.Env, r.w.Project.Root, r.w.Project.Main) {
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxWritten {
			continue
		}
		content, _ := os.ReadFile(file) // what cannot be read here, the client has not read either
		all = append(append(all, content...), '\n')
	}
	return &written{text: string(bytes.ToLower(all))}
}

// alreadyWritten reports whether the client's own files say what a memory does. A pin is told regardless.
func (r *request) alreadyWritten(h Hit) bool {
	if h.Pinned || !h.Rule() && !h.Lasting() && h.Kind != memory.Command {
		return false
	}
	if r.written == nil {
		r.written = r.readWritten()
	}
	if r.written.text == "" {
		return false
	}
	if h.Kind == memory.Command {
		return r.written.hasCommand(strings.ToLower(h.Text))
	}
	return r.written.hasItem(h.Text) || h.Rule() && r.written.hasRule(h.Text)
}

// Unwritten is the memories without those that the client's own files say already.
func Unwritten(w *workspace.Workspace, memories []memory.Memory) []memory.Memory {
	r := &request{w: w}
	return slices.DeleteFunc(slices.Clone(memories), func(m memory.Memory) bool {
		m.Pinned = false
		return r.alreadyWritten(Hit{Memory: m})
	})
}

// ListItem words a memory as a line of a file of instructions.
func ListItem(m memory.Memory) string {
	if m.Kind == memory.Preference {
		return "- " + occasion(Hit{Memory: m}) + memory.OneLine(m.Text)
	}
	return "- " + memory.OneLine(m.Text)
}

// hasItem looks for the line that ListItem makes, whatever occasion it named at the time.
func (w *written) hasItem(text string) bool {
	text = strings.ToLower(memory.OneLine(text))
	if !strings.Contains(w.text, text) {
		return false
	}
	for line := range strings.Lines(w.text) {
		opening, found := strings.CutSuffix(strings.TrimSpace(line), text)
		if found && (opening == "- " || action.IsWhen(strings.Trim(opening, "-: "))) {
			return true
		}
	}
	return false
}

// hasCommand looks for a command line that is not just the start of a longer one.
func (w *written) hasCommand(command string) bool {
	for _, end := range []string{"`", "\n", "\r", " #", "  ", " &&"} {
		if strings.Contains(w.text, command+end) {
			return true
		}
	}
	return false
}

// hasRule looks for a line that says the same. Only the lines with the rule's longest word are read.
func (w *written) hasRule(rule string) bool {
	terms := words.Terms(rule)
	if len(terms) == 0 {
		return false
	}
	longest := slices.MaxFunc(terms, func(a, b string) int { return len(a) - len(b) })
	longest = strings.TrimSuffix(longest, "i") // the stem of a word that ends in y
	for line := range strings.Lines(w.text) {
		if strings.Contains(line, longest) && instruction.Covers(line, rule) {
			return true
		}
	}
	return false
}
