package stale

import (
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
)

// mostWrapped is over how many lines of a file one rule may run.
const mostWrapped = 4

// Line is a line of a file that a client reads by itself, such as CLAUDE.md or its auto-memory.
type Line struct {
	// ID follows from the text.
	ID   string `json:"id"`
	File string `json:"file"`
	Text string `json:"text"`
}

// InstructionFiles are the files that a client reads by itself, without those that the user excludes.
func InstructionFiles(w *workspace.Workspace, client agent.Hooked) (files []agent.InstructionFile) {
	excluded := w.ExcludedFiles(w.Project.Root)
	for _, file := range client.Instructions(w.Env, w.Project.Root, w.Project.Main) {
		rel, inside := w.Project.Rel("", file.Path)
		keptOut := excluded != nil && (excluded(file.Path) || inside && excluded(rel))
		if !keptOut {
			files = append(files, file)
		}
	}
	return files
}

// InstructionLines are the lines of every client's files as they are now, redacted.
// A file's single lines are followed by its runs of several, since a rule may be wrapped.
func InstructionLines(w *workspace.Workspace) (lines []Line) {
	for _, client := range known.Hooked() {
		for _, file := range InstructionFiles(w, client) {
			path := w.FilePath(file.Path)
			written := strings.Split(secret.Redact(file.Text), "\n")
			for length := 1; length <= mostWrapped; length++ {
				for end := length; end <= len(written); end++ {
					text := strings.TrimPrefix(memory.OneLine(strings.Join(written[end-length:end], " ")), "- ")
					lines = append(lines, Line{ID: memory.NewID("line", text), File: path, Text: text})
				}
			}
		}
	}
	return lines
}
