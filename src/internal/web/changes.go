package web

import (
	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// maxChosen is the most memories that one request changes.
const maxChosen = 1000

// change is what came of a change.
type change struct {
	// Memory is the memory as it now is, or Memories those of a change to many. File is where it was shared,
	// and Done says how a conflict was settled.
	Memory   *memory.Memory  `json:"memory,omitempty"`
	Memories []memory.Memory `json:"memories,omitempty"`
	File     string          `json:"file,omitempty"`
	Done     string          `json:"done,omitempty"`
	Warnings []string        `json:"warnings"`
}

func editMemory(c *call) (change, error) {
	var edit curate.Edit
	if err := c.body(&edit); err != nil {
		return change{}, err
	}
	if edit == (curate.Edit{Was: edit.Was}) {
		return change{}, badRequest("say what to change: text, kind, status, pinned or files")
	}
	m, err := curate.Correct(c.Workspace, c.param("id"), edit)
	return change{Memory: &m, Warnings: c.warnings}, err
}

func makePersonal(c *call) (change, error) {
	m, err := curate.MakePersonal(c.Workspace, c.param("id"))
	return change{Memory: &m, Warnings: c.warnings}, err
}

func shareMemory(c *call) (change, error) {
	files, err := curate.Share(c.Workspace, []string{c.param("id")})
	if err != nil {
		return change{}, err
	}
	return change{File: files[0], Warnings: c.warnings}, nil
}

func forgetMemory(c *call) (change, error) {
	_, err := curate.Forget(c.Workspace, []string{c.param("id")})
	return change{Warnings: c.warnings}, err
}

// bulkChange changes all the memories with these ids, or none.
type bulkChange func(w *workspace.Workspace, ids []string) ([]memory.Memory, error)

func forMany(apply bulkChange) func(*call) (change, error) {
	return func(c *call) (change, error) {
		var chosen struct {
			IDs []string `json:"ids"`
		}
		if err := c.body(&chosen); err != nil {
			return change{}, err
		}
		if len(chosen.IDs) == 0 || len(chosen.IDs) > maxChosen {
			return change{}, badRequest("ids must list 1 to %d memories", maxChosen)
		}
		changed, err := apply(c.Workspace, chosen.IDs)
		return change{Memories: changed, Warnings: c.warnings}, err
	}
}

func pinning(pinned bool) bulkChange {
	return func(w *workspace.Workspace, ids []string) ([]memory.Memory, error) {
		return curate.SetPinned(w, ids, pinned)
	}
}

func forgetting(w *workspace.Workspace, ids []string) ([]memory.Memory, error) {
	_, err := curate.Forget(w, ids)
	return nil, err
}
