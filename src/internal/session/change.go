package session

import (
	"cmp"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// Op says what a change does to the store.
type Op int

// The operations.
const (
	// Save stores a statement, or adds weight to one that says the same.
	Save Op = iota
	// Put stores a memory under its id, or rewrites the one that is there.
	Put
	// Retract removes a memory that a half-read turn gave and the whole does not.
	Retract
	// Close marks the todos that say the same as done.
	Close
	// Expire makes the command stale: it can no longer run.
	Expire
	// ExpireVariants does so to its variants too, which lack the same thing.
	ExpireVariants
	// ExpireFixes makes the fixes for a command stale: it passes as it is.
	ExpireFixes
)

// Change is one thing that the store should do.
type Change struct {
	Op     Op
	Memory memory.Memory
}

// Memory starts a memory that the step gave rise to. The id depends only on
// the step, so a copy of it in another file names the same memory.
func (s Step) Memory(kind memory.Kind, nth int, text, quote string) memory.Memory {
	return memory.Memory{
		ID: memory.NewID(string(kind), s.ID, strconv.Itoa(nth)), Kind: kind, Source: memory.ByRule, Text: text,
		CreatedAt: s.At, LastSeen: s.At, SessionID: s.Session, Agent: s.Agent,
		Evidence: memory.Evidence{MessageID: s.ID, Branch: s.Branch, Quote: quote},
	}
}

// Stated are the memories of what the user said in the step, one for each of Said.
func (s Step) Stated() (stated []memory.Memory) {
	for i, said := range s.Said {
		m := s.Memory(said.Kind, i, said.Text, said.Quote)
		m.Source = memory.ByUser
		m.Files = said.Files
		stated = append(stated, m)
	}
	return stated
}

// Findings are what the step shows by itself. Applying them twice is harmless.
func (s Step) Findings() []Change {
	var changes []Change
	for _, m := range s.Stated() {
		changes = append(changes, Change{Save, m})
	}
	for i, check := range s.Checks {
		m := s.Memory(memory.Command, i, check.Text, check.Proof)
		switch check.Verdict {
		case shell.Passed:
			m.Verified = true
			m.Files = foldersOf(check)
			changes = append(changes, Change{Save, m}, Change{ExpireFixes, m})
		case shell.CannotRun:
			m.StaleReason = "it can no longer run: " + cmp.Or(check.Proof, s.Error)
			op := Expire
			if check.StopsVariants() {
				op = ExpireVariants
			}
			changes = append(changes, Change{op, m})
		}
	}
	return append(changes, s.written()...)
}

// foldersOf lists the folders, from the checkout's root, without which a check is of no use.
func foldersOf(check shell.Check) (folders []string) {
	for _, scope := range check.Form.Scope {
		folder := path.Join(check.Form.Folder, strings.TrimSuffix(scope, "..."))
		isPath := strings.Contains(scope, "/") || strings.Contains(check.Text, " ./"+scope)
		if isPath && path.Ext(folder) == "" && filepath.IsLocal(folder) {
			folders = append(folders, folder)
		}
	}
	if len(folders) == 0 && filepath.IsLocal(check.Form.Folder) {
		return []string{check.Form.Folder}
	}
	return folders
}
