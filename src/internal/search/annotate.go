package search

import (
	"slices"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate/team"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// Annotate fills in what is shown of memories but not stored with them: their guards, and the files that they were shared as.
func Annotate(w *workspace.Workspace, memories []memory.Memory) {
	markGuarded(w, memories)
	markShared(w.Project.Root, memories)
}

func annotateHits(w *workspace.Workspace, hits []Hit) {
	memories := make([]memory.Memory, len(hits))
	for i, h := range hits {
		memories[i] = h.Memory
	}
	Annotate(w, memories)
	for i := range hits {
		hits[i].Memory = memories[i]
	}
}

func markShared(root string, memories []memory.Memory) {
	if root == "" || len(memories) == 0 {
		return
	}
	listing, _ := team.List(root) // status reports what cannot be read
	shared, _ := listing.Read()
	files := map[string]string{}
	for _, file := range shared {
		files[file.AuthorID] = file.SharedFile
	}
	for i, m := range memories {
		memories[i].SharedAs = files[m.ID]
	}
}

// markGuarded fills in the memories' Guards. If those cannot be read, none is in force, and status says why.
func markGuarded(w *workspace.Workspace, memories []memory.Memory) {
	guards, _ := brief.Guards(w)
	for _, g := range guards {
		i := slices.IndexFunc(memories, func(m memory.Memory) bool { return m.ID == g.Memory })
		if i >= 0 {
			memories[i].Guards = append(memories[i].Guards, g.String())
		}
	}
}
