package brief

import (
	"slices"
	"strings"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// written is the text, in lower case, of the files that the client gives its model by itself. prose is that without emphasis.
type written struct{ text, prose string }

var withoutEmphasis = strings.NewReplacer("**", "", "`", "")

func (r *request) readWritten() *written {
	client := r.client
	if client == nil {
		client = known.Default()
	}
	var all strings.Builder
	for _, file := range client.Instructions(r.w.Env, r.w.Project.Root, r.w.Project.Main) {
		all.WriteString(strings.ToLower(file.Text) + "\n")
	}
	return &written{text: all.String(), prose: withoutEmphasis.Replace(all.String())}
}

// alreadyWritten reports whether the client's own files have a memory word for word. A pin is told regardless.
func (r *request) alreadyWritten(h Hit) bool {
	if h.Pinned || !h.Lasting() && !h.Guess() && h.Kind != memory.Command {
		return false
	}
	if r.written == nil {
		r.written = r.readWritten()
	}
	if h.Kind == memory.Command {
		return r.written.hasCommand(strings.ToLower(h.Text))
	}
	return r.written.hasLine(h.Text)
}

// Unwritten is the memories without those that the client's own files have already.
func Unwritten(w *workspace.Workspace, memories []memory.Memory) []memory.Memory {
	r := &request{w: w}
	return slices.DeleteFunc(slices.Clone(memories), func(m memory.Memory) bool {
		m.Pinned = false
		return r.alreadyWritten(Hit{Memory: m})
	})
}

// ListItem words a memory as a line of a file of instructions.
func ListItem(m memory.Memory) string { return "- " + memory.OneLine(m.Text) }

// hasLine looks for a line or a list's item that is the text and no more. Words around it could weaken or undo it.
func (w *written) hasLine(text string) bool {
	text = strings.TrimRight(withoutEmphasis.Replace(strings.ToLower(memory.OneLine(text))), ".")
	if !strings.Contains(w.prose, text) {
		return false
	}
	for line := range strings.Lines(w.prose) {
		if strings.Trim(line, "-*+. \t\r\n") == text {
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
