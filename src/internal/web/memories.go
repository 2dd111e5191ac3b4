package web

import (
	"slices"
	"strings"
	"time"

	"carryover/src/internal/config"
	"carryover/src/internal/curate"
	"carryover/src/internal/embed"
	"carryover/src/internal/memory"
	"carryover/src/internal/notes"
	"carryover/src/internal/recall"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

type memoryPage struct {
	Memories []recall.Hit `json:"memories"`
	Total    int          `json:"total"`
}

func listMemories(c *call) (memoryPage, error) {
	page := memoryPage{Memories: []recall.Hit{}}
	limit, offset, err := c.page(50)
	if err != nil {
		return page, err
	}
	filter, scope, err := c.filter()
	if err != nil {
		return page, err
	}
	if strings.TrimSpace(c.param("q")) != "" {
		hits, err := c.search(filter, scope)
		page.Total = len(hits)
		first := min(offset, len(hits))
		end := min(offset+limit, len(hits))
		page.Memories = append(page.Memories, hits[first:end]...)
		return page, err
	}
	memories, err := recall.List(c.Workspace, scope, filter, limit, offset)
	if err != nil {
		return page, err
	}
	for _, m := range memories {
		page.Memories = append(page.Memories, recall.Hit{Memory: m})
	}
	page.Total, err = recall.Total(c.Workspace, scope, filter)
	return page, err
}

func (c *call) search(filter store.Filter, scope workspace.Scope) ([]recall.Hit, error) {
	c.Settings.Mode = config.ReadOnly // a GET queues no work
	if !embed.IsLocal(c.Workspace) {
		c.Settings.Embeddings.Provider = "none" // or each keystroke would be sent away, and paid for
	}
	hits, err := recall.Search(c.Workspace, recall.Query{Text: c.param("q"), Filter: filter})
	return slices.DeleteFunc(hits, func(h recall.Hit) bool {
		surrounding := h.Project != "" // it is seen and corrected in its own project
		outOfScope := scope != workspace.Both && (h.Kind == memory.Note || h.Global != (scope == workspace.PersonalOnly))
		return surrounding || outOfScope
	}), err
}

func (c *call) filter() (store.Filter, workspace.Scope, error) {
	f, err := recall.ReadFilter(c.Workspace, recall.FilterWords{
		Kinds: c.param("kind"), Status: c.param("status"), Since: c.param("since"),
		File: strings.TrimSpace(c.param("file")), Session: c.param("session"),
	})
	if err != nil {
		return f, 0, badRequest("%v", err)
	}
	if until := c.param("until"); until != "" {
		day, err := time.ParseInLocation(time.DateOnly, until, c.Env.Now().Location())
		if err != nil || day.Year() < 1700 || day.Year() > 2200 {
			return f, 0, badRequest("until must be a date such as 2026-03-14")
		}
		f.Until = day.AddDate(0, 0, 1)
	}
	switch c.param("scope") {
	case "":
		return f, workspace.Both, nil
	case "project":
		return f, workspace.ProjectOnly, nil
	case "personal":
		return f, workspace.PersonalOnly, nil
	}
	return f, 0, badRequest("scope must be project or personal")
}

func showMemory(c *call) (recall.Detail, error) { return recall.Show(c.Workspace, c.param("id")) }

// change is what came of a change.
type change struct {
	// Memory is the memory as it now is, and File where it was shared.
	Memory   *memory.Memory `json:"memory,omitempty"`
	File     string         `json:"file,omitempty"`
	Warnings []string       `json:"warnings"`
}

func editMemory(c *call) (change, error) {
	var edit curate.Edit
	if err := c.body(&edit); err != nil {
		return change{}, err
	}
	if edit == (curate.Edit{}) {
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

func refresh(c *call) (change, error) {
	curate.Refresh(c.Workspace)
	notes.RefreshNotes(c.Workspace)
	return change{Warnings: c.warnings}, nil
}
