package recall

import (
	"carryover/src/internal/curate/team"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// Annotate fills in what is shown of memories but not stored with them: their guards, and the files that they were shared as.
func Annotate(w *workspace.Workspace, memories []memory.Memory) {
	markGuarded(w, memories)
	markShared(w, memories)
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

func markShared(w *workspace.Workspace, memories []memory.Memory) {
	if w.Project.Root == "" || len(memories) == 0 {
		return
	}
	listing, _ := team.List(w.Project.Root) // status reports what cannot be read
	shared, _ := listing.Read()
	files := map[string]string{}
	for _, file := range shared {
		files[file.AuthorID] = file.SharedFile
	}
	for i, m := range memories {
		memories[i].SharedAs = files[m.ID]
	}
}
